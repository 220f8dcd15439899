//! Where a pack's component comes from, and its hash, which keys everything that is cached about it.

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;

use crate::config::PackConfig;
use crate::folders::{self, Shelf};

/// Hashes of files by fingerprint, manifests by hash, and compiled code by hash and engine.
pub const CACHE: Shelf = Shelf { name: "packs", keep: Duration::from_secs(90 * 24 * 3600) };

pub struct Builtin {
    name: &'static str,
    hash: &'static str,
    /// Inflated only to be compiled, which happens once.
    gzipped: &'static [u8],
    /// Embedded too, so that even the first start lists tools without compiling.
    pub manifest: &'static str,
}

static BUILTINS: &[Builtin] = include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

#[derive(Clone)]
pub enum Source {
    Builtin(&'static Builtin),
    File { path: PathBuf, hash: String },
}

impl Source {
    pub fn find(config: &PackConfig) -> Result<Self> {
        let Some(path) = config.path.clone() else {
            let builtin = BUILTINS.iter().find(|builtin| builtin.name == config.name);
            return builtin.map(Self::Builtin).context("it is not in this build of tabscope");
        };
        let unreadable = || format!("cannot read {}", path.display());
        let metadata = fs::metadata(&path).with_context(unreadable)?;
        ensure!(metadata.is_file(), "{} is not a file", path.display());
        let note = format!("{}.hash", folders::fingerprint(&path, &metadata));
        let hash = match CACHE.read(&note).filter(|hash| folders::is_sha256(hash)) {
            Some(hash) => hash,
            None => {
                let hash = folders::sha256(fs::read(&path).with_context(unreadable)?);
                CACHE.write(&note, hash.as_bytes()).ok();
                hash
            }
        };
        if let Some(pin) = config.sha256.as_ref().filter(|pin| **pin != hash) {
            bail!("{} has the SHA-256 {hash}, and plugins.toml pins {pin}", path.display());
        }
        Ok(Self::File { path, hash })
    }

    pub fn hash(&self) -> &str {
        match self {
            Self::Builtin(builtin) => builtin.hash,
            Self::File { hash, .. } => hash,
        }
    }

    pub fn component(&self) -> Result<Vec<u8>> {
        let (path, hash) = match self {
            Self::Builtin(builtin) => {
                let mut bytes = Vec::new();
                GzDecoder::new(builtin.gzipped).read_to_end(&mut bytes)?;
                return Ok(bytes);
            }
            Self::File { path, hash } => (path, hash),
        };
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let path = path.display();
        ensure!(folders::sha256(&bytes) == *hash, "{path} has changed since tabscope started");
        ensure!(!is_native(&bytes), "{path} is a native library, not a component");
        ensure!(bytes.starts_with(b"\0asm"), "{path} is not WebAssembly");
        ensure!(
            !bytes.starts_with(b"\0asm\x01\0\0\0"),
            "{path} is a module, not a component: use `tabscope pack build`"
        );
        Ok(bytes)
    }
}

pub fn is_builtin(name: &str) -> bool {
    BUILTINS.iter().any(|builtin| builtin.name == name)
}

/// Whether a file that starts like this is a shared library: ELF, Mach-O or PE.
pub fn is_native(start: &[u8]) -> bool {
    [&b"\x7fELF"[..], b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ"].iter().any(|magic| start.starts_with(magic))
}
