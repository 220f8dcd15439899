//! A finished DOM, with what each node inherits worked out once.

use std::collections::HashMap;

use crate::{Display, Dom, Kind, NodeId, Scope, Step};

/// What a node takes from its ancestors.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    rendered: bool,
    invisible: bool,
    /// By `aria-hidden` or `inert`.
    withdrawn: bool,
    pub in_disabled_fieldset: bool,
    pub aria_disabled: bool,
    /// Inside an article, section or the like, where a header is no banner.
    pub sectioned: bool,
    pub editable: bool,
    pub table: Option<NodeId>,
    pub select: Option<NodeId>,
}

/// A page that can be asked for the role, name and states of its nodes.
#[derive(Debug)]
pub struct Page<'a> {
    dom: Dom<'a>,
    contexts: Vec<Context>,
    ids: HashMap<(Scope, String), NodeId>,
    labels: HashMap<NodeId, Vec<NodeId>>,
}

impl<'a> Page<'a> {
    /// Flattens the DOM and indexes it.
    pub fn new(mut dom: Dom<'a>) -> Self {
        dom.flatten();
        let mut ids = HashMap::new();
        for node in dom.nodes() {
            if let Some(id) = dom.attribute(node, "id") {
                ids.entry((dom.facts(node).scope, id.to_owned())).or_insert(node);
            }
        }
        let mut page = Self { contexts: contexts(&dom), dom, ids, labels: HashMap::new() };
        page.withdraw_behind_modals();
        page.labels = page.pair_labels();
        page
    }

    /// Its nodes.
    pub fn dom(&self) -> &Dom<'a> {
        &self.dom
    }

    /// Whether a node is laid out, visibly or not.
    pub fn is_rendered(&self, node: NodeId) -> bool {
        self.context(node).rendered
    }

    /// Whether a node is rendered and its `visibility` lets it be seen.
    pub fn is_visible(&self, node: NodeId) -> bool {
        self.is_rendered(node) && !self.context(node).invisible
    }

    /// Whether a node is left out of the accessibility tree: unseen, `aria-hidden`, inert or behind a modal dialog.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        !self.is_visible(node) || self.context(node).withdrawn
    }

    /// Whether a node is inside a `select` that shows its options only while it is open.
    pub fn is_in_dropdown(&self, node: NodeId) -> bool {
        self.context(node).select.is_some_and(|select| !self.is_list_select(select))
    }

    /// The `label` elements of a control.
    pub fn labels(&self, control: NodeId) -> &[NodeId] {
        self.labels.get(&control).map_or(&[], Vec::as_slice)
    }

    /// The elements whose ids an attribute lists.
    pub fn referenced(&self, node: NodeId, attribute: &str) -> impl Iterator<Item = NodeId> {
        let ids = self.dom.attribute(node, attribute).unwrap_or_default().split_ascii_whitespace();
        ids.filter_map(move |id| self.by_id(node, id))
    }

    pub(crate) fn context(&self, node: NodeId) -> &Context {
        &self.contexts[node.index()]
    }

    fn by_id(&self, from: NodeId, id: &str) -> Option<NodeId> {
        self.ids.get(&(self.dom.facts(from).scope, id.to_owned())).copied()
    }

    fn pair_labels(&self) -> HashMap<NodeId, Vec<NodeId>> {
        let dom = &self.dom;
        let labelable = |node| {
            matches!(dom.tag(node), "button" | "input" | "meter" | "output" | "progress" | "select" | "textarea")
        };
        let mut labels: HashMap<_, Vec<_>> = HashMap::new();
        // The open labels that wrap their control and have not met it yet.
        let mut waiting: Vec<NodeId> = Vec::new();
        for step in dom.walk(Dom::ROOT) {
            match step {
                Step::Enter(node) if dom.tag(node) == "label" => match dom.attribute(node, "for") {
                    // A custom element can be labelled too, if it is tied to forms.
                    Some(id) => {
                        let control = self.by_id(node, id).filter(|&to| labelable(to) || dom.tag(to).contains('-'));
                        control.into_iter().for_each(|control| labels.entry(control).or_default().push(node));
                    }
                    None => waiting.push(node),
                },
                Step::Enter(node) if labelable(node) && !dom.is(node, "type", "hidden") => {
                    while let Some(label) = waiting.pop_if(|label| dom.facts(*label).scope == dom.facts(node).scope) {
                        labels.entry(node).or_default().push(label);
                    }
                }
                Step::Leave(node) => drop(waiting.pop_if(|label| *label == node)),
                Step::Enter(_) => {}
            }
        }
        labels
    }

    fn withdraw_behind_modals(&mut self) {
        let dom = &self.dom;
        let mut topmost = HashMap::new();
        for modal in dom.nodes().filter(|&node| dom.facts(node).modal && self.is_rendered(node)) {
            topmost.extend(dom.ancestors(modal).find(|&node| dom.kind(node) == Kind::Document).zip(Some(modal)));
        }
        for (document, modal) in topmost {
            let mut walk = dom.walk(document);
            while let Some(step) = walk.next() {
                match step {
                    Step::Enter(node) if node == modal => walk.pass(node),
                    Step::Enter(node) => self.contexts[node.index()].withdrawn = true,
                    Step::Leave(_) => {}
                }
            }
        }
    }
}

fn contexts(dom: &Dom) -> Vec<Context> {
    let mut contexts = vec![Context::default(); dom.nodes().len()];
    for node in dom.subtree(Dom::ROOT) {
        let mut context = match dom.parent(node) {
            Some(parent) => inherit(dom, parent, contexts[parent.index()], node),
            None => Context { rendered: true, ..Context::default() },
        };
        context.rendered &= dom.display(node) != Display::None;
        context.invisible = dom.facts(node).visible.map_or(context.invisible, |visible| !visible);
        for (name, value) in dom.attributes(node) {
            let is_true = value.eq_ignore_ascii_case("true");
            match name {
                "aria-hidden" => context.withdrawn |= is_true && !matches!(dom.tag(node), "html" | "body"),
                "inert" => context.withdrawn = true,
                "aria-disabled" => context.aria_disabled |= is_true,
                "contenteditable" => context.editable = is_true || matches!(value, "" | "plaintext-only"),
                _ => {}
            }
        }
        contexts[node.index()] = context;
    }
    contexts
}

fn inherit(dom: &Dom, parent: NodeId, mut context: Context, child: NodeId) -> Context {
    if dom.kind(child) == Kind::Document {
        let rendered = context.rendered && !context.invisible;
        return Context { rendered, withdrawn: context.withdrawn, ..Context::default() };
    }
    match dom.tag(parent) {
        "article" | "aside" | "main" | "nav" | "section" => context.sectioned = true,
        "table" => context.table = Some(parent),
        "select" => context.select = Some(parent),
        "fieldset" => context.in_disabled_fieldset |= dom.has(parent, "disabled") && dom.tag(child) != "legend",
        "details" => context.rendered &= dom.is_open(parent) || dom.tag(child) == "summary",
        "audio" | "frame" | "iframe" | "meter" | "progress" | "video" => context.rendered = false,
        _ => {}
    }
    context.rendered &= !dom.is(parent, "hidden", "until-found");
    context
}
