//! Where a pack is installed from.

use std::path::{self, Path, PathBuf};
use std::{fmt, fs};

use anyhow::ensure;
use reqwest::Response;
use url::{Position, Url};

use super::oci::{self, Reference};
use crate::capabilities::files::download;
use crate::config::Config;
use crate::failure::{Failure, Result};
use crate::folders;

pub const MAX_PACK_BYTES: u64 = 256 << 20;

pub enum Location {
    File(PathBuf),
    Web(Url),
    Registry(Reference),
}

impl Location {
    pub fn parse(written: &str) -> Result<Self> {
        let invalid = |why: &str| Failure::invalid(format!("{written} {why}"));
        let url = || Url::parse(written).map_err(|error| invalid(&format!("is not a URL: {error}")));
        match written.split_once("://").map(|(scheme, _)| scheme.to_lowercase()).as_deref() {
            Some("https") => Ok(Self::Web(url()?)),
            Some("oci") => Ok(Self::Registry(Reference::parse(written)?)),
            Some("file") => Ok(Self::File(url()?.to_file_path().map_err(|()| invalid("is not a local file"))?)),
            Some(_) => Err(invalid("is not a file, an https:// URL or an oci:// reference")),
            None => {
                let path = path::absolute(folders::expand_home(Path::new(written)))?;
                // Only a tag or a digest tells a bare reference from a mistyped path.
                let is_tagged = written.rsplit_once('/').is_some_and(|(_, last)| last.contains(':'));
                let reference = Reference::parse(written).ok().filter(|_| is_tagged && !path.exists());
                Ok(reference.map_or(Self::File(path), Self::Registry))
            }
        }
    }

    pub async fn read(&self, config: &Config) -> Result<Vec<u8>> {
        let tokens = &config.downloads.tokens;
        let fetched = match self {
            Self::File(path) => return read_file(path),
            Self::Web(url) => async { body(download::request(url, tokens).await?, MAX_PACK_BYTES).await }.await,
            Self::Registry(reference) => oci::pull(reference, tokens).await,
        };
        fetched.map_err(|error| Failure::new("download-failed", format!("cannot download {self}: {error:#}")))
    }

    /// A registry's tags are versions of one thing.
    pub fn is_same_place(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Registry(one), Self::Registry(other)) => one.repository_url() == other.repository_url(),
            // A query is not recorded, and may choose the file.
            (_, Self::Web(url)) if url.query().is_some() => false,
            _ => self.to_string() == other.to_string(),
        }
    }
}

impl fmt::Display for Location {
    /// This is written into `plugins.toml`, so a URL loses the parts that can hold a secret.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(out),
            Self::Web(url) => write!(out, "https://{}", &url[Position::BeforeHost..Position::AfterPath]),
            Self::Registry(reference) => reference.fmt(out),
        }
    }
}

pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let failure = |kind, why: &str| Failure::new(kind, format!("{} {why}", path.display()));
    match fs::metadata(path) {
        Err(error) => Err(failure("file-not-found", &format!("cannot be read: {error}"))),
        Ok(found) if found.is_dir() => Err(failure("not-a-file", "is a folder; `tabscope pack build` makes the file")),
        Ok(found) if !found.is_file() => Err(failure("not-a-file", "is not a file")),
        Ok(found) if found.len() > MAX_PACK_BYTES => {
            Err(failure("too-large", &format!("is larger than {} MiB", MAX_PACK_BYTES >> 20)))
        }
        Ok(_) => fs::read(path).map_err(|error| failure("io", &format!("cannot be read: {error}"))),
    }
}

pub async fn body(mut response: Response, limit: u64) -> anyhow::Result<Vec<u8>> {
    let (declared, mut bytes) = (response.content_length().unwrap_or(0), Vec::new());
    loop {
        ensure!(declared.max(bytes.len() as u64) <= limit, "it is larger than {} MiB", limit >> 20);
        match response.chunk().await.map_err(reqwest::Error::without_url)? {
            Some(chunk) => bytes.extend_from_slice(&chunk),
            None => return Ok(bytes),
        }
    }
}
