//! The user-only folder that holds each broker's socket, and the throwaway profile.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use interprocess::local_socket::Name;

use crate::failure::{Failure, Result};
use crate::folders;

#[derive(Clone)]
pub struct RuntimeFolder(PathBuf);

impl RuntimeFolder {
    /// MCP clients start servers without `XDG_RUNTIME_DIR`, so the default is under the home folder,
    /// which they and the shell agree on.
    pub fn open(chosen: Option<&Path>) -> Result<Self> {
        let unusable = |path: &Path, error| Failure::new("io", format!("cannot use {}: {error}", path.display()));
        if let Some(path) = chosen {
            return Self::at(path).map_err(|error| unusable(path, error));
        }
        let in_home = dirs::cache_dir().and_then(|cache| Self::at(&cache.join("tabscope").join("run")).ok());
        let spare = std::env::temp_dir().join(format!("tabscope-{}", user_id().unwrap_or_default()));
        in_home.map_or_else(|| Self::at(&spare).map_err(|error| unusable(&spare, error)), Ok)
    }

    fn at(path: &Path) -> io::Result<Self> {
        // Whoever can open a socket in it can drive the browser.
        folders::make_private(path)?;
        std::path::absolute(path).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn pid_file(&self, broker: &str) -> PathBuf {
        self.0.join(format!("{broker}.pid"))
    }

    pub fn lock_file(&self, name: &str) -> io::Result<File> {
        File::options().create(true).append(true).open(self.0.join(format!("{name}.lock")))
    }

    /// The names of the brokers that have left a pid file, running or not.
    pub fn brokers(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".pid")?.to_owned())).collect()
    }

    #[cfg(unix)]
    pub fn socket(&self, broker: &str) -> io::Result<Name<'static>> {
        use interprocess::local_socket::{GenericFilePath, ToFsName};
        self.0.join(format!("{broker}.sock")).to_fs_name::<GenericFilePath>()
    }

    #[cfg(windows)]
    pub fn socket(&self, broker: &str) -> io::Result<Name<'static>> {
        use interprocess::local_socket::{GenericNamespaced, ToNsName};
        let folder = crc32fast::hash(self.0.as_os_str().as_encoded_bytes());
        format!("tabscope-{folder:08x}-{broker}").to_ns_name::<GenericNamespaced>()
    }
}

#[cfg(unix)]
pub fn user_id() -> Option<u32> {
    Some(rustix::process::geteuid().as_raw())
}

#[cfg(windows)]
pub fn user_id() -> Option<u32> {
    None
}
