//! Asking the main frame for its tools, in one round trip.

use serde::Deserialize;
use tabscope_sdk::browser::Command;
use tabscope_sdk::prelude::*;

#[derive(Deserialize)]
pub struct Offer {
    pub groups: Vec<Group>,
    /// The groups that broke the protocol's rules.
    pub dropped: Vec<Dropped>,
    pub webmcp: Vec<Tool>,
}

#[derive(Deserialize)]
pub struct Group {
    pub name: String,
    pub description: String,
    pub tools: Vec<Tool>,
}

#[derive(Deserialize)]
pub struct Dropped {
    pub name: String,
    pub fault: String,
}

#[derive(Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// JSON text, or empty if the schema is not JSON.
    pub schema: String,
}

impl Offer {
    /// If the last discovery found the `wanted` tool, that discovery stands.
    pub fn of(tab: &Tab, wanted: Option<&str>, patience_ms: Option<u64>) -> Result<Self> {
        // Only the console's API tells whether anyone listens, and a page that does not is left alone.
        let expression =
            format!("({})(() => getEventListeners(window), {})", include_str!("discover.js"), json!(wanted));
        let params = json!({ "expression": expression, "includeCommandLineAPI": true, "awaitPromise": true, "returnByValue": true });
        tab.send_all(vec![Command::new("Runtime.evaluate", params)], patience_ms)?[0].returned()
    }

    /// Each tool with its group, which a WebMCP tool lacks. The first tool of a name hides the others.
    pub fn tools(&self) -> Vec<(Option<&Group>, &Tool)> {
        let grouped = self.groups.iter().flat_map(|group| group.tools.iter().map(move |tool| (Some(group), tool)));
        let mut names = std::collections::BTreeSet::new();
        grouped
            .chain(self.webmcp.iter().map(|tool| (None, tool)))
            .filter(|(_, tool)| names.insert(&tool.name))
            .collect()
    }
}
