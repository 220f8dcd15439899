//! From the tree as it was written to the tree as it is rendered.

use std::collections::HashMap;

use super::{Dom, NodeId, Pseudo};

impl Dom<'_> {
    /// Puts shadow trees, slotted nodes and generated content where they are rendered.
    pub(crate) fn flatten(&mut self) {
        let mut slots = HashMap::new();
        for slot in self.nodes().filter(|&node| self.tag(node) == "slot") {
            let name = self.attribute(slot, "name").unwrap_or_default().to_owned();
            slots.entry((self.facts(slot).scope, name)).or_insert((slot, false));
        }
        for (host, root) in std::mem::take(&mut self.shadow_roots) {
            for child in self.take_children(host) {
                let name = self.attribute(child, "slot").unwrap_or_default().to_owned();
                let Some((slot, filled)) = slots.get_mut(&(self.facts(root).scope, name)) else { continue };
                if !std::mem::replace(filled, true) {
                    self.take_children(*slot);
                }
                self.append(*slot, child);
            }
            self.append(host, root);
        }
        for (element, place, pseudo) in std::mem::take(&mut self.generated) {
            let following = if place == Pseudo::Before { self.take_children(element) } else { Vec::new() };
            for child in [pseudo].into_iter().chain(following) {
                self.append(element, child);
            }
        }
    }

    pub(super) fn take_children(&mut self, parent: NodeId) -> Vec<NodeId> {
        let children: Vec<_> = self.children(parent).collect();
        for child in &children {
            let record = &mut self.nodes[child.index()];
            (record.parent, record.next_sibling) = (None, None);
        }
        let record = &mut self.nodes[parent.index()];
        (record.first_child, record.last_child) = (None, None);
        children
    }
}
