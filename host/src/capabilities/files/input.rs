//! Reading a file or a folder.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};

use super::io_failure;
use crate::failure::{Failure, Result};
use crate::folders::modified_ns;
use crate::shapes::files::{FileInfo, FolderEntry};

const MAX_READ_BYTES: u64 = 512 << 20;
const MAX_FOLDER_ENTRIES: usize = 200_000;

pub struct Input {
    pub info: FileInfo,
    /// With no links in it.
    path: PathBuf,
    /// A folder has none.
    file: Option<File>,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_real(real_path(path)?)
    }

    pub fn known_as(mut self, name: String) -> Self {
        self.info.path = name;
        self
    }

    /// Reads on the calling thread: a range of a local file costs less than a hop to another.
    pub fn read(&self, offset: u64, length: u32) -> Result<Vec<u8>> {
        let mut file = self.file.as_ref().ok_or_else(|| self.is_not("a file"))?;
        let length = self.info.size.saturating_sub(offset).min(length.into());
        if length > MAX_READ_BYTES {
            return Err(Failure::new("too-large", format!("one read is at most {} MiB", MAX_READ_BYTES >> 20)));
        }
        let mut bytes = Vec::with_capacity(length as usize);
        let start = SeekFrom::Start(offset.min(self.info.size));
        let read = file.seek(start).and_then(|_| file.take(length).read_to_end(&mut bytes));
        read.map_err(|error| io_failure("read", &self.path, error))?;
        Ok(bytes)
    }

    pub async fn entries(&self) -> Result<Vec<FolderEntry>> {
        let folder = self.folder()?.to_owned();
        tokio::task::spawn_blocking(move || list(&folder)).await.map_err(io::Error::other)?
    }

    pub fn child(&self, relative: &str) -> Result<Self> {
        let folder = self.folder()?;
        let outside = || Failure::policy(format!("{relative} is outside {}", folder.display()));
        // Checked before the disk is asked, so that the answer does not tell what exists elsewhere.
        if !Path::new(relative).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(outside());
        }
        let path = real_path(&folder.join(relative))?;
        if path.starts_with(folder) { Self::open_real(path) } else { Err(outside()) }
    }

    fn open_real(path: PathBuf) -> Result<Self> {
        let unreadable = |error| io_failure("read", &path, error);
        let metadata = fs::metadata(&path).map_err(unreadable)?;
        // Opening a pipe would wait for a writer, perhaps for ever.
        if !metadata.is_file() && !metadata.is_dir() {
            return Err(Failure::new("not-a-file", format!("{} is a pipe, a socket or a device", path.display())));
        }
        let file = metadata.is_file().then(|| File::open(&path)).transpose().map_err(unreadable)?;
        let info = FileInfo {
            path: path.display().to_string(),
            is_folder: metadata.is_dir(),
            size: metadata.len(),
            modified_ns: modified_ns(&metadata),
        };
        Ok(Self { info, path, file })
    }

    fn folder(&self) -> Result<&Path> {
        if self.info.is_folder { Ok(&self.path) } else { Err(self.is_not("a folder")) }
    }

    fn is_not(&self, what: &str) -> Failure {
        Failure::new("not-a-file", format!("{} is not {what}", self.info.path))
    }
}

pub fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| io_failure("read", path, error))
}

fn list(root: &Path) -> Result<Vec<FolderEntry>> {
    let mut files = Vec::new();
    let mut seen = 0;
    let mut folders = vec![String::new()];
    while let Some(prefix) = folders.pop() {
        let entries = match fs::read_dir(root.join(&prefix)) {
            Ok(entries) => entries,
            Err(error) if prefix.is_empty() => return Err(io_failure("read", root, error)),
            // One folder that cannot be read does not stop the rest.
            Err(_) => continue,
        };
        for entry in entries.flatten() {
            seen += 1;
            if seen > MAX_FOLDER_ENTRIES {
                let message = format!("{} holds more than {MAX_FOLDER_ENTRIES} entries", root.display());
                return Err(Failure::new("too-large", message));
            }
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            match entry.metadata() {
                Ok(metadata) if metadata.is_dir() => folders.push(path + "/"),
                Ok(metadata) if metadata.is_file() => {
                    files.push(FolderEntry { path, size: metadata.len(), modified_ns: modified_ns(&metadata) });
                }
                _ => {}
            }
        }
    }
    files.sort_unstable_by(|one, other| one.path.cmp(&other.path));
    Ok(files)
}
