//! What several tools' arguments and replies share.

use serde::Deserialize;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::clip;
pub use tabscope_sdk::text::{counted, inline};

/// The room for a long list in a reply of 128 KiB, with a margin for its wrapping and for masks.
const LIST_BYTES: usize = 122 * 1024;
/// More items than can fit in that room.
pub const MOST_ITEMS: usize = 1600;

pub const PRODUCTION_NOTE: &str =
    "This is a production build: names may be minified, and it keeps no owners or timings.";

#[derive(Args)]
pub struct Component {
    /// A component's uid, such as r5.
    #[arg(positional)]
    pub uid: String,
}

/// A component, as the agent names it.
#[derive(Deserialize)]
pub struct Entry {
    pub uid: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
}

impl Entry {
    pub fn to_json(&self) -> Value {
        json!({ "uid": self.uid, "type": self.kind, "name": clip(&self.name, 200) })
    }
}

/// As many of the first items as fit in one reply.
pub fn fitting(items: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut bytes = 0;
    let fits = |item: &Value| {
        bytes += item.to_string().len() + 1;
        bytes <= LIST_BYTES
    };
    items.into_iter().take_while(fits).collect()
}

/// A JSON object as a reply, with any sentences joined in its `note`.
pub fn noted(mut object: Value, notes: impl IntoIterator<Item = String>) -> Reply {
    let notes: Vec<_> = notes.into_iter().collect();
    if !notes.is_empty() {
        object["note"] = notes.join(" ").into();
    }
    Reply::json(&object)
}

/// Milliseconds, without the noise below the page's clock resolution.
pub fn rounded(time: f64) -> f64 {
    (time * 1000.0).round() / 1000.0 + 0.0
}

/// Milliseconds to one decimal. Formatting a float would add 15 KB to the pack.
pub fn tenths(time: f64) -> String {
    let tenths = (time * 10.0).round() as u64;
    format!("{}.{}", tenths / 10, tenths % 10)
}
