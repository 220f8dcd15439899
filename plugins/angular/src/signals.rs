//! The signals that a component's template and effects read, and those that they read in turn.

use serde::Deserialize;
use tabscope_sdk::browser::preview::Preview;
use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets;
use tabscope_sdk::text::{counted, inline, listed};

use crate::page::{OnElement, host_of, with_kit};

const VALUE_BYTES: usize = 120;
const MOST_PRODUCERS: usize = 20;

#[derive(Deserialize)]
struct Graph {
    component: String,
    /// The first nodes, consumers before their producers.
    nodes: Vec<Node>,
    size: usize,
}

#[derive(Deserialize)]
struct Node {
    kind: String,
    name: Option<String>,
    value: Option<Preview>,
    /// Indexes of the nodes that it read when it last ran.
    reads: Vec<usize>,
}

/// Show an Angular component's signal graph: what its template, effects and computed signals read, with values.
///
/// Values are the last computed ones, and nothing is run to get them. A signal that nothing here reads is
/// not in the graph; angular_component shows it. Angular does not tell whose an afterRenderEffect is, so one
/// may belong to another component in the same template.
#[tool(read_only, unsafe_full)]
pub fn angular_signals(tab: &Tab, args: OnElement) -> Result<Reply> {
    let host = host_of(&tab.find(&args.element)?)?;
    let graph: Option<Graph> = host.call(&with_kit(include_str!("page/signals.js")), ())?;
    let Graph { component, nodes, size } =
        graph.ok_or_else(|| Error::new("unsupported", "the signal graph needs Angular 19 or later"))?;
    if nodes.iter().all(|node| node.kind == "template") {
        return Ok(Reply::text(format!("{} has no effect, and its template reads no signal.", inline(&component))));
    }
    let name_of = |index: usize| match nodes.get(index).and_then(|node| node.name.as_ref()) {
        Some(name) => inline(name),
        None => format!("#{index}"),
    };
    let mut lines = vec![format!("Signal graph of {}: {}", inline(&component), counted(size, "node"))];
    let mut data = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        let (name, reads) = (name_of(index), node.reads.iter().map(|&read| name_of(read)).collect::<Vec<_>>());
        // As JSON under its name, which is what tells the masker that a value is secret.
        let value = node.value.as_ref().map(|value| json!({ &name: value.fit(VALUE_BYTES, 0) }));
        let subject = value.as_ref().map_or_else(|| name.clone(), |value| secrets::mask(&value.to_string()));
        let producers =
            if reads.is_empty() { String::new() } else { format!(" reads {}", listed(&reads, MOST_PRODUCERS)) };
        lines.push(format!("{} {subject}{producers}", inline(&node.kind)));
        data.push(json!({ "kind": node.kind, "label": name, "holds": value, "reads": node.reads }));
    }
    lines.extend((size > nodes.len()).then(|| format!("{} more are not shown.", size - nodes.len())));
    Ok(Reply::text(lines.join("\n")).with_data(&json!({ "component": component, "nodes": data })))
}
