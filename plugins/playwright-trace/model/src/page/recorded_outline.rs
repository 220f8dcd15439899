//! Outlines that Playwright itself records.

use serde_json::Value;
use tabscope_aria::{Node, Toggle, Tree, collapse};

use crate::json;

const WRAPPERS: &[&str] = &["generic", "paragraph", "rowgroup"];

/// Reads a snapshot's JSON, or the YAML in the Markdown that the runner attaches to a failed test.
pub(super) fn read(text: &str) -> Option<Tree> {
    if let Some(yaml) = yaml_block(text) {
        return Some(Tree { nodes: yaml.lines().filter_map(yaml_node).collect() });
    }
    let mut tree = Tree::default();
    add(&mut tree, &serde_json::from_str(&json::mend_surrogates(text)).ok()?, 0);
    Some(tree)
}

pub(crate) fn yaml_block(markdown: &str) -> Option<&str> {
    markdown.split_once("\n```yaml\n")?.1.split("\n```").next()
}

/// A line such as `  - textbox "City" [ref=e7]: Kobe`. Properties and bare wrappers give no node.
fn yaml_node(line: &str) -> Option<Node> {
    let (indent, entry) = line.split_once("- ")?;
    let entry = entry.trim_start_matches('\'');
    let (role, rest) = entry.split_at(entry.find([' ', ':']).unwrap_or(entry.len()));
    let rest = rest.trim_start();
    let name_end = if rest.starts_with('"') { json::string_end(rest.as_bytes(), 0)? } else { 0 };
    let name = if name_end > 0 { json::unquote(&rest[..name_end]) } else { "".into() };
    let (flags, text) = rest[name_end..].split_once(':').unwrap_or((&rest[name_end..], ""));
    let mut node = described(indent.len() / 2, role, &name, text.trim().trim_matches('"'));
    node.states.checked = if flags.contains("[checked]") { Toggle::On } else { Toggle::Off };
    [node.states.disabled, node.states.selected] = ["[disabled]", "[selected]"].map(|flag| flags.contains(flag));
    let is_bare = node.role == "text" && node.name.is_empty();
    (!role.starts_with('/') && !is_bare).then_some(node)
}

/// Playwright's `text` is a control's value, and the name of anything that has none.
fn described(depth: usize, role: &str, name: &str, text: &str) -> Node {
    let role = if WRAPPERS.contains(&role) { "text" } else { role };
    let mut node = Node::new(depth, role.to_owned(), name);
    *(if node.name.is_empty() && !node.control { &mut node.name } else { &mut node.value }) = collapse(text);
    node
}

fn add(tree: &mut Tree, value: &Value, depth: usize) {
    match value {
        Value::Array(children) => children.iter().for_each(|child| add(tree, child, depth)),
        Value::String(text) => tree.nodes.push(Node::new(depth, "text", text)),
        Value::Object(_) => {
            let field = |name: &str| value[name].as_str().unwrap_or_default();
            if WRAPPERS.contains(&field("role")) && field("name").is_empty() {
                add(tree, &value["text"], depth);
                return add(tree, &value["children"], depth);
            }
            let mut node = described(depth, field("role"), field("name"), field("text"));
            let toggle = |name: &str| Toggle::from_aria(value[name].to_string().trim_matches('"'));
            let states = &mut node.states;
            (states.checked, states.pressed) = (toggle("checked"), toggle("pressed"));
            states.level = value["level"].as_u64().map(|level| level as u32);
            states.expanded = value["expanded"].as_bool();
            [states.disabled, states.selected, states.required, states.invalid] =
                ["disabled", "selected", "required", "invalid"].map(|name| value[name] == true);
            tree.nodes.push(node);
            add(tree, &value["children"], depth + 1);
        }
        _ => {}
    }
}
