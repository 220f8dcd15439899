//! Refs: numbers that stay with their nodes, and are never used twice in a tab.

use std::collections::{BTreeMap, HashMap};

use crate::failure::{Failure, Result};
use crate::shapes::browser::RefNode;

/// Past this many, the oldest are forgotten.
const LIMIT: usize = 100_000;
const MEANING_LIMIT: usize = 2048;

#[derive(Default)]
pub struct Refs {
    nodes: BTreeMap<u64, RefNode>,
    /// The newest ref of each frame's node.
    newest: HashMap<(String, i64), u64>,
    last: u64,
}

impl Refs {
    pub fn assign(&mut self, node: RefNode) -> Result<u64> {
        check(&node.meaning)?;
        let key = (node.frame.clone(), node.node);
        if let Some(&number) = self.newest.get(&key)
            && let Some(known) = self.nodes.get_mut(&number)
            && (node.meaning.is_empty() || known.meaning.is_empty() || known.meaning == node.meaning)
        {
            if known.meaning.is_empty() {
                *known = node;
            }
            return Ok(number);
        }
        self.last += 1;
        self.newest.insert(key, self.last);
        self.nodes.insert(self.last, node);
        if self.nodes.len() > LIMIT
            && let Some((number, oldest)) = self.nodes.pop_first()
            && self.newest.get(&(oldest.frame.clone(), oldest.node)) == Some(&number)
        {
            self.newest.remove(&(oldest.frame.clone(), oldest.node));
        }
        Ok(self.last)
    }

    pub fn resolve(&self, number: u64) -> Result<&RefNode> {
        self.nodes.get(&number).ok_or_else(|| {
            let why = if (1..=self.last).contains(&number) {
                "belongs to an earlier document of"
            } else {
                "was never shown for"
            };
            Failure::new("stale-ref", format!("@{number} {why} this tab"))
        })
    }

    pub fn redefine(&mut self, number: u64, meaning: String) -> Result<()> {
        check(&meaning)?;
        let node = RefNode { meaning, ..self.resolve(number)?.clone() };
        self.nodes.insert(number, node);
        Ok(())
    }

    /// Node ids start again in a new process, so none may outlive its document.
    pub fn forget_unless(&mut self, keeps: impl Fn(&str) -> bool) {
        self.nodes.retain(|_, node| keeps(&node.frame));
        self.newest.retain(|(frame, _), _| keeps(frame));
    }
}

fn check(meaning: &str) -> Result<()> {
    if meaning.len() > MEANING_LIMIT {
        return Err(Failure::new("limit", format!("a ref's meaning may have {MEANING_LIMIT} bytes")));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn node(node: i64, meaning: &str) -> RefNode {
        RefNode { frame: "main".to_owned(), node, meaning: meaning.to_owned() }
    }

    #[test]
    fn a_number_keeps_its_meaning_and_is_never_reused() {
        let mut refs = Refs::default();
        let first = refs.assign(node(7, "Delete Letter")).unwrap();
        assert_eq!(refs.assign(node(7, "Delete Letter")).unwrap(), first);
        assert_eq!(refs.assign(node(7, "")).unwrap(), first);

        let second = refs.assign(node(7, "Delete Photos")).unwrap();
        assert_ne!(second, first);
        assert_eq!(refs.resolve(first).unwrap().meaning, "Delete Letter");

        refs.forget_unless(|_| false);
        assert!(refs.resolve(second).is_err());
        assert!(refs.assign(node(7, "Delete Photos")).unwrap() > second);
    }
}
