//! `plugins.toml` as it is written.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;

use super::mistake;
use crate::browser::{Origins, Settings};
use crate::failure::{Failure, Result};
use crate::nearest::advice;
use crate::shapes::manifest::Capability;

const FORMAT_VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Contents {
    version: Option<u32>,
    pub output_folder: Option<PathBuf>,
    pub policy: Policy,
    pub downloads: Downloads,
    pub browser: Settings,
    pub packs: BTreeMap<Spanned<String>, Pack>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    pub deny_actions: Vec<Spanned<String>>,
    pub content_boundaries: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Downloads {
    pub max_mib: Option<NonZeroU32>,
    pub tokens: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pack {
    pub enabled: Option<bool>,
    pub path: Option<PathBuf>,
    pub source: Option<String>,
    pub sha256: Option<Pin>,
    pub trusted: Option<bool>,
    pub grants: Option<BTreeSet<Capability>>,
    pub origins: Option<Origins>,
    pub tools: Option<Vec<String>>,
    pub disabled_tools: Option<Vec<Spanned<String>>>,
    pub memory_mib: Option<NonZeroU32>,
    pub deadline_seconds: Option<NonZeroU32>,
    pub settings: Option<serde_json::Map<String, serde_json::Value>>,
}

/// A SHA-256 in lower case.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pin(pub String);

impl TryFrom<String> for Pin {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        let digits = written.trim().trim_start_matches("sha256:").to_lowercase();
        crate::folders::is_sha256(&digits).then_some(Self(digits)).ok_or("a SHA-256 is 64 hexadecimal digits")
    }
}

/// A file's text, kept so that mistakes can be placed.
#[derive(Default)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn parse(&self) -> Result<Contents> {
        // A newer format's keys would be reported as unknown, so its version is the better complaint.
        let contents = self.read::<Contents>();
        if !contents.as_ref().is_ok_and(|contents| contents.version.is_none_or(|number| number == FORMAT_VERSION)) {
            self.check_version()?;
        }
        contents
    }

    /// Such as `/home/me/plugins.toml, line 3`.
    pub fn place(&self, offset: usize) -> String {
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        format!("{}, line {line}", self.path.display())
    }

    /// A path in the file is relative to the file.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        self.path.with_file_name("").join(crate::folders::expand_home(path))
    }

    fn check_version(&self) -> Result<()> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<Spanned<u32>>,
        }
        match self.read::<Versioned>()?.version {
            Some(version) if *version.get_ref() != FORMAT_VERSION => Err(mistake(
                &self.place(version.span().start),
                format!("this is format {version}, and this tabscope reads format {FORMAT_VERSION}"),
            )),
            _ => Ok(()),
        }
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        toml::from_str(&self.text).map_err(|error| {
            mistake(&self.place(error.span().map_or(0, |span| span.start)), with_advice(error.message()))
        })
    }
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a message with the nearest name.
fn with_advice(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    match names.next() {
        Some(key) if message.starts_with("unknown field") => format!("unknown key `{key}`; {}", advice(key, names)),
        Some(word) if message.starts_with("unknown variant") => format!("unknown `{word}`; {}", advice(word, names)),
        _ => message.trim_end().to_owned(),
    }
}
