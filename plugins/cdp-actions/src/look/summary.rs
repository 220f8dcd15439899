//! `summary`: the page in about a hundred tokens.

use tabscope_aria::{Dom, Node, Tree};
use tabscope_sdk::prelude::*;
use tabscope_view::{Snapshot, View};

use super::console::messages;
use super::fence::Fenced;
use super::{clip_to, counted, headline, quoted};

/// Sum up the page in about 100 tokens.
#[tool(read_only, unsafe_full, follow_url)]
pub fn summary(tab: &Tab) -> Result<Reply> {
    let snapshot = Snapshot::take(tab)?;
    let view = View::new(&snapshot, false)?;
    let tree = Tree::of(&view.page, Dom::ROOT);
    let mut sites: Vec<(Option<&str>, Vec<&Node>)> = vec![(None, Vec::new())];
    for node in &tree.nodes {
        let origin = node.source.and_then(|source| Fenced::origin(view.frame(source)));
        match sites.iter_mut().find(|(site, _)| *site == origin) {
            Some((_, nodes)) => nodes.push(node),
            None => sites.push((origin, vec![node])),
        }
    }

    let mut text = Fenced::new(tab);
    text.push(None, &headline(tab, &view.title));
    messages::count_line(tab)?.iter().for_each(|line| text.push(None, line));
    for (origin, nodes) in &sites {
        sum_up(nodes).iter().for_each(|line| text.push(*origin, line));
    }
    let closed = tree.nodes.iter().filter_map(|node| view.closed_frames.get(&node.source?));
    closed.take(3).for_each(|why| text.push(None, &format!("Frame: {why}")));
    Ok(Reply::text(text.finish()))
}

fn sum_up(nodes: &[&Node]) -> Vec<String> {
    let with_role = |roles: &'static [&str]| nodes.iter().filter(move |node| roles.contains(&&*node.role));
    let dialogs = with_role(&["alertdialog", "dialog"]).map(|node| node.title(&|name| clip_to(name, 60)));
    let alerts = with_role(&["alert"]).map(|node| quoted(&node.name, 80));
    let headings = with_role(&["heading"]).map(|node| quoted(&node.name, 40));
    let opening = with_role(&["text"]).find(|node| node.name.len() > 40).or_else(|| with_role(&["text"]).next());

    let mut controls: Vec<(&str, Vec<&str>)> = Vec::new();
    for node in nodes.iter().filter(|node| node.control) {
        match controls.iter_mut().find(|(role, _)| *role == node.role) {
            Some((_, names)) => names.push(&node.name),
            None => controls.push((&node.role, vec![&node.name])),
        }
    }
    let controls = controls.iter().map(|(role, names)| match names[..] {
        [only] => format!("{role} {}", quoted(only, 30)),
        _ => counted(names.len(), role),
    });
    let lines = [
        listed("Open", dialogs, 2),
        listed("Alerts", alerts, 2),
        listed("Headings", headings, 4),
        listed("Text", opening.map(|node| quoted(&node.name, 100)).into_iter(), 1),
        listed("Controls", controls, 8),
    ];
    lines.into_iter().flatten().collect()
}

fn listed(what: &str, mut items: impl Iterator<Item = String>, limit: usize) -> Option<String> {
    let shown = items.by_ref().take(limit).collect::<Vec<_>>().join(", ");
    let rest = match items.count() {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    (!shown.is_empty()).then(|| format!("{what}: {shown}{rest}"))
}
