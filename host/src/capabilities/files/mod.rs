//! The files that a call names, and new files.

pub mod download;
mod input;
mod named;
mod output;

use std::path::{Component, Path, PathBuf};

use wasmtime::component::Resource;

pub use self::input::Input;
use self::named::Location;
pub use self::named::NamedFiles;
pub use self::output::Output;
use super::Guest;
use super::bindings::tabscope::pack::files;
use crate::failure::{Failure, Result};
use crate::folders;
use crate::shapes::files::Place;
use crate::shapes::manifest::Capability;

impl files::Host for Guest {
    async fn open(&mut self, path: String) -> Result<Resource<Input>> {
        let scope = self.scope()?;
        scope.grant.require(Capability::ReadFiles)?;
        let input = match scope.files.input(&path)? {
            Location::Local(path) => Input::open(&path)?,
            Location::Remote(url) => Input::open(&download::fetch(&url, &scope.call).await?)?.known_as(path),
        };
        self.inputs.add(input)
    }

    async fn create(&mut self, place: String) -> Result<Resource<Output>> {
        let scope = self.scope()?;
        scope.grant.require(Capability::WriteFiles)?;
        let (config, inputs) = (&scope.call.host.config, scope.call.files.local_inputs());
        let output = match serde_json::from_str(&place)? {
            Place::Named(value) => Output::at(scope.files.output(&value)?, &inputs)?,
            Place::Beside { input, name } => match scope.files.input(&input)? {
                Location::Local(path) => Output::at(&input::real_path(&path)?.with_file_name(plain(&name)?), &inputs)?,
                Location::Remote(_) => Output::numbered(config.output_folder(), plain(&name)?)?,
            },
            Place::OutputFolder(name) => Output::numbered(config.output_folder(), plain(&name)?)?,
        };
        self.outputs.add(output)
    }
}

impl files::HostInput for Guest {
    async fn info(&mut self, input: Resource<Input>) -> wasmtime::Result<String> {
        Ok(serde_json::to_string(&self.inputs.get(&input)?.info)?)
    }

    async fn read(&mut self, input: Resource<Input>, offset: u64, length: u32) -> Result<Vec<u8>> {
        self.inputs.get(&input)?.read(offset, length)
    }

    async fn entries(&mut self, input: Resource<Input>) -> Result<String> {
        Ok(serde_json::to_string(&self.inputs.get(&input)?.entries().await?)?)
    }

    async fn child(&mut self, input: Resource<Input>, path: String) -> Result<Resource<Input>> {
        let child = self.inputs.get(&input)?.child(&path)?;
        self.inputs.add(child)
    }

    async fn drop(&mut self, input: Resource<Input>) -> wasmtime::Result<()> {
        self.inputs.remove(&input).ok();
        Ok(())
    }
}

impl files::HostOutput for Guest {
    async fn write(&mut self, output: Resource<Output>, bytes: Vec<u8>) -> Result<()> {
        self.outputs.get_mut(&output)?.write(&bytes)
    }

    async fn commit(&mut self, output: Resource<Output>) -> Result<String> {
        Ok(self.outputs.remove(&output)?.commit()?.display().to_string())
    }

    async fn drop(&mut self, output: Resource<Output>) -> wasmtime::Result<()> {
        self.outputs.remove(&output).ok();
        Ok(())
    }
}

/// A name that a pack chose: it cannot leave its folder, or be a hidden file that other programs obey.
fn plain(name: &str) -> Result<&str> {
    let is_odd = name.is_empty()
        || name.starts_with('.')
        || name.contains(|each: char| each.is_control() || "/\\:".contains(each));
    if is_odd { Err(Failure::policy(format!("{name:?} is not a plain file name"))) } else { Ok(name) }
}

/// A file in the cache or the configuration folder would let a call run native code, or grant itself more.
fn refuse_own_folders(path: &Path) -> Result<()> {
    let real = resolved(path);
    if folders::cache()
        .into_iter()
        .chain(folders::configuration().as_deref())
        .any(|own| real.starts_with(resolved(own)))
    {
        return Err(Failure::policy(format!("{} is in tabscope's own cache or configuration", path.display())));
    }
    Ok(())
}

/// Where a path leads, even if its end is still to be created.
fn resolved(path: &Path) -> PathBuf {
    path.components().fold(PathBuf::new(), |so_far, part| match so_far.join(part).canonicalize() {
        Ok(real) => real,
        Err(_) if part == Component::ParentDir => so_far.parent().unwrap_or(&so_far).to_owned(),
        Err(_) => so_far.join(part),
    })
}

fn io_failure(verb: &str, path: &Path, error: std::io::Error) -> Failure {
    match error.kind() {
        std::io::ErrorKind::NotFound => Failure::new("file-not-found", format!("{} does not exist", path.display())),
        _ => Failure::new("io", format!("cannot {verb} {}: {error}", path.display())),
    }
}
