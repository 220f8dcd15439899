//! Reading one source map, and turning each bundler's name for a source into a path that an editor opens.

use percent_encoding::percent_decode_str;
use sourcemap::DecodedMap;
use url::Url;

use crate::shapes::browser::SourcePosition;

pub struct ScriptMap {
    pub map: DecodedMap,
    /// What the map's relative sources are relative to.
    pub base: Option<Url>,
}

impl ScriptMap {
    pub fn original(&self, position: &SourcePosition) -> Option<SourcePosition> {
        let (line, column) = (position.line.checked_sub(1)?, position.column.saturating_sub(1));
        let token = self.map.lookup_token(line, column)?;
        let source = token.get_source()?;
        // Vite names a module's file on disk in `file`, and gives its source as a bare name.
        let on_disk = match &self.map {
            DecodedMap::Regular(map) => map.get_file().filter(|file| is_absolute(file) && file.ends_with(source)),
            _ => None,
        };
        let file = editor_path(on_disk.unwrap_or(source), self.base.as_ref());
        Some(SourcePosition { file, line: token.get_src_line() + 1, column: token.get_src_col() + 1 })
    }
}

/// An absolute path where the map knows one, and else the path within the project.
fn editor_path(source: &str, base: Option<&Url>) -> String {
    if is_absolute(source) {
        return source.to_owned();
    }
    let Ok(url) = Url::options().base_url(base).parse(source) else {
        return source.trim_start_matches("./").to_owned();
    };
    if url.cannot_be_a_base() {
        return source.to_owned();
    }
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    let on_disk = if url.scheme() == "file" { Some(&*path) } else { path.strip_prefix("/@fs") };
    match on_disk {
        // A drive letter has a slash before it in a URL.
        Some(path) => path.strip_prefix('/').filter(|rest| is_absolute(rest)).unwrap_or(path).to_owned(),
        None => path.strip_prefix("/[project]/").or(path.strip_prefix('/')).unwrap_or(&path).to_owned(),
    }
}

fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'A'..=b'Z' | b'a'..=b'z', b':', b'/' | b'\\', ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bundlers_source_becomes_a_path() {
        let base = Url::parse("http://localhost:3000/assets/index.js.map").unwrap();
        for (source, path) in [
            ("../../src/My List.jsx", "src/My List.jsx"),
            ("/srv/shop/src/App.tsx", "/srv/shop/src/App.tsx"),
            (r"C:\shop\App.tsx", r"C:\shop\App.tsx"),
            ("file:///srv/shop/app/%5Bid%5D/page.js", "/srv/shop/app/[id]/page.js"),
            ("file:///C:/shop/page.js", "C:/shop/page.js"),
            ("http://localhost:3000/@fs/srv/ui/Button.jsx?t=1", "/srv/ui/Button.jsx"),
            ("webpack://shop/./src/App.js?a1b2", "src/App.js"),
            ("webpack:///./src/App.js", "src/App.js"),
            ("turbopack:///[project]/app/page.js", "app/page.js"),
        ] {
            assert_eq!(editor_path(source, Some(&base)), path);
        }
        assert_eq!(editor_path("./src/App.js", None), "src/App.js");
    }
}
