//! The tree, searching it, and the way up.

use std::collections::BTreeSet;

use serde::Deserialize;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::clip;

use crate::agent::React;
use crate::shapes::{Component, Entry, MOST_ITEMS, PRODUCTION_NOTE, fitting, noted};

#[derive(Args)]
pub struct Tree {
    /// Levels below the start.
    #[arg(default = 20)]
    depth: u32,
    /// Start here, not at the roots.
    #[arg(rename = "rootUid")]
    root_uid: Option<String>,
    /// Nodes to skip.
    offset: Option<usize>,
}

/// List every React fiber, hosts included, as linked nodes in preorder. Large: prefer react_outline.
///
/// A reply holds up to 128 KB. A link to a node on a later page is null, and is given under `later`.
#[tool(read_only, max_reply_kib = 128)]
pub fn react_get_component_tree(tab: &Tab, args: Tree) -> Result<Reply> {
    let react = React::new(tab);
    let offset = args.offset.unwrap_or(0);
    let found = list(&react, "tree", json!({ "rootUid": args.root_uid, "depth": args.depth }), offset, MOST_ITEMS)?;
    let mut notes = found.notes(&react);
    if found.cut > 0 {
        notes.push(format!("{} of the nodes at depth {} have children that are not shown.", found.cut, args.depth));
    }
    let mut nodes = fitting(found.nodes);
    let end = offset + nodes.len();
    let mut reply = json!({ "nodes": null, "totalCount": found.count });
    if end < found.count {
        detach_later_links(&mut nodes);
        reply["nextOffset"] = end.into();
    }
    reply["nodes"] = nodes.into();
    let reply = noted(reply, notes);
    Ok(if end < found.count { reply.next(Next::again().with("offset", end)) } else { reply })
}

#[derive(Args)]
pub struct Find {
    /// Part of the name, in any case.
    #[arg(positional)]
    name: String,
    /// Search only from here down.
    #[arg(rename = "rootUid")]
    root_uid: Option<String>,
    /// From 1.
    #[arg(default = 1)]
    page: i64,
    /// Results per page.
    #[arg(rename = "pageSize", default = 10, min = 1)]
    page_size: usize,
}

/// Find React components by name, and get their uids.
#[tool(read_only, max_reply_kib = 128)]
pub fn react_find_components(tab: &Tab, args: Find) -> Result<Reply> {
    const LARGEST_PAGE: usize = 1000;
    let react = React::new(tab);
    let size = args.page_size.min(LARGEST_PAGE);
    let search = |page: usize| {
        list(&react, "search", json!({ "rootUid": args.root_uid, "name": args.name }), (page - 1) * size, size)
    };
    let wanted = args.page.clamp(1, 1_000_000) as usize;
    let mut found = search(wanted)?;
    let pages = found.count.div_ceil(size).max(1);
    if wanted > pages {
        found = search(pages)?;
    }
    let notes = found.notes(&react);
    let (page, count) = (wanted.min(pages), found.count);
    let mut reply = json!({ "page": page, "pageSize": size, "totalCount": count, "totalPages": pages });
    reply["results"] = found.nodes.into();
    Ok(noted(reply, notes))
}

/// List a React component's ancestors, nearest first, with hosts and the root.
#[tool(read_only, max_reply_kib = 128)]
pub fn react_get_parent_stack(tab: &Tab, Component { uid }: Component) -> Result<Reply> {
    let (_, parents): (_, Vec<Entry>) = React::new(tab).ask_holder(&uid, "parents", &json!(uid))?;
    Ok(Reply::json(&parents.iter().map(Entry::to_json).collect::<Value>()))
}

/// Uid, type, name, key, first child and next sibling.
type Node = (String, String, String, Option<String>, Option<String>, Option<String>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed<N> {
    nodes: Vec<N>,
    /// Of all nodes, within the range or not.
    count: usize,
    /// How many nodes have children below the depth limit.
    cut: usize,
    production: bool,
}

impl Listed<Value> {
    fn notes(&self, react: &React) -> Vec<String> {
        self.production.then(|| PRODUCTION_NOTE.to_owned()).into_iter().chain(react.left_out()).collect()
    }
}

/// One range out of the nodes that all frames list, one frame after another.
fn list(react: &React, question: &str, mut details: Value, skip: usize, take: usize) -> Result<Listed<Value>> {
    let mut all = None;
    for frame in react.tab.frames() {
        let (count, taken) = all.as_ref().map_or((0, 0), |all: &Listed<Value>| (all.count, all.nodes.len()));
        details["skip"] = skip.saturating_sub(count).into();
        details["take"] = (take - taken).into();
        let Some(part) = react.ask::<Listed<Node>>(&frame, question, &details)? else { continue };
        let all = all.get_or_insert(Listed { production: true, ..Listed::default() });
        all.count += part.count;
        all.cut += part.cut;
        all.production &= part.production;
        all.nodes.extend(part.nodes.into_iter().map(|node| node_json(node, &frame)));
    }
    all.ok_or_else(|| react.nothing_found(details["rootUid"].as_str()))
}

fn node_json((uid, kind, name, key, first_child, next_sibling): Node, frame: &Frame) -> Value {
    let starts_subframe = kind == "root" && frame.info().parent.is_some();
    let mut node = Entry { uid, kind, name }.to_json();
    node["key"] = key.map(|key| clip(&key, 200)).into();
    node["firstChild"] = first_child.into();
    node["nextSibling"] = next_sibling.into();
    if starts_subframe {
        node["frame"] = clip(&frame.info().url, 200).into();
    }
    node
}

/// Keeps a page's links within the page, so that a reader can follow each of them.
fn detach_later_links(nodes: &mut [Value]) {
    let present: BTreeSet<_> = nodes.iter().filter_map(|node| node["uid"].as_str().map(str::to_owned)).collect();
    for node in nodes {
        for link in ["firstChild", "nextSibling"] {
            if node[link].as_str().is_some_and(|uid| !present.contains(uid)) {
                node["later"][link] = node[link].take();
            }
        }
    }
}
