//! Reading the files that a call names, and writing new ones.

use std::io;

use serde_json::Value;

use crate::bindings::files as host;
use crate::error::to_json;
use crate::shapes::files::Place;
pub use crate::shapes::files::{FileInfo, FolderEntry};
use crate::shapes::manifest::PathRole;
use crate::{Arg, Error, Result};

/// An argument that names a file, a folder or an HTTPS URL to read. Needs `read_files`.
#[derive(Clone, Debug)]
pub struct InputPath(String);

/// An argument that names a file to create. Needs `write_files`.
#[derive(Clone, Debug)]
pub struct OutputPath(String);

macro_rules! path_argument {
    ($path:ty, $role:expr) => {
        impl Arg for $path {
            const PATH: Option<PathRole> = Some($role);

            fn schema() -> Value {
                String::schema()
            }

            fn read(value: Value) -> Option<Self> {
                String::read(value).map(Self)
            }
        }

        impl $path {
            /// The path as the caller wrote it.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }
    };
}

path_argument!(InputPath, PathRole::Input);
path_argument!(OutputPath, PathRole::Output);

impl InputPath {
    /// Opens it, after downloading it if it is a URL.
    pub fn open(&self) -> Result<Input> {
        Input::new(host::open(&self.0)?)
    }

    /// Starts a file of that name in the same folder.
    pub fn create_beside(&self, name: &str) -> Result<Output> {
        Output::at(&Place::Beside { input: self.0.clone(), name: name.to_owned() })
    }
}

impl OutputPath {
    /// Starts the file.
    pub fn create(&self) -> Result<Output> {
        Output::at(&Place::Named(self.0.clone()))
    }
}

/// An open file or folder. It can be used until the call ends.
#[derive(Debug)]
pub struct Input {
    handle: host::Input,
    info: FileInfo,
}

impl Input {
    fn new(handle: host::Input) -> Result<Self> {
        Ok(Self { info: serde_json::from_str(&handle.info())?, handle })
    }

    /// Its path, size and time of change, which together make a good cache key.
    pub fn info(&self) -> &FileInfo {
        &self.info
    }

    /// Reads a range. Fewer bytes than asked for means the end of the file.
    pub fn read_at(&self, offset: u64, length: u32) -> Result<Vec<u8>> {
        Ok(self.handle.read(offset, length)?)
    }

    /// A folder's files at every depth, sorted by path.
    pub fn entries(&self) -> Result<Vec<FolderEntry>> {
        Ok(serde_json::from_str(&self.handle.entries()?)?)
    }

    /// Opens something inside a folder, by relative path.
    pub fn child(&self, path: &str) -> Result<Input> {
        Input::new(self.handle.child(path)?)
    }
}

/// A new file, which appears whole on [`commit`](Self::commit) or not at all. Its bytes are written as
/// they are, so [mask](crate::secrets::mask) the texts that go into a report.
#[derive(Debug)]
pub struct Output(host::Output);

impl Output {
    /// Starts a file of that name in the user's output folder.
    pub fn in_output_folder(name: &str) -> Result<Self> {
        Self::at(&Place::OutputFolder(name.to_owned()))
    }

    fn at(place: &Place) -> Result<Self> {
        Ok(Self(host::create(&to_json(place))?))
    }

    /// Finishes the file and gives its path.
    pub fn commit(self) -> Result<String> {
        Ok(self.0.commit()?)
    }
}

impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(|failure| io::Error::other(Error::from(failure)))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
