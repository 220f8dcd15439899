//! The folders in which tabscope keeps things, and how files get into them.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};
use std::{env, path};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

/// The cache holds native code, so a folder that somebody else can write to is never used.
static CACHE: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let chosen = variable("TABSCOPE_CACHE_DIR").or_else(|| Some(dirs::cache_dir()?.join("tabscope")));
    chosen.into_iter().chain([temporary("cache")]).find(|folder| make_private(folder).is_ok())
});

static DEFAULT_OUTPUT: LazyLock<PathBuf> = LazyLock::new(|| {
    let usual = dirs::data_local_dir().map(|data| data.join("tabscope").join("output"));
    let mut choices = usual.into_iter().chain([temporary("output")]);
    choices.find(|folder| make_private(folder).is_ok()).unwrap_or_else(env::temp_dir)
});

pub fn cache() -> Option<&'static Path> {
    CACHE.as_deref()
}

pub fn default_output() -> &'static Path {
    &DEFAULT_OUTPUT
}

pub fn configuration() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("tabscope"))
}

/// The absolute path that an environment variable names.
pub fn variable(name: &str) -> Option<PathBuf> {
    path::absolute(expand_home(Path::new(&env::var_os(name)?))).ok()
}

/// Replaces a leading `~`, which no shell has expanded in a tool's argument or a configuration file.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// One part of the cache, whose files are removed some time after they were written.
pub struct Shelf {
    pub name: &'static str,
    pub keep: Duration,
}

impl Shelf {
    pub fn path(&self, file: &str) -> io::Result<PathBuf> {
        Ok(self.folder()?.join(file))
    }

    pub fn read(&self, file: &str) -> Option<String> {
        fs::read_to_string(self.path(file).ok()?).ok()
    }

    /// Writes a file that other processes see whole or not at all.
    pub fn write(&self, file: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        let (mut draft, path) = (self.draft()?, self.path(file)?);
        draft.write_all(bytes)?;
        draft.persist(&path)?;
        Ok(path)
    }

    /// Starts a file, and clears old ones away.
    pub fn draft(&self) -> io::Result<NamedTempFile> {
        let folder = self.folder()?;
        make_private(&folder)?;
        for entry in fs::read_dir(&folder)?.flatten() {
            if age(&entry.path()).is_some_and(|age| age > self.keep) {
                fs::remove_file(entry.path()).ok();
            }
        }
        NamedTempFile::new_in(folder)
    }

    fn folder(&self) -> io::Result<PathBuf> {
        let cache = cache().ok_or_else(|| io::Error::other("no cache folder can be made: set TABSCOPE_CACHE_DIR"))?;
        Ok(cache.join(self.name))
    }
}

pub fn age(path: &Path) -> Option<Duration> {
    fs::metadata(path).ok()?.modified().ok()?.elapsed().ok()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

pub fn is_sha256(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn modified_ns(metadata: &Metadata) -> u64 {
    let since_epoch = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since_epoch.unwrap_or_default().as_nanos() as u64
}

/// A name for a file as it is now, which changes when the file does.
pub fn fingerprint(path: &Path, metadata: &Metadata) -> String {
    sha256(format!("{path:?} {} {}", metadata.len(), modified_ns(metadata)))
}

#[cfg(unix)]
fn temporary(purpose: &str) -> PathBuf {
    env::temp_dir().join(format!("tabscope-{purpose}-{}", rustix::process::geteuid().as_raw()))
}

#[cfg(unix)]
pub fn make_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    const SHARED: u32 = 0o1000;

    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let metadata = fs::metadata(folder)?;
    if metadata.uid() != rustix::process::geteuid().as_raw() || metadata.mode() & SHARED != 0 {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not this user's own"));
    }
    if metadata.mode() & 0o077 != 0 {
        fs::set_permissions(folder, fs::Permissions::from_mode(metadata.mode() & 0o700))?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn temporary(purpose: &str) -> PathBuf {
    env::temp_dir().join(format!("tabscope-{purpose}"))
}

#[cfg(not(unix))]
pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}
