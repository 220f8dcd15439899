//! The name of something in a registry.

use std::fmt;

use url::{Host, Position, Url};

use crate::failure::{Failure, Result};
use crate::folders;

pub struct Reference {
    /// The registry's root.
    pub registry: Url,
    pub repository: String,
    /// A tag, or a digest.
    pub version: String,
}

impl Reference {
    /// `oci://HOST/REPOSITORY`, then `:TAG` or `@sha256:HASH`. The scheme may be left out.
    pub fn parse(written: &str) -> Result<Self> {
        Self::read(written.strip_prefix("oci://").unwrap_or(written)).ok_or_else(|| {
            Failure::invalid(format!("{written} is not a reference such as oci://registry.example.com/team/ruler:1.0"))
        })
    }

    fn read(written: &str) -> Option<Self> {
        let (host, rest) = written.split_once('/')?;
        let (tagged, digest) = rest.split_once('@').map_or((rest, None), |(tagged, digest)| (tagged, Some(digest)));
        let (repository, tag) = tagged.split_once(':').unwrap_or((tagged, "latest"));
        let is_word = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
                && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        };
        let is_valid = (host.contains(['.', ':']) || host == "localhost")
            && !host.starts_with('.')
            && !host.contains(['@', '?', '#', '\\'])
            && repository.split('/').all(|part| is_word(part) && part == part.to_lowercase())
            && is_word(tag)
            && digest.is_none_or(|digest| digest.strip_prefix("sha256:").is_some_and(folders::is_sha256));
        let mut registry = Url::parse(&format!("https://{host}")).ok().filter(|_| is_valid)?;
        // As with docker, a registry on this machine needs no certificate.
        if is_loopback(&registry) {
            registry = Url::parse(&format!("http://{host}")).ok()?;
        }
        let version = digest.map_or(tag.to_owned(), str::to_lowercase);
        Some(Self { registry, repository: repository.to_owned(), version })
    }

    /// With its port.
    pub fn host(&self) -> &str {
        &self.registry[Position::BeforeHost..Position::AfterPort]
    }

    pub fn digest(&self) -> Option<&str> {
        self.version.contains(':').then_some(&self.version)
    }

    pub fn repository_url(&self) -> String {
        format!("{}v2/{}", self.registry, self.repository)
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = if self.digest().is_some() { '@' } else { ':' };
        write!(out, "oci://{}/{}{mark}{}", self.host(), self.repository, self.version)
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}
