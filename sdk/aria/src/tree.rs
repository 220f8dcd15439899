//! The outline of a page: what a reader needs of its accessibility tree, and no more.

use std::borrow::Cow;

use crate::role::{is_cell, is_control};
use crate::{Display, Kind, NodeId, Page, States, Step, collapse};

/// How many words of a row share a line.
const ROW_WORDS: usize = 40;

/// One line of a [`Tree`].
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Node {
    /// How many ancestors it has in the tree.
    pub depth: usize,
    /// An ARIA role, `text`, `iframe`, or `clickable` for something that reacts to clicks and has no role.
    pub role: Cow<'static, str>,
    /// Its accessible name. A row, list item or message without one has the text that it starts with.
    pub name: String,
    /// What a field holds, or where a link without a name leads.
    pub value: String,
    /// The placeholder of a field that has no name.
    pub hint: String,
    /// Its states.
    pub states: States,
    /// Whether a person can operate it.
    pub control: bool,
    /// The element that it stands for; for a text, the one in which that begins.
    pub source: Option<NodeId>,
}

impl Node {
    /// A node of a tree that is built directly.
    pub fn new(depth: usize, role: impl Into<Cow<'static, str>>, name: &str) -> Self {
        let role = role.into();
        Self { depth, control: is_control(&role), role, name: collapse(name), ..Self::default() }
    }
}

/// An outline, as a list in which each node is followed by its descendants.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Tree {
    /// The nodes.
    pub nodes: Vec<Node>,
}

impl Tree {
    /// The outline of `root` and all below it. Wrappers are left out, neighbouring texts and cells are
    /// joined, and a text that only repeats a name is dropped.
    pub fn of(page: &Page, root: NodeId) -> Self {
        let mut outliner = Outliner { page, nodes: Vec::new(), open: Vec::new(), run: Run::default() };
        let mut walk = page.dom().walk(root);
        while let Some(step) = walk.next() {
            match step {
                Step::Enter(node) if !page.is_rendered(node) => walk.pass(node),
                Step::Enter(node) => outliner.enter(node),
                Step::Leave(node) => outliner.leave(node),
            }
        }
        outliner.end_run();
        Self { nodes: outliner.nodes }
    }

    /// For each node, the index after its last descendant.
    pub fn ends(&self) -> Vec<usize> {
        let mut ends = vec![self.nodes.len(); self.nodes.len()];
        let mut open: Vec<usize> = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            while let Some(ended) = open.pop_if(|last| self.nodes[*last].depth >= node.depth) {
                ends[ended] = index;
            }
            open.push(index);
        }
        ends
    }
}

/// Text that is being gathered into one line.
#[derive(Default)]
struct Run {
    text: String,
    source: Option<NodeId>,
    /// How many cells have ended since its last word.
    cells: usize,
}

/// A node whose descendants are being added.
struct Open {
    source: NodeId,
    index: usize,
    /// The nearest control or heading, itself included, whose name may already say what is inside.
    speaker: Option<usize>,
    /// Its text is its value.
    is_field: bool,
}

struct Outliner<'p, 'a> {
    page: &'p Page<'a>,
    nodes: Vec<Node>,
    open: Vec<Open>,
    run: Run,
}

impl Outliner<'_, '_> {
    fn enter(&mut self, source: NodeId) {
        let (page, dom) = (self.page, self.page.dom());
        if page.is_hidden(source) {
            return;
        }
        if dom.kind(source) == Kind::Text {
            return self.add_text(source);
        }
        let Some(node) = self.describe(source) else { return self.mark_edge(source) };
        self.end_run();
        let depth = self.open.len();
        let repeats = |last: &mut Node| last.role == "text" && last.depth == depth && last.name == node.name;
        self.nodes.pop_if(repeats);
        let index = self.nodes.len();
        let parent = self.open.last();
        self.open.push(Open {
            source,
            index,
            speaker: if node.control || matches!(&*node.role, "heading" | "option") {
                Some(index)
            } else {
                parent.and_then(|parent| parent.speaker)
            },
            is_field: dom.tag(source) == "textarea" || (node.control && node.role != "link" && !node.value.is_empty()),
        });
        self.nodes.push(Node { depth, ..node });
    }

