//! Elements by role. The accessibility engine follows Chrome, so here is also where Playwright differs from it.

use tabscope_aria::{Dom, Kind, NodeId, Page, Toggle, collapse};
use tabscope_sdk::prelude::*;
use tabscope_view::{Snapshot, View};

use super::parse::{Role, Wanted};

pub fn view<'a>(snapshot: &'a Snapshot) -> Result<View<'a>> {
    View::of_markup(snapshot, |dom: &mut Dom| {
        // Playwright reads a text as it is written, whatever `text-transform` makes of it.
        for node in dom.nodes() {
            if dom.kind(node) == Kind::Text {
                dom.facts_mut(node).value = None;
            }
        }
    })
}

/// The role and the name of an element.
pub fn identify(element: &Element) -> Result<(String, String)> {
    let snapshot = Snapshot::take(element.frame().tab())?;
    let view = view(&snapshot)?;
    let known = view.node_of(element)?.map(|node| (role_of(&view.page, node).to_owned(), name_of(&view.page, node)));
    Ok(known.unwrap_or_default())
}

/// The `backendNodeId` and the name of each element of a frame that fits. A pattern is left for the page to test.
pub fn fitting(view: &View, frame: &str, wanted: &Role) -> Vec<(i64, String)> {
    let page = &view.page;
    let role = if wanted.role == "presentation" { "none" } else { &wanted.role };
    let nodes = page.dom().nodes().filter(|&node| {
        page.dom().kind(node) == Kind::Element
            && role_of(page, node) == role
            && view.frame(node).id == frame
            && (wanted.includes_hidden || !is_hidden(page, node))
            && wanted.states.iter().all(|(name, value)| state(page, node, name) == *value)
    });
    let named = nodes.map(|node| (view.origin(node).node, wanted.name.as_ref().map(|_| name_of(page, node))));
    let named = named.map(|(node, name)| (node, name.unwrap_or_default()));
    match &wanted.name {
        Some(Wanted::Part(part)) => {
            let part = plain(part).to_uppercase();
            named.filter(|(_, name)| name.to_uppercase().contains(&part)).collect()
        }
        Some(Wanted::Whole(whole)) => named.filter(|(_, name)| *name == plain(whole)).collect(),
        _ => named.collect(),
    }
}

fn role_of(page: &Page, node: NodeId) -> &'static str {
    let (dom, role) = (page.dom(), page.role(node));
    let is_named = || dom.has(node, "aria-label") || dom.has(node, "aria-labelledby");
    match dom.tag(node) {
        _ if dom.has(node, "role") => role,
        "a" if !dom.has(node, "href") => "",
        "address" | "hgroup" | "s" | "summary" => "",
        "datalist" => "listbox",
        "form" if !is_named() => "",
        "html" => "document",
        "img" if dom.has(node, "title") => "img",
        "li" if dom.parent(node).is_some_and(|list| page.role(list) != "none") => "listitem",
        "svg" => "img",
        "input" | "textarea" => role,
        _ if matches!(role, "generic" | "textbox") => "",
        _ => role,
    }
}

fn name_of(page: &Page, node: NodeId) -> String {
    plain(&page.name(node))
}

/// Without the characters that Playwright ignores, and those of icon fonts, which the engine does.
fn plain(text: &str) -> String {
    collapse(&text.replace(|letter| matches!(letter, '\u{200b}' | '\u{ad}' | '\u{e000}'..='\u{f8ff}'), ""))
}

/// Being inert hides nothing from Playwright.
fn is_hidden(page: &Page, node: NodeId) -> bool {
    let dom = page.dom();
    let mut lineage = [node].into_iter().chain(dom.ancestors(node)).take_while(|&it| dom.kind(it) != Kind::Document);
    !page.is_visible(node) || page.is_hidden(node) && lineage.any(|it| dom.is(it, "aria-hidden", "true"))
}

fn state(page: &Page, node: NodeId, name: &str) -> String {
    let states = page.states(node);
    let toggle = |toggle| if toggle == Toggle::Mixed { "mixed".to_owned() } else { (toggle == Toggle::On).to_string() };
    match name {
        "checked" => toggle(states.checked),
        "pressed" => toggle(states.pressed),
        "disabled" => states.disabled.to_string(),
        "selected" => states.selected.to_string(),
        "expanded" => states.expanded.map(|expanded| expanded.to_string()).unwrap_or_default(),
        _ => match states.level {
            Some(level) => level.to_string(),
            None => page.dom().attribute(node, "aria-level").unwrap_or_default().to_owned(),
        },
    }
}
