//! Which pages and frames a call may enter.

use serde::{Deserialize, Serialize};
use url::Url;

/// A list such as `["https://example.com", "*.example.org", "localhost:3000"]`, or `["*"]` for all.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Origins(Vec<Pattern>);

#[derive(Clone, Debug, PartialEq)]
struct Pattern {
    written: String,
    scheme: Option<String>,
    /// Empty for any host.
    host: String,
    subdomains: bool,
    port: Option<u16>,
}

impl Origins {
    pub fn loopback() -> Self {
        let hosts = ["localhost", "*.localhost", "127.0.0.1", "[::1]"];
        hosts.map(str::to_owned).to_vec().try_into().expect("valid patterns")
    }

    fn is_everything(&self) -> bool {
        self.0.iter().any(|pattern| pattern.host.is_empty())
    }

    fn allows(&self, url: &Url) -> bool {
        self.0.iter().any(|pattern| pattern.matches(url))
    }
}

impl TryFrom<Vec<String>> for Origins {
    type Error = String;

    fn try_from(written: Vec<String>) -> Result<Self, String> {
        let parse = |text: &String| {
            Pattern::parse(text).ok_or_else(|| {
                format!("{text:?} is not an origin such as https://example.com, *.example.com or localhost:3000")
            })
        };
        written.iter().map(parse).collect::<Result<_, _>>().map(Self)
    }
}

impl From<Origins> for Vec<String> {
    fn from(origins: Origins) -> Self {
        origins.0.into_iter().map(|pattern| pattern.written).collect()
    }
}

impl Pattern {
    fn parse(written: &str) -> Option<Self> {
        let any =
            Self { written: written.to_owned(), scheme: None, host: String::new(), subdomains: false, port: None };
        if written == "*" {
            return Some(any);
        }
        let (scheme, rest) = written.split_once("://").map_or((None, written), |(scheme, rest)| (Some(scheme), rest));
        let rest = rest.strip_suffix('/').unwrap_or(rest);
        let (subdomains, rest) = rest.strip_prefix("*.").map_or((false, rest), |rest| (true, rest));
        let (host, port) = match rest.rsplit_once(':').filter(|_| !rest.ends_with(']')) {
            Some((host, "*")) => (host, None),
            Some((host, port)) => (host, Some(port.parse().ok()?)),
            // A whole origin means its scheme's own port; a bare host means any.
            None => {
                (rest, scheme.and_then(|scheme| Url::parse(&format!("{scheme}://h")).ok()?.port_or_known_default()))
            }
        };
        let host = url::Host::parse(host).ok().filter(|_| !host.contains('*'))?.to_string();
        Some(Self { scheme: scheme.map(str::to_lowercase), host, subdomains, port, ..any })
    }

    fn matches(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        let host_matches = if self.subdomains { is_below(host, &self.host) } else { host == self.host };
        self.host.is_empty()
            || host_matches
                && self.scheme.as_deref().is_none_or(|scheme| scheme == url.scheme())
                && self.port.is_none_or(|port| Some(port) == url.port_or_known_default())
    }
}

fn is_below(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.ends_with('.'))
}

/// The limits on one request. The broker applies them to where each frame is at that moment.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Reach {
    /// The user's limit on every pack.
    pub allowed_origins: Option<Origins>,
    /// The grant of each pack along the chain of calls.
    pub granted_origins: Vec<Origins>,
    pub frame_sites: Vec<String>,
    pub local_pages: bool,
}

impl Reach {
    /// Whether some web origin is out of reach.
    pub fn is_limited(&self) -> bool {
        !self.allowed_origins.iter().chain(&self.granted_origins).all(Origins::is_everything)
    }

    /// Whether some pack along the chain is not granted every origin.
    pub fn is_confined(&self) -> bool {
        !self.granted_origins.iter().all(Origins::is_everything)
    }

    /// Why a document at that address may not be entered.
    pub fn refusal(&self, address: &str) -> Option<String> {
        let Ok(url) = Url::parse(address.strip_prefix("blob:").unwrap_or(address)) else {
            // A tab has no address until its first document.
            return (!address.is_empty()).then(|| "its address is not a URL".to_owned());
        };
        let origin = origin_of(url.as_str());
        match url.scheme() {
            "about" if matches!(url.path(), "blank" | "srcdoc") => return None,
            "http" | "https" | "data" => {}
            _ if self.local_pages => {}
            _ => return Some(format!("{origin} pages need `local_pages = true` under [browser] in plugins.toml")),
        }
        if self.allowed_origins.as_ref().is_some_and(|origins| !origins.allows(&url)) {
            Some(format!("{origin} is not among the user's allowed origins (CDP_ALLOWED_ORIGINS)"))
        } else if !self.granted_origins.iter().all(|origins| origins.allows(&url)) {
            Some(format!("{origin} is not among the origins that plugins.toml grants to the pack"))
        } else {
            None
        }
    }

