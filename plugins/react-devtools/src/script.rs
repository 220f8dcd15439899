//! The agent's source. It is written as ES modules, so that the linters can check it, and sent as one function.

use tabscope_sdk::browser::preview;

/// One file's constants may use those of the files before it.
const MODULES: &str = concat!(
    include_str!("page/fibers.js"),
    include_str!("page/uids.js"),
    include_str!("page/roots.js"),
    include_str!("page/tree.js"),
    include_str!("page/owners.js"),
    include_str!("page/authorship.js"),
    include_str!("page/outline.js"),
    include_str!("page/slots.js"),
    include_str!("page/dispatcher.js"),
    include_str!("page/hooks.js"),
    include_str!("page/inspect.js"),
    include_str!("page/equality.js"),
    include_str!("page/renders.js"),
    include_str!("page/reasons.js"),
    include_str!("page/digest.js"),
    include_str!("page/watch.js"),
    include_str!("page/recorder.js"),
    include_str!("page/agent.js"),
);

const FINGERPRINT: u32 = fingerprint(MODULES.as_bytes()) ^ fingerprint(preview::SCRIPT.as_bytes());

/// The name under which a document keeps its agent. A page that outlives an upgrade gets a new agent.
pub fn key() -> String {
    format!("tabscope.react.{FINGERPRINT:x}")
}

/// A function that takes the arguments of `installAgent` in page/agent.js, and gives the agent.
pub fn installer() -> String {
    let lines = MODULES.lines().filter(|line| !line.starts_with("import "));
    let body: Vec<_> = lines.map(|line| line.strip_prefix("export ").unwrap_or(line)).collect();
    format!(
        "function (key, number) {{ 'use strict';\n{}\n{}\nreturn installAgent(key, number) }}",
        preview::SCRIPT,
        body.join("\n")
    )
}

/// FNV-1a.
const fn fingerprint(mut bytes: &[u8]) -> u32 {
    let mut hash = 0x811c_9dc5_u32;
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        bytes = rest;
    }
    hash
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// Joined, the modules share one scope, where a second function of a name would silently replace the first.
    #[test]
    fn the_modules_can_share_a_scope() {
        let mut names = BTreeSet::new();
        for line in super::installer().lines() {
            assert!(!line.contains(" from './") || line.contains("@import"), "an import spans lines: {line}");
            let Some(declared) = line.strip_prefix("function ") else { continue };
            assert!(names.insert(declared.split('(').next().map(str::to_owned)), "declared twice: {line}");
        }
        assert!(names.contains(&Some("installAgent".to_owned())));
    }
}
