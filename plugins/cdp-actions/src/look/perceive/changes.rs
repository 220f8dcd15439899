//! What a tab showed at its last `perceive`, and what has changed since.

use serde::{Deserialize, Serialize};
use tabscope_aria::{Change, diff};
use tabscope_sdk::prelude::*;
use tabscope_view::View;

use super::lines::{Line, Outline};
use crate::look::fingerprint;
use crate::look::meaning::Meanings;

const KEY: &str = "perceived";

#[derive(Deserialize, Serialize)]
pub struct Baseline {
    pub document: u64,
    pub clickables: bool,
    /// For each line, all that makes it what it is: a control that was replaced by its like needs a new ref.
    identities: Vec<u32>,
    text: String,
}

impl Baseline {
    pub fn new(tab: &Tab, view: &View, whole: &Outline, meanings: &mut Meanings, clickables: bool) -> Self {
        let identities = whole.tree.nodes.iter().map(|node| {
            let control = node.source.filter(|_| node.control);
            let control = control
                .map(|control| (view.origin(control).node, meanings.rows.anchor(control).map(|row| row.fingerprint)));
            fingerprint(&(&node.role, &node.name, &node.value, &node.states, control))
        });
        Self {
            document: tab.info().document_mark,
            clickables,
            identities: identities.collect(),
            text: whole.texts.join("\n"),
        }
    }

    pub fn load(tab: &Tab) -> Result<Option<Self>> {
        tab.load(KEY)
    }

    /// A page too large to keep leaves no baseline, rather than an old one.
    pub fn store(&self, tab: &Tab) -> Result<()> {
        tab.store(KEY, self).or_else(|_| tab.store_bytes(KEY, None))
    }

    pub fn changes(&self, present: &Self) -> Vec<Line> {
        let earlier: Vec<_> = self.text.lines().collect();
        let changes = diff(&self.identities, &present.identities).into_iter().map(|change| match change {
            Change::Removed(index) => Line::Removed(earlier[index].to_owned()),
            Change::Added(index) => Line::Node("+ ", index),
        });
        changes.collect()
    }
}
