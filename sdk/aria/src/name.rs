//! Accessible names, by the W3C's algorithm as Chrome applies it.

use crate::role::{is_control, is_named_by_content, keeps_its_content};
use crate::{Display, Kind, NodeId, Page, collapse};

/// These bounds keep a page's names linear in its size. A name ends between nodes, never inside a text.
const MAX_NODES: usize = 400;
const MAX_DEPTH: usize = 64;
const MAX_BYTES: usize = 4096;

/// How a node came to be asked for its text.
#[derive(Clone, Copy, Default)]
struct Route {
    depth: usize,
    /// Through `aria-labelledby`, which is followed only once.
    referenced: bool,
    /// From a hidden label, all of which counts.
    hidden: bool,
}

struct Naming<'p, 'a> {
    page: &'p Page<'a>,
    subject: NodeId,
    visited: Vec<NodeId>,
}

impl Page<'_> {
    /// A node's accessible name, with its white space collapsed. A hidden node's is that of all its content.
    pub fn name(&self, node: NodeId) -> String {
        let route = Route { hidden: self.is_hidden(node), ..Route::default() };
        collapse(&Naming { page: self, subject: node, visited: Vec::new() }.text(node, route).0)
    }

    /// What a field shows while it is empty.
    pub fn placeholder(&self, node: NodeId) -> Option<String> {
        ["placeholder", "aria-placeholder"]
            .into_iter()
            .find_map(|name| filled(collapse(self.dom().attribute(node, name)?)))
    }
}

fn filled(text: String) -> Option<String> {
    (!text.trim().is_empty()).then_some(text)
}

impl Naming<'_, '_> {
    /// A node's share of the name, and whether that stands apart from the text around it.
    fn text(&mut self, node: NodeId, route: Route) -> (String, bool) {
        let (page, dom) = (self.page, self.page.dom());
        let hidden = route.depth > 0 && !route.hidden && page.is_hidden(node);
        if dom.kind(node) == Kind::Text {
            return (if hidden { "" } else { dom.shown(node) }.to_owned(), false);
        }
        if route.depth > MAX_DEPTH || matches!(dom.tag(node), "script" | "style" | "noscript" | "template") {
            return Default::default();
        }
        if hidden {
            // Below `visibility: hidden`, something may be visible again. Chrome reads the bare text in such a slot.
            let is_slot = dom.tag(node) == "slot"
                && !page.is_visible(node)
                && dom.parent(node).is_some_and(|up| !page.is_hidden(up));
            let route =
                Route { hidden: is_slot && dom.children(node).all(|child| dom.kind(child) == Kind::Text), ..route };
            return (if page.is_rendered(node) { self.content(node, route) } else { String::new() }, false);
        }
        let role = page.role(node);
        if let Some(given) = self.given(node, role, route) {
            return (given, true);
        }
        let takes_content = match route.depth {
            0 => is_named_by_content(role),
            _ if route.referenced || dom.tag(node) == "details" => true,
            _ => !keeps_its_content(role) && !matches!(dom.tag(node), "footer" | "header"),
        };
        let content = if takes_content { self.content(node, route) } else { String::new() };
        if !content.trim().is_empty() {
            return (content, is_control(role));
        }
        let titled = route.depth == 0 || route.referenced || !matches!(role, "generic" | "none");
        let title = self.attribute(node, "title").filter(|_| titled);
        // A label keeps the placeholder out of the name even when it says nothing.
        match title.or_else(|| page.placeholder(node).filter(|_| is_control(role) && page.labels(node).is_empty())) {
            Some(last_resort) => (last_resort, true),
            None => (content, dom.tag(node) == "br"),
        }
    }

    /// The text that takes the place of a node's content.
    fn given(&mut self, node: NodeId, role: &str, route: Route) -> Option<String> {
        let page = self.page;
        if route.depth > 0 && node != self.subject {
            if page.is_password(node) {
                return Some(String::new());
            }
            if let Some(value) = page.value(node).and_then(filled) {
                return Some(value);
            }
        }
        if !route.referenced {
            let targets: Vec<_> = page.referenced(node, "aria-labelledby").take(MAX_NODES).collect();
            if let Some(text) = self.joined(&targets, Route { referenced: true, ..route }) {
                return Some(text);
            }
        }
        self.attribute(node, "aria-label").or_else(|| if role == "none" { None } else { self.native(node, route) })
    }

    fn native(&mut self, node: NodeId, route: Route) -> Option<String> {
        let (page, dom) = (self.page, self.page.dom());
        let labels = page.labels(node).iter().copied().take(MAX_NODES);
        let labels: Vec<_> = labels
            .filter(|&label| (route.hidden || !page.is_hidden(label)) && !self.visited.contains(&label))
            .collect();
        if let Some(text) = self.joined(&labels, route) {
            return Some(text);
        }
        let value_or = |default: &str| Some(dom.attribute(node, "value").unwrap_or(default).to_owned());
        match (dom.tag(node), page.input_type(node)) {
            (_, "button") => self.attribute(node, "value"),
            (_, "submit") => value_or("Submit"),
            (_, "reset") => value_or("Reset"),
            (_, "file") => self.attribute(node, "title").or_else(|| Some("Choose File".to_owned())),
            (_, "image") => {
                let given = ["alt", "value", "title"].into_iter().find_map(|name| self.attribute(node, name));
                given.or_else(|| Some("Submit".to_owned()))
            }
            ("area" | "img", _) => self.attribute(node, "alt"),
            ("optgroup" | "option", _) => self.attribute(node, "label"),
            ("fieldset", _) => self.joined(dom.child_tagged(node, "legend").as_slice(), route),
            ("table", _) => self.joined(dom.child_tagged(node, "caption").as_slice(), route),
            ("a" | "g" | "svg", _) => dom.child_tagged(node, "title").and_then(|title| filled(page.raw_text(title))),
            _ => None,
        }
    }

    fn joined(&mut self, sources: &[NodeId], route: Route) -> Option<String> {
        let mut text = String::new();
        for &source in sources {
            if self.is_spent(&text) {
                break;
            }
            self.visited.push(source);
            let route = Route { depth: route.depth + 1, hidden: self.page.is_hidden(source), ..route };
            text.extend([&self.text(source, route).0, " "]);
        }
        filled(text)
    }

    fn content(&mut self, node: NodeId, route: Route) -> String {
        let dom = self.page.dom();
        let mut text = String::new();
        if matches!(dom.tag(node), "select" | "textarea") {
            return text;
        }
        for child in dom.children(node) {
            if self.is_spent(&text) {
                break;
            }
            // A control is no part of the label that wraps it, and nothing is read twice.
            let repeated = child == self.subject || (!route.referenced && self.visited.contains(&child));
            self.visited.push(child);
            let (piece, apart) = if repeated {
                (String::new(), true)
            } else {
                self.text(child, Route { depth: route.depth + 1, ..route })
            };
            let gap = match dom.display(child) {
                Display::Block | Display::InlineBlock => " ",
                Display::None if route.hidden && dom.kind(child) == Kind::Element => " ",
                _ if apart => " ",
                _ => "",
            };
            text.extend([gap, &piece, gap]);
        }
        text
    }

    fn is_spent(&self, text: &str) -> bool {
        self.visited.len() >= MAX_NODES || (text.len() > MAX_BYTES && text.trim().len() > MAX_BYTES)
    }

    fn attribute(&self, node: NodeId, name: &str) -> Option<String> {
        filled(self.page.dom().attribute(node, name)?.to_owned())
    }
}
