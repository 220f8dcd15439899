//! Files that a pack reads and writes.

use serde::{Deserialize, Serialize};

/// An opened file or folder.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct FileInfo {
    /// The absolute path, or the URL that it was downloaded from.
    pub path: String,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Its length in bytes.
    pub size: u64,
    /// When it last changed, in Unix nanoseconds.
    pub modified_ns: u64,
}

/// A file somewhere below a folder.
#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub struct FolderEntry {
    /// Relative to the folder, with `/` between its parts.
    pub path: String,
    /// Its length in bytes.
    pub size: u64,
    /// When it last changed, in Unix nanoseconds.
    pub modified_ns: u64,
}

/// Where a new file goes.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// At the value of an output argument of this call.
    Named(String),
    /// In the folder of an input. For a URL, that is the output folder.
    Beside {
        /// The value of an input argument of this call.
        input: String,
        /// A plain file name.
        name: String,
    },
    /// In the output folder, under this plain file name, numbered if it is taken.
    OutputFolder(String),
}
