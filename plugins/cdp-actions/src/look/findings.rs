//! Scripts that find things out about elements, and the naming of those elements.

use serde::{Deserialize, Serialize};
use tabscope_aria::collapse;
use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;

use super::{clip_to, quoted};

#[derive(Deserialize)]
pub struct Finding {
    /// All that the script said, but for the element.
    pub facts: Value,
    selector: Option<String>,
    #[serde(default)]
    text: String,
}

impl Finding {
    /// Such as `p.lead "The colony huddles…"`.
    pub fn element(&self) -> Option<String> {
        let (selector, text) = (clip_to(self.selector.as_ref()?, 160), collapse(&self.text));
        Some(if text.is_empty() { selector } else { format!("{selector} {}", quoted(&text, 50)) })
    }
}

/// Runs a script that returns a list of objects, any of which may have an `element`.
pub fn gather(tab: &Tab, script: &str, arguments: impl Serialize) -> Result<Vec<Finding>> {
    match tab.main_frame().global(World::Isolated).call_for_object(script, arguments)? {
        Some(found) => found.call(include_str!("findings.js"), ()),
        None => Ok(Vec::new()),
    }
}
