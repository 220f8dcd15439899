//! How a tool fails.

use std::fmt;

use serde::Serialize;

use crate::Next;
use crate::bindings::Failure;

/// The result of a tool, and of everything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, which the caller sees as the lines `Error:`, `Kind:` and `Next:`.
#[derive(Clone, Debug)]
pub struct Error {
    /// A stable word for programs to match.
    pub kind: String,
    /// What happened.
    pub message: String,
    /// The call that helps.
    pub next: Option<Box<Next>>,
}

impl Error {
    /// A failure of any kind.
    pub fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), message: message.into(), next: None }
    }

    /// Something that the call names does not exist.
    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new("not-found", message)
    }

    /// The arguments make no sense. A command then exits with 2.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new("invalid-arguments", message)
    }

    /// Names the call that helps: a tool's name, or a [`Next`].
    pub fn next(mut self, next: impl Into<Next>) -> Self {
        self.next = Some(Box::new(next.into()));
        self
    }

    /// Whether it is of that kind.
    pub fn is(&self, kind: &str) -> bool {
        self.kind == kind
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::new("unexpected-data", error.to_string())
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        // The host's own failures come back whole from `Read` and `Write`.
        error.downcast().unwrap_or_else(|error| Self::new("io", error.to_string()))
    }
}

impl From<Failure> for Error {
    fn from(Failure { kind, message, next }: Failure) -> Self {
        Self { kind, message, next: next.and_then(|next| serde_json::from_str(&next).ok()) }
    }
}

impl From<Error> for Failure {
    fn from(Error { kind, message, next }: Error) -> Self {
        Self { kind, message, next: next.as_ref().map(to_json) }
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a value whose map keys are strings")
}
