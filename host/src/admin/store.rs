//! The user's `plugins.toml` and the installed files beside it, changed whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::edit::Text;
use crate::config::{self, Config, Flags, PackConfig};
use crate::dispatch::Host;
use crate::failure::{Failure, Result};

const NEW_FILE: &str = "version = 1\n";

/// While this exists, other commands that would change the file wait.
pub struct Store {
    /// As it was before the change.
    pub config: Config,
    pub text: Text,
    pub path: PathBuf,
    flags: Flags,
    /// Where a link leads, so that the link stays one.
    target: PathBuf,
    _lock: File,
}

impl Store {
    pub fn open(flags: &Flags) -> Result<Self> {
        let path = users_file(flags)?;
        let target = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let lock = || {
            fs::create_dir_all(target.with_file_name(""))?;
            let file = File::create(target.with_added_extension("lock"))?;
            file.lock().map(|()| file)
        };
        let _lock = lock().map_err(unwritable(&path))?;
        let text = read(&path)?;
        let config = Config::from_text(flags, &path, &text)?;
        Ok(Self { config, text: Text::parse(&text)?, path, flags: flags.clone(), target, _lock })
    }

    /// The configuration, without waiting, and also if its file is yet to be made.
    pub fn peek(flags: &Flags) -> Result<Config> {
        let path = users_file(flags)?;
        Config::from_text(flags, &path, &read(&path)?)
    }

    /// Keeps a pack's file, and gives its path from `plugins.toml`.
    pub fn keep(&self, name: &str, bytes: &[u8]) -> Result<String> {
        let (folder, path) = (self.folder(), self.folder().join(name));
        fs::create_dir_all(&folder).and_then(|()| replace(&path, bytes)).map_err(unwritable(&path))?;
        Ok(format!("{}/{name}", folder.file_name().unwrap_or_default().display()))
    }

    /// Deletes a file that [`Self::keep`] made, unless a pack still uses it.
    pub fn discard(&self, file: Option<&Path>, config: &Config) {
        let is_unused = |file: &Path| config.all_packs().all(|pack| pack.path.as_deref() != Some(file));
        if let Some(file) = file.filter(|file| file.parent() == Some(&self.folder()) && is_unused(file)) {
            fs::remove_file(file).ok();
        }
    }

    /// Writes the text only if tabscope starts with it, and gives the new configuration.
    pub async fn save(&self) -> Result<Config> {
        let text = self.text.render();
        let read = || Config::from_text(&self.flags, &self.path, &text);
        let unchanged =
            |failure: Failure| Failure { message: format!("nothing was changed, since then: {failure}"), ..failure };
        Host::start(read().map_err(unchanged)?).await.map_err(unchanged)?;
        replace(&self.target, text.as_bytes()).map_err(unwritable(&self.path))?;
        read()
    }

    pub fn pack(&self, name: &str) -> Result<PackConfig> {
        super::find(&self.config, name).cloned()
    }

    /// Named after the file, so that two configurations in one folder share nothing.
    pub fn folder(&self) -> PathBuf {
        self.path.with_extension("packs")
    }
}

fn users_file(flags: &Flags) -> Result<PathBuf> {
    config::users_file(flags)?.ok_or_else(|| Failure::new("config", "there is no home folder: give --config FILE"))
}

fn read(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(NEW_FILE.to_owned()),
        text => text.map_err(|error| config::mistake(&path.display().to_string(), error)),
    }
}

/// The lock lets the draft have a fixed name, so what a killed command leaves is used up by the next.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = fs::metadata(path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    let draft = path.with_added_extension("draft");
    let mut file = File::create(&draft)?;
    permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(draft, path)
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> Failure {
    move |error| Failure::new("io", format!("cannot write {}: {error}", path.display()))
}
