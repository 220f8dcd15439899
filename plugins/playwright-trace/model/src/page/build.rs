//! From a snapshot to a DOM: back-references followed, frames put in, live state and styles applied.

use std::borrow::Cow;

use tabscope_aria::{Dom, NodeId, Page};

use super::Resolved;
use super::css::{self, Styles};
use super::encoded::too_deep;
use super::snapshots::Found;
use crate::{Error, Result, Trace, limits, url};

pub(super) const MARKER: &str = "__playwright_";
pub(super) const VALUE: &str = "__playwright_value_";

/// A node that is yet to be added.
#[derive(Clone, Copy)]
struct Pending<'a> {
    node: Found<'a>,
    parent: NodeId,
    /// The snapshot of the frame that it is in. The node itself may lie in an earlier one.
    snapshot: usize,
    depth: usize,
}

struct Builder<'a> {
    trace: &'a Trace,
    dom: Dom<'a>,
    styles: Styles,
    target: Option<NodeId>,
    /// The base URL of each frame's snapshot, latest last.
    bases: Vec<(usize, Cow<'a, str>)>,
    stack: Vec<Pending<'a>>,
}

pub(super) fn resolve(trace: &Trace, snapshot: usize) -> Result<Resolved<'_>> {
    let mut builder = Builder {
        trace,
        dom: Dom::new(),
        styles: Styles::default(),
        target: None,
        bases: Vec::new(),
        stack: Vec::new(),
    };
    builder.start_frame(snapshot, Dom::ROOT, 0)?;
    let mut visited = 0;
    while let Some(pending) = builder.stack.pop() {
        visited += 1 + pending.node.children().len();
        // Each node is counted as a child, and again as itself.
        if visited > 2 * limits::PAGE_NODES {
            return Err(Error::TooLarge(format!(
                "has a page of more than {} nodes, which is the limit",
                limits::PAGE_NODES
            )));
        }
        builder.add(pending)?;
    }
    let Builder { mut dom, styles, target, .. } = builder;
    styles.apply(&mut dom, target);
    Ok(Resolved { page: Page::new(dom), target })
}

impl<'a> Builder<'a> {
    fn start_frame(&mut self, snapshot: usize, document: NodeId, depth: usize) -> Result<()> {
        let root = self.trace.snapshots.root(snapshot)?;
        self.stack.extend(root.map(|node| Pending { node, parent: document, snapshot, depth }));
        Ok(())
    }

    fn add(&mut self, pending: Pending<'a>) -> Result<()> {
        let Pending { node, parent, snapshot, depth } = pending;
        if node.is_text() {
            self.dom.add_text(parent, node.data());
            return Ok(());
        }
        if depth >= limits::NESTING {
            return Err(too_deep());
        }
        let tag = node.data();
        let added = match &*tag {
            "template" | "TEMPLATE" if node.attribute("__playwright_shadow_root_").is_some() => {
                let root = self.dom.add_shadow_root(parent);
                self.styles.hosts.insert(self.dom.facts(root).scope, parent);
                root
            }
            "template" | "TEMPLATE" => {
                if let Some(text) = node.attribute("__playwright_style_sheet_") {
                    self.add_sheet(pending, css::Origin::Text(&text));
                }
                return Ok(());
            }
            "STYLE" | "style" => {
                let first = node.children().first().map(|item| self.trace.snapshots.follow(node, *item));
                if let Some(text) = first.transpose()?.flatten() {
                    self.add_sheet(pending, css::Origin::Text(&text.data()));
                }
                return Ok(());
            }
            _ => self.add_element(pending, tag),
        };
        if matches!(self.dom.tag(added), "iframe" | "frame") {
            let frame = self.dom.attribute(added, "src").and_then(|source| source.strip_prefix("/snapshot/"));
            let snapshots = &self.trace.snapshots;
            if let Some(inner) = frame.and_then(|frame| snapshots.of_frame(frame, &snapshots.list()[snapshot])) {
                let document = self.dom.add_document(added);
                self.start_frame(inner, document, depth + 1)?;
            }
            return Ok(());
        }
        for item in node.children().iter().rev() {
            let child = self.trace.snapshots.follow(node, *item)?;
            self.stack.extend(child.map(|node| Pending { node, parent: added, snapshot, depth: depth + 1 }));
        }
        Ok(())
    }

    fn add_element(&mut self, pending: Pending<'a>, tag: Cow<'a, str>) -> NodeId {
        let mut markers = Vec::new();
        let attributes = pending.node.attributes().filter_map(|(name, value)| match name.strip_prefix(MARKER) {
            Some(marker) => {
                markers.push((marker, value));
                None
            }
            None => Some((name, value)),
        });
        let element = self.dom.add_element(pending.parent, tag, attributes);
        for (marker, value) in markers {
            let facts = self.dom.facts_mut(element);
            match marker {
                "value_" => facts.value = Some(value),
                "checked_" => facts.checked = Some(value == "true"),
                "selected_" => facts.selected = Some(value == "true"),
                "dialog_open_" | "popover_open_" => (facts.open, facts.modal) = (Some(true), value == "modal"),
                // In older formats the marker stays behind, with the id of the call that left it.
                "target__" if value.is_empty() || value == self.trace.snapshots.list()[pending.snapshot].call_id => {
                    self.target.get_or_insert(element);
                }
                _ => {}
            }
        }
        match self.dom.tag(element) {
            "base" => self.bases.extend(pending.node.attribute("href").map(|base| (pending.snapshot, base))),
            "link" if self.dom.is(element, "rel", "stylesheet") && !self.dom.has(element, "disabled") => {
                self.add_sheet(pending, css::Origin::Url(&pending.node.attribute("href").unwrap_or_default()));
            }
            _ => {}
        }
        element
    }

    fn add_sheet(&mut self, pending: Pending, origin: css::Origin) {
        let own_url = self.trace.snapshots.list()[pending.snapshot].url.as_deref().unwrap_or_default();
        // Playwright puts the document's absolute base before any other.
        let base =
            self.bases.iter().find(|(snapshot, base)| *snapshot == pending.snapshot && !url::origin(base).is_empty());
        let place =
            css::Place { trace: self.trace, snapshot: pending.snapshot, base: base.map_or(own_url, |(_, base)| base) };
        let media = pending.node.attribute("media").unwrap_or_default();
        self.styles.add(self.dom.facts(pending.parent).scope, place, origin, &media);
    }
}
