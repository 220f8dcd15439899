//! What a snapshot does not tell, asked for only on the pages that have it.

use std::collections::HashMap;

use tabscope_aria::{Dom, NodeId};
use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;

use super::feed::Feed;

const FLAGS: [&str; 5] = ["checked", "disabled", "expanded", "pressed", "selected"];

/// A modal dialog looks like one that is merely open.
pub fn mark_modals(tab: &Tab, feed: &mut Feed) {
    for node in feed.dom.nodes() {
        if feed.dom.tag(node) == "dialog" && feed.dom.has(node, "open") {
            let origin = feed.origins[node.index()];
            let frame = tab.frame(&feed.frames[origin.frame].id);
            let dialog = frame.map(|frame| frame.resolve_node(origin.node, World::Isolated));
            let is_modal = dialog.map(|dialog| dialog?.call("function () { return this.matches(':modal') }", ()));
            feed.dom.facts_mut(node).modal = matches!(is_modal, Some(Ok(true)));
        }
    }
}

/// A custom element can take its role and states from `ElementInternals`, which only the browser's own tree shows.
pub fn add_internals(tab: &Tab, feed: &mut Feed) {
    let mut by_frame: HashMap<usize, HashMap<i64, NodeId>> = HashMap::new();
    for node in feed.dom.nodes().filter(|&node| may_have_internals(&feed.dom, node)) {
        let origin = feed.origins[node.index()];
        by_frame.entry(origin.frame).or_default().insert(origin.node, node);
    }
    for (frame, elements) in by_frame {
        let id = &feed.frames[frame].id;
        let tree =
            tab.frame(id).map(|frame| frame.send::<Value>("Accessibility.getFullAXTree", json!({ "frameId": id })));
        let Some(Ok(tree)) = tree else { continue };
        for found in tree["nodes"].as_array().into_iter().flatten().filter(|found| found["ignored"] == false) {
            let Some(&element) = found["backendDOMNodeId"].as_i64().and_then(|node| elements.get(&node)) else {
                continue;
            };
            let stated = [("role", "role"), ("aria-label", "name")];
            let stated = stated
                .map(|(name, key)| (name.to_owned(), found[key]["value"].as_str().unwrap_or_default().to_owned()));
            let flags = found["properties"].as_array().into_iter().flatten();
            let flags = flags.filter_map(|flag| {
                let name = FLAGS.iter().find(|name| flag["name"] == **name)?;
                Some((format!("aria-{name}"), flag["value"]["value"].to_string().replace('"', "")))
            });
            feed.dom.add_attributes(element, stated.into_iter().chain(flags));
        }
    }
}

/// Whether it is a custom element with a shadow tree, which takes the focus and states no role.
fn may_have_internals(dom: &Dom, node: NodeId) -> bool {
    dom.has(node, "tabindex")
        && dom.tag(node).contains('-')
        && !dom.has(node, "role")
        && dom.children(node).any(|child| dom.facts(child).scope != dom.facts(node).scope)
}
