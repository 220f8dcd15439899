//! Filling the accessibility engine's DOM from the browser's snapshots.

use std::collections::HashMap;

use tabscope_aria::{Display, Dom, NodeId, Pseudo, Scope, is_control};
use tabscope_sdk::browser::FrameInfo;

use super::boxes::Boxes;
use super::snapshot::{Captured, Document, Style};
use super::view::Origin;
use crate::origin_of;

const ELEMENT: u8 = 1;
const TEXT: u8 = 3;

pub struct Feed<'a> {
    pub dom: Dom<'a>,
    pub origins: Vec<Origin>,
    pub frames: Vec<FrameInfo>,
    pub closed_frames: HashMap<NodeId, String>,
    frame_elements: Vec<NodeId>,
}

/// A node of a snapshot that has been added.
#[derive(Clone, Copy)]
struct Added {
    id: NodeId,
    /// Its scope, and that of each shadow tree's host around it, as an index into [`Scopes`].
    scope: usize,
    /// The browser lays out nothing below it, though that is there for the reader: in an image map, in a
    /// closed `select`, or out of sight with `content-visibility: auto`.
    unmeasured: bool,
    hand: bool,
}

impl<'a> Feed<'a> {
    pub fn new(frames: Vec<FrameInfo>) -> Self {
        let origins = vec![Origin::default()];
        Self { dom: Dom::new(), origins, frames, closed_frames: HashMap::new(), frame_elements: Vec::new() }
    }

    /// Adds the documents of one process, inside a frame element or else as the page itself.
    pub fn add_process(&mut self, captured: &Captured<'a>, owner: Option<NodeId>) {
        let mut pending = vec![(0, owner)];
        while let Some((index, owner)) = pending.pop() {
            let Some(document) = captured.documents.get(index) else { continue };
            let frame = self.frames.iter().position(|frame| frame.id == captured.str(document.frame_id));
            match (owner, frame) {
                (None, _) => self.add_document(captured, document, 0, Dom::ROOT, &mut pending),
                (Some(owner), None) => self.close_frame(owner, "still loading"),
                (Some(owner), Some(frame)) if self.frames[frame].withheld.is_some() => {
                    self.withhold_frame(owner, &self.frames[frame].clone());
                }
                (Some(owner), Some(frame)) => {
                    let root = self.dom.add_document(owner);
                    self.record(Origin { frame, ..Origin::default() });
                    self.add_document(captured, document, frame, root, &mut pending);
                }
            }
        }
    }

    pub fn frame_element(&self, frame: Option<&str>, node: i64) -> Option<NodeId> {
        self.frame_elements.iter().copied().find(|element| {
            let origin = self.origins[element.index()];
            origin.node == node && Some(self.frames[origin.frame].id.as_str()) == frame
        })
    }

    pub fn close_frame(&mut self, owner: NodeId, why: &str) {
        self.closed_frames.insert(owner, why.to_owned());
    }

    pub fn withhold_frame(&mut self, owner: NodeId, frame: &FrameInfo) {
        let reason = frame.withheld.as_deref().unwrap_or_default();
        self.close_frame(owner, &format!("{} withheld: {reason}", origin_of(&frame.url)));
    }

    /// Marks what reacts to clicks and is not a control, a part of one, or a listener for the controls inside it.
    pub fn mark_clickables(&mut self) {
        let dom = &mut self.dom;
        let operable = |dom: &Dom, node| {
            matches!(dom.tag(node), "button" | "input" | "select" | "summary" | "textarea")
                || dom.has(node, "href")
                || dom.has(node, "contenteditable")
                || dom.attribute(node, "role").is_some_and(is_control)
        };
        let mut holds_control = vec![false; dom.nodes().len()];
        for node in dom.nodes().rev() {
            if let Some(parent) = dom.parent(node) {
                holds_control[parent.index()] |= holds_control[node.index()] || operable(dom, node);
            }
        }
        let mut in_control = vec![false; dom.nodes().len()];
        for node in dom.nodes() {
            let inside = operable(dom, node) || dom.parent(node).is_some_and(|parent| in_control[parent.index()]);
            in_control[node.index()] = inside;
            let is_item = matches!(dom.tag(node), "li" | "tr") || dom.has(node, "onclick");
            let passes_on = matches!(dom.tag(node), "body" | "html")
                || (dom.tag(node) == "label" && dom.has(node, "for"))
                || (holds_control[node.index()] && !is_item);
            dom.facts_mut(node).clickable = self.origins[node.index()].reacts && !inside && !passes_on;
        }
    }

    /// Gives that origin to the nodes that have been added since the last time.
    fn record(&mut self, origin: Origin) {
        self.origins.resize(self.dom.nodes().len(), origin);
    }

