//! The agent's source, as build.rs has joined it.

use tabscope_sdk::browser::preview;

const MODULES: &str = include_str!(concat!(env!("OUT_DIR"), "/agent.js"));

/// The name under which a document keeps its agent. A page that outlives an upgrade gets a new agent.
pub const KEY: &str = concat!("tabscope.react.", env!("CARGO_PKG_VERSION"), ".", env!("AGENT_FINGERPRINT"));

/// A function that takes the arguments of `installAgent` in page/agent.js, and gives the agent.
pub fn installer() -> String {
    format!("function (key, number) {{ 'use strict';\n{}{MODULES}return installAgent(key, number) }}", preview::SCRIPT)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// Joined, the modules share one scope, where a second function of a name would silently replace the first.
    #[test]
    fn no_two_functions_share_a_name() {
        let mut names = BTreeSet::new();
        for declared in super::MODULES.lines().filter_map(|line| line.strip_prefix("function ")) {
            assert!(names.insert(declared.split('(').next()), "declared twice: {declared}");
        }
        assert!(names.contains(&Some("installAgent")));
    }
}
