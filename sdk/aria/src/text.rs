//! Texts of a page.

use std::fmt::Write;

use crate::{Display, NodeId, Page, Step};

/// A text with each run of white space as one space, and none at its ends.
pub fn collapse(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !collapsed.is_empty() {
            collapsed.push(' ');
        }
        collapsed.push_str(word);
    }
    collapsed
}

/// A text as a JSON string, in which nothing can start a line, drive a terminal or reorder what follows.
pub fn quote(text: &str) -> String {
    let mut quoted = String::with_capacity(text.len() + 2);
    quoted.push('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' => quoted.push_str("\\n"),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                let _ = write!(quoted, "\\u{:04x}", letter as u32);
            }
            _ => quoted.push(letter),
        }
    }
    quoted.push('"');
    quoted
}

impl Page<'_> {
    /// The text that a person sees in a node, on one line. What fields hold is not part of it.
    pub fn text(&self, node: NodeId) -> String {
        let dom = self.dom();
        let mut text = String::new();
        let mut walk = dom.walk(node);
        while let Some(step) = walk.next() {
            let (Step::Enter(at) | Step::Leave(at)) = step;
            if dom.display(at) == Display::Block || dom.tag(at) == "br" {
                text.push(' ');
            }
            match step {
                Step::Enter(_) if !self.is_rendered(at) || matches!(dom.tag(at), "textarea" | "select") => {
                    walk.pass(at);
                }
                Step::Enter(_) if self.is_visible(at) => text.push_str(dom.shown(at)),
                _ => {}
            }
        }
        collapse(&text)
    }

    /// All the text in a node, whether it is rendered or not.
    pub(crate) fn raw_text(&self, node: NodeId) -> String {
        self.dom().subtree(node).map(|node| self.dom().content(node)).collect()
    }
}
