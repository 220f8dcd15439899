use std::{fmt, io};

pub type Result<T> = std::result::Result<T, Error>;

/// Why a trace cannot be read. Each text continues a sentence that begins with the file's name.
#[derive(Debug)]
pub enum Error {
    /// The file is something else.
    NotATrace(String),
    /// It is past one of the [limits](crate::limits).
    TooLarge(String),
    Damaged(String),
    /// The source failed.
    Io(io::Error),
}

impl Error {
    pub(crate) fn over_bytes(what: &str, limit: u64) -> Self {
        Self::TooLarge(format!("has {what} of more than {} MiB, which is the limit", limit >> 20))
    }

    pub(crate) fn too_many_entries() -> Self {
        Self::TooLarge(format!("holds more than {} files, which is the limit", crate::limits::ENTRIES))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotATrace(text) | Self::TooLarge(text) | Self::Damaged(text) => out.write_str(text),
            Self::Io(error) => write!(out, "cannot be read: {error}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
        match error.kind() {
            InvalidData | InvalidInput | UnexpectedEof => Self::Damaged(format!("is damaged: {error}")),
            _ => Self::Io(error),
        }
    }
}

impl From<zip::result::ZipError> for Error {
    fn from(error: zip::result::ZipError) -> Self {
        match error {
            zip::result::ZipError::Io(error) => error.into(),
            error => Self::NotATrace(format!("is a zip that cannot be read ({error}); unpack it and pass the folder")),
        }
    }
}