    fn leave(&mut self, source: NodeId) {
        if self.open.last().is_none_or(|open| open.source != source) {
            self.mark_edge(source);
            if self.in_row() && is_cell(self.page.role(source)) && !self.page.is_hidden(source) {
                self.run.cells += 1;
            }
            return;
        }
        self.end_run();
        let Some(Open { index, .. }) = self.open.pop() else { return };
        let (node, descendants) = (&self.nodes[index], self.nodes.len() - index - 1);
        if node.control || node.role == "iframe" || !node.value.is_empty() || node.states.busy {
            return;
        }
        let says_nothing = node.name.is_empty() && node.role != "progressbar";
        if descendants == 0 && (says_nothing || (node.role != "option" && self.is_spoken(&node.name))) {
            self.nodes.pop();
        } else if descendants == 1 && says_nothing && node.role == "listitem" {
            self.nodes.swap_remove(index);
            self.nodes[index].depth -= 1;
        }
    }

    /// The line for an element, unless it is a mere wrapper.
    fn describe(&self, source: NodeId) -> Option<Node> {
        let (page, dom) = (self.page, self.page.dom());
        let role = page.role(source);
        let clickable = dom.facts(source).clickable;
        let operable_cell = is_cell(role)
            && (dom.has(source, "aria-sort") || dom.has(source, "aria-selected") || dom.tag(source) == "button");
        let plain = is_cell(role) || is_wrapper(role);
        let labelled = || dom.has(source, "aria-label") && role == "generic" && dom.children(source).next().is_none();
        if plain && !clickable && !operable_cell && !labelled() {
            return None;
        }
        let name = if role == "row" && !dom.has(source, "aria-label") { String::new() } else { page.name(source) };
        if role == "group" && name.is_empty() && !clickable {
            return None;
        }
        let target = || dom.attribute(source, "href").filter(|_| role == "link" && name.is_empty()).map(str::to_owned);
        Some(Node {
            depth: 0,
            role: if clickable && is_wrapper(role) { "clickable" } else { role }.into(),
            value: page.value(source).or_else(target).unwrap_or_default(),
            hint: page.placeholder(source).filter(|_| name.is_empty()).unwrap_or_default(),
            name,
            states: page.states(source),
            control: (is_control(role) || clickable || operable_cell) && !page.is_in_dropdown(source),
            source: Some(source),
        })
    }

    fn in_row(&self) -> bool {
        self.open.last().is_some_and(|open| self.nodes[open.index].role == "row")
    }

    /// At the start or end of a wrapper, parts the text as its layout does.
    fn mark_edge(&mut self, source: NodeId) {
        let dom = self.page.dom();
        match dom.display(source) {
            // A table that lays a page out has whole paragraphs in its cells.
            Display::Block if !self.in_row() || self.run.text.split_whitespace().nth(ROW_WORDS).is_some() => {
                self.end_run()
            }
            Display::Inline if dom.tag(source) != "br" => {}
            _ => self.run.text.push(' '),
        }
    }

    fn add_text(&mut self, source: NodeId) {
        let dom = self.page.dom();
        let text = dom.shown(source);
        if !text.trim().is_empty() {
            let starts_row = self.open.last().is_some_and(|open| open.index + 1 == self.nodes.len());
            let cells = std::mem::take(&mut self.run.cells);
            if self.run.source.is_some() || starts_row {
                self.run.text.push_str(&" | ".repeat(cells));
            }
            self.run.source = self.run.source.or(dom.parent(source));
        }
        self.run.text.push_str(text);
    }

    fn end_run(&mut self) {
        let name = collapse(&self.run.text);
        let source = self.run.source.take();
        self.run.text.clear();
        self.run.cells = 0;
        if name.is_empty() || self.open.last().is_some_and(|open| open.is_field) || self.is_spoken(&name) {
            return;
        }
        let depth = self.open.len();
        match self.nodes.last_mut() {
            Some(last) if last.depth <= depth && last.role != "text" && last.name == name => {}
            Some(parent) if parent.depth < depth && parent.name.is_empty() && starts_with_text(&parent.role) => {
                parent.name = name;
            }
            _ => self.nodes.push(Node { depth, role: "text".into(), name, source, ..Node::default() }),
        }
    }

    fn is_spoken(&self, text: &str) -> bool {
        let Some(speaker) = self.open.last().and_then(|open| open.speaker) else { return false };
        let name = &self.nodes[speaker].name;
        // An icon's glyph adds nothing to a name.
        name.contains(text) || (!name.is_empty() && !text.chars().any(char::is_alphanumeric))
    }
}

fn is_wrapper(role: &str) -> bool {
    #[rustfmt::skip]
    const WRAPPERS: [&str; 17] = [
        "caption", "code", "definition", "deletion", "emphasis", "generic", "insertion", "mark", "math", "none",
        "paragraph", "rowgroup", "strong", "subscript", "superscript", "term", "time",
    ];
    WRAPPERS.contains(&role)
}

fn starts_with_text(role: &str) -> bool {
    matches!(role, "alert" | "blockquote" | "clickable" | "listitem" | "log" | "note" | "row" | "status" | "timer")
}
