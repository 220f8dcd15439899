//! Tabs, their frames, their elements, and scripts that run in them.
//!
//! A script is the text of one JavaScript function, best kept in a `.js` file and taken with
//! `include_str!`. Its arguments are a Rust tuple, such as `()` or `(name,)`. A promise is awaited.

mod element;
mod frame;
mod object;
pub mod outline;
pub mod preview;
mod sources;
mod tab;

pub use element::{Element, Locator};
pub use frame::Frame;
pub use object::Object;
use serde::de::DeserializeOwned;
use serde_json::Value;
pub use tab::Tab;

use crate::Result;
use crate::bindings::browser as host;
use crate::error::to_json;
pub use crate::shapes::browser::*;

/// Performs an operation on the browser as a whole.
pub fn perform<T: DeserializeOwned>(operation: &BrowserOperation) -> Result<T> {
    Ok(serde_json::from_str(&host::perform(&to_json(operation))?)?)
}

/// Lists the tabs, without touching any.
pub fn tabs() -> Result<Vec<TabSummary>> {
    perform(&BrowserOperation::Tabs)
}

impl Command {
    /// A command for the main frame.
    pub fn new(method: &str, params: Value) -> Self {
        Self { method: method.to_owned(), params, frame: None, world: None }
    }
}

/// The result of a command, as the browser sent it.
#[derive(Debug)]
pub struct Response(Result<String>);

impl Response {
    /// Reads it into a type, which may borrow from it.
    pub fn parse<'a, T: serde::Deserialize<'a>>(&'a self) -> Result<T> {
        Ok(serde_json::from_str(self.0.as_ref().map_err(Clone::clone)?)?)
    }

    /// Passes on its failure, if it has one.
    pub fn check(&self) -> Result<()> {
        self.0.as_ref().map(drop).map_err(Clone::clone)
    }
}
