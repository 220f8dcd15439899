//! How a call fails, in the host and on the way to and from the broker.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::shapes::reply::Next;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Failure {
    pub kind: String,
    pub message: String,
    /// The host knows no tool, so its own failures leave this to the packs' remedies.
    pub next: Option<Box<Next>>,
}

impl Failure {
    pub fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), message: message.into(), next: None }
    }

    pub fn policy(message: impl Into<String>) -> Self {
        Self::new("policy", message)
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new("invalid-arguments", message)
    }

    pub fn next(mut self, next: Next) -> Self {
        self.next = Some(Box::new(next));
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::new("unexpected-data", error.to_string())
    }
}

impl From<std::io::Error> for Failure {
    fn from(error: std::io::Error) -> Self {
        Self::new("io", error.to_string())
    }
}
