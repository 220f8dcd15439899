//! Files that go to a page, and files that come from one.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use sha2::{Digest, Sha256};

use super::wire::HeldDownload;
use crate::failure::{Failure, Result};
use crate::folders::expand_home;
use crate::shapes::browser::Download;

/// The real path of a file to upload. `limit` holds the granted folders, if the caller is held to them.
pub fn upload_path(written: &str, limit: Option<&[PathBuf]>) -> Result<String> {
    let refused = || {
        Failure::policy(format!(
            "{written} may not be uploaded: over MCP, only files under `upload_folders` in plugins.toml, or in the \
             working directory, can be (no dotfiles, and not when that is the home or root folder)"
        ))
    };
    let path = expand_home(Path::new(written));
    let is_allowed = |path: &Path| limit.is_none_or(|granted| may_upload(path, granted));
    let real = match path.canonicalize() {
        Ok(real) if is_allowed(&real) => real,
        // Whether a file exists is told only where it could have been uploaded.
        Err(error) if is_allowed(&std::path::absolute(&path)?) => {
            return Err(Failure::new("not-found", format!("cannot upload {written}: {error}")));
        }
        _ => return Err(refused()),
    };
    if !real.is_file() {
        return Err(Failure::invalid(format!("{written} is not a file")));
    }
    Ok(real.display().to_string())
}

fn may_upload(path: &Path, granted: &[PathBuf]) -> bool {
    let home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
    let working = std::env::current_dir().and_then(|folder| folder.canonicalize()).ok();
    let working =
        working.filter(|folder| folder.parent().is_some() && !home.is_some_and(|home| home.starts_with(folder)));
    let is_plain =
        |part: Component| matches!(part, Component::Normal(name) if !name.as_encoded_bytes().starts_with(b"."));
    let mut folders = granted.iter().filter_map(|folder| expand_home(folder).canonicalize().ok()).chain(working);
    folders.any(|folder| path.strip_prefix(folder).is_ok_and(|inside| inside.components().all(is_plain)))
}

/// Moves a download into a folder, under a name that stays inside it and replaces nothing.
pub fn save_download(held: &HeldDownload, folder: &Path) -> Result<Download> {
    let mut source = File::open(&held.path)
        .map_err(|_| Failure::new("download-failed", "the browser saved the download where tabscope cannot read it"))?;
    let failed = |error: io::Error| {
        let (folder, kept) = (folder.display(), held.path.display());
        Failure::new("io", format!("cannot save into {folder}: {error}. The download is at {kept}"))
    };
    fs::create_dir_all(folder).map_err(failed)?;
    let mut copy = tempfile::NamedTempFile::new_in(folder).map_err(failed)?;
    let size = io::copy(&mut source, &mut copy).map_err(failed)?;
    let mut digest = Sha256::new();
    io::copy(&mut copy.reopen()?, &mut digest)?;

    let name = plain_name(&held.suggested_name);
    let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
    let mut path = folder.join(&name);
    for number in 1.. {
        match copy.persist_noclobber(&path) {
            Ok(_) => break,
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => copy = taken.file,
            Err(other) => return Err(failed(other.error)),
        }
        path = folder.join(format!("{stem}-{number}{extension}"));
    }
    let _ = fs::remove_file(&held.path);
    Ok(Download { path: path.display().to_string(), size, sha256: format!("{:x}", digest.finalize()) })
}

fn plain_name(suggested: &str) -> String {
    let name = suggested.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "_");
    match name.trim_matches(['.', ' ']) {
        "" => "download".to_owned(),
        name => name[name.ceil_char_boundary(name.len().saturating_sub(200))..].to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_neither_escapes_nor_replaces() {
        let (held, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let save = |name: &str, body: &str| {
            let path = held.path().join("held");
            fs::write(&path, body).unwrap();
            PathBuf::from(
                save_download(&HeldDownload { path, suggested_name: name.to_owned() }, out.path()).unwrap().path,
            )
        };
        assert_eq!(save("a.tar.gz", "one"), out.path().join("a.tar.gz"));
        assert_eq!(save("a.tar.gz", "two"), out.path().join("a-1.tar.gz"));
        assert_eq!(fs::read_to_string(out.path().join("a.tar.gz")).unwrap(), "one");
        assert_eq!(save("../../.bashrc", ""), out.path().join("_.._.bashrc"));
        assert_eq!(save("..", ""), out.path().join("download"));
    }
}