    fn add_document(
        &mut self,
        captured: &Captured<'a>,
        document: &Document,
        frame: usize,
        root: NodeId,
        pending: &mut Vec<(usize, Option<NodeId>)>,
    ) {
        let (nodes, boxes) = (&document.nodes, Boxes::new(captured, document));
        let mut scopes = Scopes(vec![(self.dom.facts(root).scope, 0)]);
        let mut added = vec![None; nodes.parent_index.len()];
        for (index, &parent) in nodes.parent_index.iter().enumerate() {
            let Ok(parent) = usize::try_from(parent) else {
                added[index] = Some(Added { id: root, scope: 0, unmeasured: false, hand: false });
                continue;
            };
            let Some(parent) = added[parent] else { continue };
            let mut origin = Origin { frame, node: nodes.backend_node_id[index], reacts: false };
            let unrendered = !boxes.rendered[index] && !parent.unmeasured;
            match (nodes.node_type[index], captured.str(nodes.node_name[index])) {
                (TEXT, _) => {
                    let text = self.dom.add_text(parent.id, captured.text(nodes.node_value[index]));
                    let transformed = boxes.transformed(index).map(|shown| captured.text(shown));
                    self.dom.facts_mut(text).value = transformed;
                    // A space at the end of a line has no box, and still parts words.
                    if unrendered && !self.dom.content(text).trim().is_empty() {
                        self.dom.facts_mut(text).display = Some(Display::None);
                    }
                }
                (ELEMENT, pseudo) if pseudo.starts_with("::") => self.add_generated(parent.id, pseudo, &boxes, index),
                (ELEMENT, _) => {
                    let attributes = nodes.attributes[index].chunks_exact(2);
                    let attributes = attributes.map(|pair| (captured.text(pair[0]), captured.text(pair[1])));
                    let id = self.dom.add_element(parent.id, captured.text(nodes.node_name[index]), attributes);
                    let scope = scopes.of_child(&mut self.dom, parent, nodes.shadow_root_type.has(index));
                    let skipped =
                        boxes.style(index, Style::ContentVisibility) == Some("auto") && !boxes.holds_box[index];
                    let unmeasured = parent.unmeasured || skipped || matches!(self.dom.tag(id), "map" | "select");
                    let hand = boxes.style(index, Style::Cursor).map_or(parent.hand, |cursor| cursor == "pointer");
                    added[index] = Some(Added { id, scope, unmeasured, hand });
                    origin.reacts = nodes.is_clickable.has(index) || (hand && !parent.hand);

                    let by_markup = parent.unmeasured.then(|| self.dom.display(id));
                    let facts = self.dom.facts_mut(id);
                    facts.scope = scopes.0[scope].0;
                    facts.display = boxes.style(index, Style::Display).map(Display::from_css).or(by_markup);
                    facts.display.get_or_insert(if unrendered { Display::None } else { Display::Inline });
                    facts.visible = boxes.style(index, Style::Visibility).map(|visibility| visibility == "visible");
                    facts.value =
                        nodes.input_value.get(index).or(nodes.text_value.get(index)).map(|at| captured.text(at));
                    facts.checked = Some(nodes.input_checked.has(index));
                    facts.selected = Some(nodes.option_selected.has(index));
                    if matches!(self.dom.tag(id), "embed" | "frame" | "iframe" | "object") {
                        self.frame_elements.push(id);
                        pending.extend(nodes.content_document_index.get(index).map(|inner| (inner as usize, Some(id))));
                    }
                }
                _ => {}
            }
            self.record(origin);
        }
    }

    fn add_generated(&mut self, element: NodeId, pseudo: &str, boxes: &Boxes, index: usize) {
        let place = match pseudo {
            "::before" => Pseudo::Before,
            "::after" => Pseudo::After,
            _ => return,
        };
        // Icon fonts draw with private-use characters, which say nothing.
        let text: String =
            boxes.texts(index).flat_map(str::chars).filter(|c| !('\u{e000}'..='\u{f8ff}').contains(c)).collect();
        if !text.is_empty() {
            let generated = self.dom.add_generated(element, place, text);
            let facts = self.dom.facts_mut(generated);
            facts.display = boxes.style(index, Style::Display).map(Display::from_css);
            facts.visible = boxes.style(index, Style::Visibility).map(|visibility| visibility == "visible");
        }
    }
}

/// A document's id scopes, each with the index of its host's. The first is the document's own.
struct Scopes(Vec<(Scope, usize)>);

impl Scopes {
    /// A snapshot says that a node is in a shadow tree, but not in which. Within one, custom elements are taken for hosts.
    fn of_child(&mut self, dom: &mut Dom, parent: Added, in_shadow: bool) -> usize {
        let host_scope = self.0[parent.scope].1;
        let tag = dom.tag(parent.id);
        if !in_shadow {
            0
        } else if tag == "slot" && host_scope != 0 {
            host_scope
        } else if parent.scope != 0 && !tag.contains('-') {
            parent.scope
        } else {
            let first = dom.children(parent.id).find(|&child| !dom.tag(child).is_empty());
            let made = first.map(|first| dom.facts(first).scope).filter(|&scope| scope != dom.facts(parent.id).scope);
            self.0.push((made.unwrap_or_else(|| dom.new_scope()), parent.scope));
            self.0.len() - 1
        }
    }
}
