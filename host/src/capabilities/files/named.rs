//! Which paths a call has named.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};

use serde_json::Value;
use url::Url;

use crate::dispatch::Arguments;
use crate::failure::{Failure, Result};
use crate::folders;
use crate::shapes::manifest::{PathRole, Tool};

pub enum Location {
    Local(PathBuf),
    Remote(Url),
}

/// The values of a call's path arguments. A schema's default is never among them: the pack wrote that.
#[derive(Default)]
pub struct NamedFiles {
    inputs: BTreeSet<String>,
    pub outputs: BTreeMap<String, PathBuf>,
}

impl NamedFiles {
    pub fn of(tool: &Tool, arguments: &Arguments) -> Self {
        let mut named = Self::default();
        for (name, role) in &tool.paths {
            let values = match arguments.get(name) {
                Some(Value::Array(values)) => values.iter().collect(),
                value => Vec::from_iter(value),
            };
            for value in values.into_iter().filter_map(Value::as_str) {
                if *role == PathRole::Input {
                    named.inputs.insert(value.to_owned());
                } else if let Ok(Location::Local(path)) = locate(value) {
                    named.outputs.insert(value.to_owned(), path);
                }
            }
        }
        named
    }

    /// A pack chooses a nested call's arguments, so they count only where the user's own call named the same.
    pub fn within(mut self, outermost: &Self) -> Self {
        self.inputs.retain(|value| outermost.inputs.contains(value));
        self.outputs.retain(|value, _| outermost.outputs.contains_key(value));
        self
    }

    /// An output may be a folder for a page's download, whose name and content the page chooses.
    pub fn check_outputs(&self) -> Result<()> {
        self.outputs.values().try_for_each(|path| super::refuse_own_folders(path))
    }

    pub(super) fn input(&self, value: &str) -> Result<Location> {
        if !self.inputs.contains(value) {
            return Err(Failure::policy(format!("{value} is not an input that the outermost call names")));
        }
        locate(value)
    }

    pub(super) fn output(&self, value: &str) -> Result<&Path> {
        if let Location::Remote(url) = locate(value)? {
            return Err(Failure::invalid(format!("{url} cannot be written to: give a path")));
        }
        let unnamed = || Failure::policy(format!("{value} is not an output that the outermost call names"));
        self.outputs.get(value).map(PathBuf::as_path).ok_or_else(unnamed)
    }

    pub(super) fn local_inputs(&self) -> Vec<PathBuf> {
        let real = |value: &String| match locate(value) {
            Ok(Location::Local(path)) => path.canonicalize().ok(),
            _ => None,
        };
        self.inputs.iter().filter_map(real).collect()
    }
}

fn locate(value: &str) -> Result<Location> {
    let invalid = |problem: &str| Failure::invalid(format!("{value:?} {problem}"));
    match Url::parse(value) {
        Ok(url) if url.scheme() == "https" => Ok(Location::Remote(url)),
        Ok(url) if url.scheme() == "file" => {
            url.to_file_path().map(Location::Local).map_err(|()| invalid("is not a file on this machine"))
        }
        Ok(url) if url.has_host() => Err(invalid("cannot be fetched: only https URLs are")),
        _ => {
            path::absolute(folders::expand_home(value.as_ref())).map(Location::Local).map_err(|_| invalid("is no path"))
        }
    }
}
