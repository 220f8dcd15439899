//! A tool's declaration, read only as far as it is needed. A command uses one of a hundred, and reading them
//! all would take longer than many calls do.

use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::shapes::manifest::Tool;

#[derive(Default)]
pub struct Declaration {
    pub head: Head,
    pub json: Box<RawValue>,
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
    /// The whole manifest was read when the pack was first seen, so this reads too.
    pub fn tool(&self) -> &Tool {
        self.tool.get_or_init(|| serde_json::from_str(self.json.get()).unwrap_or_default())
    }
}

impl<'de> Deserialize<'de> for Declaration {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let head = serde_json::from_str(json.get()).map_err(serde::de::Error::custom)?;
        Ok(Self { head, json, tool: OnceLock::new() })
    }
}

impl Serialize for Declaration {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}
