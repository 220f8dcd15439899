//! Writing a file that appears whole or not at all, and that replaces nothing of the user's.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use super::{io_failure, refuse_own_folders};
use crate::failure::{Failure, Result};
use crate::folders::{self, Shelf};

const MAX_FILE_BYTES: u64 = 8 << 30;
/// An empty file for each output, named by its fingerprint. A file that was edited since is the user's.
const WRITTEN: Shelf = Shelf { name: "written", keep: Duration::from_secs(90 * 24 * 3600) };

pub struct Output {
    draft: BufWriter<NamedTempFile>,
    size: u64,
    path: PathBuf,
    takes_next_free_name: bool,
}

impl Output {
    /// At exactly that path, which is none of these inputs.
    pub fn at(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        if path.canonicalize().is_ok_and(|real| inputs.contains(&real)) {
            return Err(Failure::new("file-exists", format!("{} is an input of this call", path.display())));
        }
        let output = Self::start(path, false)?;
        may_replace(&output.path)?;
        Ok(output)
    }

    /// In a folder, with a number added to the name if it is taken.
    pub fn numbered(folder: &Path, name: &str) -> Result<Self> {
        Self::start(&folder.join(name), true)
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.size += bytes.len() as u64;
        if self.size > MAX_FILE_BYTES {
            return Err(Failure::new("too-large", format!("a new file is at most {} GiB", MAX_FILE_BYTES >> 30)));
        }
        self.draft.write_all(bytes).map_err(|error| io_failure("write", &self.path, error))
    }

    pub fn commit(self) -> Result<PathBuf> {
        let unwritable = |error| io_failure("write", &self.path, error);
        let draft = self.draft.into_inner().map_err(|error| unwritable(error.into_error()))?;
        if self.takes_next_free_name {
            return persist_numbered(draft, &self.path).map_err(unwritable);
        }
        let persisted =
            if may_replace(&self.path)? { draft.persist(&self.path) } else { draft.persist_noclobber(&self.path) };
        let metadata = persisted.map_err(io::Error::from).and_then(|file| file.metadata()).map_err(unwritable)?;
        WRITTEN.write(&folders::fingerprint(&self.path, &metadata), b"").ok();
        Ok(self.path)
    }

    fn start(path: &Path, takes_next_free_name: bool) -> Result<Self> {
        let unwritable = |error| io_failure("write", path, error);
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(Failure::invalid(format!("{} does not name a file", path.display())));
        };
        refuse_own_folders(path)?;
        let folder = fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(unwritable)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = BufWriter::new(builder.prefix(".tabscope-").tempfile_in(&folder).map_err(unwritable)?);
        Ok(Self { draft, size: 0, path: folder.join(name), takes_next_free_name })
    }
}

/// Whether there is a file to replace. An empty one counts, as `mktemp` and CI systems hand those out.
fn may_replace(path: &Path) -> Result<bool> {
    let Ok(metadata) = fs::symlink_metadata(path) else { return Ok(false) };
    if metadata.is_file() && (metadata.len() == 0 || WRITTEN.read(&folders::fingerprint(path, &metadata)).is_some()) {
        return Ok(true);
    }
    let message = format!("{} exists and tabscope did not write it; remove it or name another file", path.display());
    Err(Failure::new("file-exists", message))
}

fn persist_numbered(mut draft: NamedTempFile, wanted: &Path) -> io::Result<PathBuf> {
    let stem = wanted.file_stem().unwrap_or_default().display();
    let extension = wanted.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut path = wanted.to_owned();
    for number in 2.. {
        match draft.persist_noclobber(&path) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
            Err(failed) => return Err(failed.error),
        }
        path.set_file_name(format!("{stem}-{number}{extension}"));
    }
    Ok(path)
}
