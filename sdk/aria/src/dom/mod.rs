//! The DOM model: an arena of nodes that borrows its texts.

mod flatten;

use std::borrow::Cow;
use std::iter::successors;
use std::ops::Range;

use crate::Display;

/// A node of a [`Dom`]. Nodes are numbered from 0 in the order in which they were added.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct NodeId(u32);

impl NodeId {
    /// Its number, for tables kept beside the [`Dom`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A document or shadow tree, within which ids are looked up.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
pub struct Scope(u32);

/// What a node is.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Kind {
    /// The page, or the content of a frame.
    Document,
    /// The root of a shadow tree.
    ShadowRoot,
    /// An element, or a pseudo-element with the tag `::before` or `::after`.
    Element,
    /// A text.
    Text,
}

/// Where generated content goes.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Pseudo {
    /// `::before`
    Before,
    /// `::after`
    After,
}

/// What is known of a node beyond its markup. Whatever is `None` is worked out from the markup.
#[derive(Clone, Debug, Default)]
pub struct Facts<'a> {
    /// Its `display`.
    pub display: Option<Display>,
    /// Whether its `visibility` is `visible`. Descendants inherit it.
    pub visible: Option<bool>,
    /// The live value of a field; or a text as `text-transform` shows it.
    pub value: Option<Cow<'a, str>>,
    /// Whether a checkbox or radio button is checked now.
    pub checked: Option<bool>,
    /// Whether an option is selected now.
    pub selected: Option<bool>,
    /// Whether a dialog is open now.
    pub open: Option<bool>,
    /// It is a modal dialog, which makes the rest of its document inert.
    pub modal: bool,
    /// It reacts to clicks, and is to be listed as a control even if its role is not one.
    pub clickable: bool,
    /// Where its id, and those that it refers to, belong. It starts as its parent's.
    pub scope: Scope,
}

#[derive(Debug)]
struct Record<'a> {
    kind: Kind,
    /// An element's tag, or a text's content.
    data: Cow<'a, str>,
    attributes: Range<usize>,
    facts: Facts<'a>,
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    next_sibling: Option<NodeId>,
}

/// A page with its frames. Add each node's children in their order.
///
/// Shadow trees can be given as written, with [`add_shadow_root`](Self::add_shadow_root), or already
/// flat, with a [`new_scope`](Self::new_scope) for each.
#[derive(Debug)]
pub struct Dom<'a> {
    nodes: Vec<Record<'a>>,
    attributes: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    scopes: u32,
    shadow_roots: Vec<(NodeId, NodeId)>,
    generated: Vec<(NodeId, Pseudo, NodeId)>,
}

