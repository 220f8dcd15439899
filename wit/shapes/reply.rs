//! The parts of a reply.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A block of text. Pictures use their own media type, such as `image/png`.
pub const TEXT: &str = "text/plain";
/// A block of JSON that is shown as the reply's text, and stays valid through masking and cutting.
pub const JSON: &str = "application/json";
/// The reply's facts as JSON, for `--json` and for calling packs. A model is not shown this block.
pub const DATA: &str = "application/vnd.tabscope.data+json";
/// A [`Next`].
pub const NEXT: &str = "application/vnd.tabscope.next+json";

/// A call to make next. The host prints it as a command or as a tool call, whichever the caller uses.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Next {
    /// With no tool, this is the present call again, with `arguments` laid over its own.
    pub tool: Option<String>,
    /// A null removes that argument from the present call.
    pub arguments: Map<String, Value>,
    /// Words for the reader, printed after the call as a comment.
    pub note: Option<String>,
}

impl Next {
    /// A call to that tool.
    pub fn tool(name: &str) -> Self {
        Self { tool: Some(name.to_owned()), ..Self::default() }
    }

    /// The present call again.
    pub fn again() -> Self {
        Self::default()
    }

    /// Sets an argument.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.insert(name.to_owned(), value.into());
        self
    }

    /// Adds words for the reader.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.note = Some(note.into());
        self
    }
}

impl From<&str> for Next {
    fn from(tool: &str) -> Self {
        Self::tool(tool)
    }
}
