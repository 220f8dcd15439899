//! The outline that Playwright itself records when ARIA snapshots are on.

use serde_json::Value;
use tabscope_aria::{Node, Toggle, Tree, collapse};

pub(super) fn read(json: &str) -> Option<Tree> {
    let mut tree = Tree::default();
    add(&mut tree, &serde_json::from_str(&crate::json::mend_surrogates(json)).ok()?, 0);
    Some(tree)
}

fn add(tree: &mut Tree, value: &Value, depth: usize) {
    match value {
        Value::Array(children) => children.iter().for_each(|child| add(tree, child, depth)),
        Value::String(text) => tree.nodes.push(Node::new(depth, "text", text)),
        Value::Object(_) => {
            let field = |name: &str| value[name].as_str().unwrap_or_default();
            if matches!(field("role"), "generic" | "paragraph" | "rowgroup") && field("name").is_empty() {
                add(tree, &value["text"], depth);
                return add(tree, &value["children"], depth);
            }
            let mut node = Node::new(depth, field("role").to_owned(), field("name"));
            let text = if node.name.is_empty() && !node.control { &mut node.name } else { &mut node.value };
            *text = collapse(field("text"));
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
