//! The layout of a captured document.

use super::snapshot::{Captured, Document, StringIndex, Style};

/// A document's boxes, by node.
pub struct Boxes<'c, 'a> {
    captured: &'c Captured<'a>,
    document: &'c Document,
    first: Vec<Option<usize>>,
    pub holds_box: Vec<bool>,
    /// It has a box, or as with `display: contents`, something below it has.
    pub rendered: Vec<bool>,
}

impl<'c, 'a> Boxes<'c, 'a> {
    pub fn new(captured: &'c Captured<'a>, document: &'c Document) -> Self {
        let count = document.nodes.parent_index.len();
        let mut first = vec![None; count];
        for (layout, &node) in document.layout.node_index.iter().enumerate().rev() {
            first[node] = Some(layout);
        }
        let (mut holds_box, mut rendered) = (vec![false; count], vec![false; count]);
        for (node, &parent) in document.nodes.parent_index.iter().enumerate().rev() {
            rendered[node] = holds_box[node] || first[node].is_some();
            if let Ok(parent) = usize::try_from(parent) {
                holds_box[parent] |= rendered[node];
            }
        }
        Self { captured, document, first, holds_box, rendered }
    }

    pub fn style(&self, node: usize, style: Style) -> Option<&str> {
        Some(self.captured.str(*self.document.layout.styles[self.first[node]?].get(style as usize)?))
    }

    /// A text as it is laid out, if that is in another case than it was written in.
    pub fn transformed(&self, node: usize) -> Option<StringIndex> {
        let (shown, written) = (self.document.layout.text[self.first[node]?], self.document.nodes.node_value[node]);
        let upper = |text| self.captured.str(text).to_uppercase();
        (shown != written && upper(shown) == upper(written)).then_some(shown)
    }

    pub fn texts(&self, node: usize) -> impl Iterator<Item = &str> {
        let layout = &self.document.layout;
        let from_first = self.first[node].unwrap_or(layout.node_index.len())..layout.node_index.len();
        from_first.take_while(move |&at| layout.node_index[at] == node).map(|at| self.captured.str(layout.text[at]))
    }
}
