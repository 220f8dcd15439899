//! Walking a tree of any depth without a stack.

use crate::{Dom, NodeId};

/// One step of a [`Walk`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Step {
    /// Before the node's children.
    Enter(NodeId),
    /// After them.
    Leave(NodeId),
}

/// The steps through a node and all below it, in document order.
#[derive(Debug)]
pub struct Walk<'d, 'a> {
    dom: &'d Dom<'a>,
    root: NodeId,
    next: Option<Step>,
}

impl<'a> Dom<'a> {
    /// Walks through `root` and all below it.
    pub fn walk(&self, root: NodeId) -> Walk<'_, 'a> {
        Walk { dom: self, root, next: Some(Step::Enter(root)) }
    }

    /// `root` and all below it, in document order.
    pub fn subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        self.walk(root).filter_map(|step| if let Step::Enter(node) = step { Some(node) } else { None })
    }
}

impl Walk<'_, '_> {
    /// Goes on after the node just entered, with no further step for it or its children.
    pub fn pass(&mut self, node: NodeId) {
        self.next = match self.dom.next_sibling(node) {
            _ if node == self.root => None,
            Some(sibling) => Some(Step::Enter(sibling)),
            None => self.dom.parent(node).map(Step::Leave),
        };
    }
}

impl Iterator for Walk<'_, '_> {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        let step = self.next?;
        match step {
            Step::Enter(node) => {
                self.next = Some(self.dom.children(node).next().map_or(Step::Leave(node), Step::Enter));
            }
            Step::Leave(node) => self.pass(node),
        }
        Some(step)
    }
}