    /// Whether the packs' own grants cover an address. The user's limits are for trusted tools, but these must
    /// also hold against a pack that tries to get around them.
    pub fn is_granted(&self, address: &str) -> bool {
        let url = Url::parse(address.strip_prefix("blob:").unwrap_or(address)).ok();
        let covers = |origins: &Origins| url.as_ref().map_or(origins.is_everything(), |url| origins.allows(url));
        self.granted_origins.iter().all(covers)
    }

    /// Why a frame of another site may not be entered.
    pub fn cross_site_refusal(&self, address: &str) -> Option<String> {
        let host = host_of(address);
        let listed = self.frame_sites.iter().any(|site| {
            Pattern::parse(site)
                .is_some_and(|site| site.host.is_empty() || site.host == host || is_below(&host, &site.host))
        });
        (!listed).then(|| format!("cross-site frame; only the user can list {host} in CDP_FRAME_SITES"))
    }
}

/// As much of an address as may be shown of a page that is out of reach.
pub fn origin_of(address: &str) -> String {
    match Url::parse(address) {
        Ok(url) if url.origin().is_tuple() => url.origin().ascii_serialization(),
        Ok(url) => format!("{}:", url.scheme()),
        Err(_) => String::new(),
    }
}

pub fn host_of(address: &str) -> String {
    let url = Url::parse(address.strip_prefix("blob:").unwrap_or(address)).ok();
    url.and_then(|url| url.host_str().map(str::to_owned)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limited_to(pattern: &str) -> Reach {
        Reach { allowed_origins: Some(vec![pattern.to_owned()].try_into().unwrap()), ..Reach::default() }
    }

    #[test]
    fn patterns_match_scheme_host_and_port() {
        for (pattern, address, allowed) in [
            ("https://shop.test", "https://shop.test/cart?x=1", true),
            ("HTTPS://Shop.Test/", "https://shop.test:443/", true),
            ("https://shop.test", "http://shop.test/", false),
            ("https://shop.test", "https://shop.test:8443/", false),
            ("https://shop.test", "https://shop.test.evil.test/", false),
            ("https://shop.test", "https://shop.test@evil.test/", false),
            ("https://shop.test", "blob:https://shop.test/1", true),
            ("https://shop.test", "blob:https://evil.test/1", false),
            ("https://shop.test", "data:text/html,hi", false),
            ("https://shop.test", "about:blank", true),
            ("*.shop.test", "https://pay.shop.test/", true),
            ("*.shop.test", "https://myshop.test/", false),
            ("localhost", "http://localhost:5173/", true),
            ("localhost:3000", "http://localhost:5173/", false),
            ("http://[::1]:*", "http://[::1]:5173/", true),
            ("*", "data:text/html,hi", true),
            ("*", "file:///etc/hosts", false),
            ("*", "about:settings", false),
            ("*", "view-source:https://shop.test/", false),
        ] {
            assert_eq!(limited_to(pattern).refusal(address).is_none(), allowed, "{pattern} on {address}");
        }
    }

    #[test]
    fn a_pattern_that_would_never_match_is_refused() {
        for pattern in ["", "https://shop.test/cart", "shop.*", "shop.test:port", "a b"] {
            assert!(Origins::try_from(vec![pattern.to_owned()]).is_err(), "{pattern}");
        }
    }

    #[test]
    fn every_grant_along_a_chain_must_allow() {
        let everything = Origins::try_from(vec!["*".to_owned()]).unwrap();
        let reach = Reach { granted_origins: vec![Origins::loopback(), everything], ..Reach::default() };
        assert!(reach.refusal("http://127.0.0.1:8080/").is_none());
        assert!(reach.refusal("https://shop.test/").is_some());
    }

    #[test]
    fn a_listed_site_covers_its_subdomains() {
        let reach = Reach { frame_sites: vec!["pay.test".to_owned()], ..Reach::default() };
        assert!(reach.cross_site_refusal("https://js.pay.test/card").is_none());
        assert!(reach.cross_site_refusal("https://repay.test/card").is_some());
    }
}
