//! `tabscope pack check`: mistakes in a pack that loads, which its users would meet.

use super::new::{is_pack_name, prefix};
use crate::shapes::manifest::{Capability, Manifest, PathRole, Tool};

/// Every request to a model pays for each description.
const MAX_DESCRIPTION_BYTES: usize = 400;

pub fn problems(manifest: &Manifest) -> Vec<String> {
    use Capability::*;

    let asks = |capability| manifest.needs.contains(&capability);
    let uses_tabs = [PageInteract, PageScript, State].into_iter().any(asks);
    let own = [
        (!is_pack_name(&manifest.name), "its name must be lower-case words joined by hyphens"),
        (manifest.description.is_empty(), "it has no description"),
        (manifest.version.is_empty(), "it has no version"),
        (manifest.tools.is_empty(), "it has no tools"),
        (uses_tabs && !asks(PageObserve), "it cannot attach to a tab without asking for page_observe"),
    ];
    let own = own.into_iter().filter(|(applies, _)| *applies).map(|(_, problem)| format!("the pack: {problem}"));
    own.chain(manifest.tools.iter().flat_map(|tool| tool_problems(manifest, tool))).collect()
}

fn tool_problems(manifest: &Manifest, tool: &Tool) -> Vec<String> {
    let mut problems = Vec::new();
    let prefix = format!("{}_", prefix(&manifest.name));
    if !tool.name.starts_with(&prefix) {
        problems.push(format!("its name should start with `{prefix}`"));
    }
    if !(1..=MAX_DESCRIPTION_BYTES).contains(&tool.description.len()) {
        problems.push(format!("it needs a description of at most {MAX_DESCRIPTION_BYTES} bytes"));
    }
    for (name, schema) in tool.schema["properties"].as_object().into_iter().flatten() {
        if schema["description"].as_str().is_none_or(str::is_empty) {
            problems.push(format!("`{name}` has no description"));
        }
    }
    for (name, role) in &tool.paths {
        let (enough, wanted): (&[_], _) = match role {
            PathRole::Input => (&[Capability::ReadFiles], "read_files"),
            PathRole::Output => (&[Capability::WriteFiles, Capability::BrowserControl], "write_files"),
        };
        if !enough.iter().any(|capability| manifest.needs.contains(capability)) {
            problems.push(format!("`{name}` is a path, but the pack does not ask for {wanted}"));
        }
    }
    problems.into_iter().map(|problem| format!("{}: {problem}", tool.name)).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn names_each_mistake() {
        let schema = json!({ "properties": { "file": {} } });
        let tool = json!({ "name": "width", "schema": schema, "paths": { "file": "input" } });
        let manifest = json!({ "name": "my-ruler", "version": "1", "needs": ["page_script"], "tools": [tool] });
        assert_eq!(
            super::problems(&serde_json::from_value(manifest).unwrap()),
            [
                "the pack: it has no description",
                "the pack: it cannot attach to a tab without asking for page_observe",
                "width: its name should start with `my_ruler_`",
                "width: it needs a description of at most 400 bytes",
                "width: `file` has no description",
                "width: `file` is a path, but the pack does not ask for read_files",
            ]
        );
    }
}
