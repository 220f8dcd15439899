//! A file that is offered as a pack, and the checks that it must pass.

use std::env::consts::DLL_EXTENSION;
use std::fs;

use anyhow::{anyhow, ensure};
use tempfile::TempDir;

use super::consent::brief;
use crate::config::{Config, PackConfig};
use crate::failure::{Failure, Result};
use crate::folders;
use crate::packs::{self, Catalog, Pack};

const MAX_NAME_BYTES: usize = 32;

pub struct Candidate {
    pub pack: Pack,
    pub extension: &'static str,
    _folder: TempDir,
}

impl Candidate {
    /// Works on a private copy, so that what is checked is what is kept. A native library is run by this.
    pub async fn inspect(bytes: &[u8], source: &str) -> Result<Self> {
        let trusted = packs::is_native(bytes);
        let extension = if trusted { DLL_EXTENSION } else { "wasm" };
        let folder = TempDir::new()?;
        let path = folder.path().join("pack").with_extension(extension);
        fs::write(&path, bytes)?;
        let config = PackConfig {
            sha256: Some(folders::sha256(bytes)),
            trusted,
            ..PackConfig::new(source.to_owned(), Some(path.clone()))
        };
        let without_path = |error| anyhow!(format!("{error:#}").replace(&path.display().to_string(), "it"));
        let mut pack = Pack::load(config).await.map_err(without_path).map_err(refusal(source))?;
        check_names(&pack).map_err(refusal(source))?;
        pack.config.name = pack.manifest.name.clone();
        Ok(Self { pack, extension, _folder: folder })
    }
}

/// Whether the pack would load, and leave every other enabled pack its commands.
pub async fn check_beside_others(pack: &PackConfig, config: &Config) -> Result<()> {
    let others: Vec<_> = config.packs.iter().filter(|other| other.name != pack.name).cloned().collect();
    let loaded = Pack::load(pack.clone()).await.map_err(refusal(&pack.name))?;
    let clash = |error| Failure::new("name-clash", format!("{} is refused: {error:#}", pack.name));
    Catalog::load(&others, &[]).await?.admit(loaded)?.map_err(clash)
}

pub fn refusal(what: &str) -> impl Fn(anyhow::Error) -> Failure {
    move |error| Failure::new("bad-pack", format!("{what} is refused: {error:#}"))
}

/// With its name on every command, a pack cannot pass for another, or take a name that another will want.
fn check_names(pack: &Pack) -> anyhow::Result<()> {
    let name = &pack.manifest.name;
    let is_plain = name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
    ensure!(
        is_plain && name.len() <= MAX_NAME_BYTES,
        "it calls itself `{}`, and a name is at most {MAX_NAME_BYTES} lower-case letters, digits and hyphens",
        brief(name)
    );
    let prefix = format!("{}_", name.replace('-', "_"));
    for command in pack.manifest.tools.iter().flat_map(|tool| tool.head.commands()) {
        ensure!(command.starts_with(&prefix), "its tool `{}` does not start with `{prefix}`", brief(&command));
    }
    Ok(())
}