impl Default for Dom<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> Dom<'a> {
    /// The top document.
    pub const ROOT: NodeId = NodeId(0);

    /// An empty document.
    pub fn new() -> Self {
        let mut dom = Self { nodes: vec![], attributes: vec![], scopes: 0, shadow_roots: vec![], generated: vec![] };
        dom.create(Kind::Document, "".into(), Scope::default());
        dom
    }

    /// Adds an element. The tag may be in any case; attribute names are in lower case.
    pub fn add_element<N: Into<Cow<'a, str>>, V: Into<Cow<'a, str>>>(
        &mut self,
        parent: NodeId,
        tag: impl Into<Cow<'a, str>>,
        attributes: impl IntoIterator<Item = (N, V)>,
    ) -> NodeId {
        let mut tag = tag.into();
        if tag.bytes().any(|byte| byte.is_ascii_uppercase()) {
            tag.to_mut().make_ascii_lowercase();
        }
        let element = self.create(Kind::Element, tag, self.facts(parent).scope);
        self.add_attributes(element, attributes);
        self.append(parent, element)
    }

    /// Gives an element more attributes. Those that it has keep their values.
    pub fn add_attributes<N: Into<Cow<'a, str>>, V: Into<Cow<'a, str>>>(
        &mut self,
        element: NodeId,
        attributes: impl IntoIterator<Item = (N, V)>,
    ) {
        let start = self.attributes.len();
        self.attributes.extend_from_within(self.nodes[element.index()].attributes.clone());
        self.attributes.extend(attributes.into_iter().map(|(name, value)| (name.into(), value.into())));
        self.nodes[element.index()].attributes = start..self.attributes.len();
    }

    /// Adds a text.
    pub fn add_text(&mut self, parent: NodeId, text: impl Into<Cow<'a, str>>) -> NodeId {
        let text = self.create(Kind::Text, text.into(), self.facts(parent).scope);
        self.append(parent, text)
    }

    /// Adds a pseudo-element with its text, at any time.
    pub fn add_generated(&mut self, element: NodeId, place: Pseudo, text: impl Into<Cow<'a, str>>) -> NodeId {
        let tag = if place == Pseudo::Before { "::before" } else { "::after" };
        let pseudo = self.create(Kind::Element, tag.into(), self.facts(element).scope);
        self.add_text(pseudo, text);
        self.generated.push((element, place, pseudo));
        pseudo
    }

    /// Adds the document of a frame element, in place of the children that it has so far.
    pub fn add_document(&mut self, frame: NodeId) -> NodeId {
        let scope = self.new_scope();
        let document = self.create(Kind::Document, "".into(), scope);
        self.take_children(frame);
        self.append(frame, document)
    }

    /// Adds a shadow root. The host's own children then show only through its slots.
    pub fn add_shadow_root(&mut self, host: NodeId) -> NodeId {
        let scope = self.new_scope();
        let root = self.create(Kind::ShadowRoot, "".into(), scope);
        self.shadow_roots.push((host, root));
        root
    }

    /// A scope that no node has yet.
    pub fn new_scope(&mut self) -> Scope {
        self.scopes += 1;
        Scope(self.scopes)
    }

    /// What is known of a node, to add to.
    pub fn facts_mut(&mut self, node: NodeId) -> &mut Facts<'a> {
        &mut self.nodes[node.index()].facts
    }

    /// What is known of a node.
    pub fn facts(&self, node: NodeId) -> &Facts<'a> {
        &self.nodes[node.index()].facts
    }

    /// Every node, in the order in which they were added.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// What a node is.
    pub fn kind(&self, node: NodeId) -> Kind {
        self.nodes[node.index()].kind
    }

    /// An element's tag in lower case. Empty for other nodes.
    pub fn tag(&self, node: NodeId) -> &str {
        self.data(node, Kind::Element)
    }

    /// A text node's content. Empty for other nodes.
    pub fn content(&self, node: NodeId) -> &str {
        self.data(node, Kind::Text)
    }

    /// A text node's content as it is shown.
    pub fn shown(&self, node: NodeId) -> &str {
        self.facts(node).value.as_deref().filter(|_| self.kind(node) == Kind::Text).unwrap_or(self.content(node))
    }

    /// An element's attributes.
    pub fn attributes(&self, node: NodeId) -> impl Iterator<Item = (&str, &str)> {
        self.attributes[self.nodes[node.index()].attributes.clone()].iter().map(|(name, value)| (&**name, &**value))
    }

    /// An attribute's value.
    pub fn attribute(&self, node: NodeId, name: &str) -> Option<&str> {
        self.attributes(node).find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// Whether an element has that attribute.
    pub fn has(&self, node: NodeId, name: &str) -> bool {
        self.attribute(node, name).is_some()
    }

    /// Whether an attribute holds that keyword, in any case.
    pub fn is(&self, node: NodeId, name: &str, keyword: &str) -> bool {
        self.attribute(node, name).is_some_and(|value| value.trim().eq_ignore_ascii_case(keyword))
    }

    /// A node's parent. In a [`Page`](crate::Page), this and the other relations are those of the flat tree.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].parent
    }

    /// A node's ancestors, nearest first, through frames.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.parent(node), |&node| self.parent(node))
    }

    /// A node's children.
    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.nodes[node.index()].first_child, |&child| self.next_sibling(child))
    }

    /// The node after this one in their parent.
    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node.index()].next_sibling
    }

    pub(crate) fn child_tagged(&self, node: NodeId, tag: &str) -> Option<NodeId> {
        self.children(node).find(|&child| self.tag(child) == tag)
    }

    fn data(&self, node: NodeId, kind: Kind) -> &str {
        let record = &self.nodes[node.index()];
        if record.kind == kind { &record.data } else { "" }
    }

    fn create(&mut self, kind: Kind, data: Cow<'a, str>, scope: Scope) -> NodeId {
        self.nodes.push(Record {
            kind,
            data,
            attributes: 0..0,
            facts: Facts { scope, ..Facts::default() },
            parent: None,
            first_child: None,
            last_child: None,
            next_sibling: None,
        });
        NodeId(self.nodes.len() as u32 - 1)
    }

    fn append(&mut self, parent: NodeId, child: NodeId) -> NodeId {
        self.nodes[child.index()].parent = Some(parent);
        match self.nodes[parent.index()].last_child.replace(child) {
            Some(previous) => self.nodes[previous.index()].next_sibling = Some(child),
            None => self.nodes[parent.index()].first_child = Some(child),
        }
        child
    }
}
