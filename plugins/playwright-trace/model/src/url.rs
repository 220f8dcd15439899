//! The parts of the absolute, already normalised URLs that a browser records.

/// `https://host:port`, or nothing for a relative URL.
pub fn origin(url: &str) -> &str {
    let scheme = position(url, b":/?");
    if !url[scheme..].starts_with("://") {
        return "";
    }
    &url[..scheme + 3 + position(&url[scheme + 3..], b"/?#")]
}

/// Where the first of some marks is, or else the end.
fn position(text: &str, [one, two, three]: &[u8; 3]) -> usize {
    memchr::memchr3(*one, *two, *three, text.as_bytes()).unwrap_or(text.len())
}

/// The host's name, without user and port.
pub fn host(url: &str) -> &str {
    let authority = origin(url).rsplit(['/', '@']).next().unwrap_or_default();
    authority.rsplit_once(':').filter(|(_, port)| !port.ends_with(']')).map_or(authority, |(host, _)| host)
}

/// All that follows the origin.
pub fn target(url: &str) -> &str {
    &url[origin(url).len()..]
}

/// The path, without query and fragment.
pub fn path(url: &str) -> &str {
    let target = target(url);
    &target[..memchr::memchr2(b'?', b'#', target.as_bytes()).unwrap_or(target.len())]
}

/// The last part of a path of any system.
pub fn file_name(path: &str) -> &str {
    &path[memchr::memrchr2(b'/', b'\\', path.as_bytes()).map_or(0, |slash| slash + 1)..]
}

/// Resolves a reference against a base, without its fragment.
pub fn join(base: &str, reference: &str) -> String {
    let reference = reference.trim().split('#').next().unwrap_or_default().replace(' ', "%20");
    if !origin(&reference).is_empty() {
        return reference;
    }
    if reference.starts_with("//") {
        return format!("{}:{reference}", base.split(':').next().unwrap_or_default());
    }
    let (relative, query) = reference.split_at(reference.find('?').unwrap_or(reference.len()));
    let mut parts: Vec<_> =
        if relative.starts_with('/') { Vec::new() } else { path(base).split('/').skip(1).collect() };
    parts.pop();
    for part in relative.trim_start_matches('/').split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            part => parts.push(part),
        }
    }
    format!("{}/{}{query}", origin(base), parts.join("/"))
}

/// Decodes `%41` escapes.
pub fn decode(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts() {
        let url = "https://me:pw@shop.test:8443/a/b.css?v=1#top";
        assert_eq!((host(url), path(url), target(url)), ("shop.test", "/a/b.css", "/a/b.css?v=1#top"));
        assert_eq!(origin("/go?to=https://other.test"), "");
        assert_eq!(decode("a%20%E2%82%AC%zz"), "a €%zz");
    }

    #[test]
    fn references() {
        let base = "https://shop.test/a/b/page?x=1";
        for (reference, expected) in [
            ("c.css", "https://shop.test/a/b/c.css"),
            ("../c.css?v=../2", "https://shop.test/a/c.css?v=../2"),
            ("/c.css#x", "https://shop.test/c.css"),
            ("//cdn.test/c.css", "https://cdn.test/c.css"),
        ] {
            assert_eq!(join(base, reference), expected);
        }
    }
}
