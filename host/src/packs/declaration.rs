//! A tool's declaration, read only as far as it is needed. A command uses one of a hundred, and reading them
//! all would take longer than many calls do.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer};

use crate::shapes::manifest::Tool;

/// Only [`super::index`] makes these. A manifest's JSON is read as one that has none.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    #[serde(skip)]
    pub head: Head,
    /// Its entry in `tools/list`.
    #[serde(skip)]
    pub listed: Cow<'static, str>,
    #[serde(skip)]
    json: Cow<'static, str>,
    #[serde(skip)]
    tool: OnceLock<Box<Tool>>,
}

/// The part of a [`Tool`] by which it is found.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Head {
    pub name: String,
    pub aliases: Vec<String>,
    pub listens: Option<String>,
}

impl Declaration {
    pub fn new(head: Head, listed: Cow<'static, str>, json: Cow<'static, str>) -> Self {
        Self { head, listed, json, tool: OnceLock::new() }
    }

    /// The whole manifest was read when the pack was first seen, so this reads too.
    pub fn tool(&self) -> &Tool {
        self.tool.get_or_init(|| serde_json::from_str(&self.json).unwrap_or_default())
    }
}

impl Serialize for Declaration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.tool().serialize(serializer)
    }
}
