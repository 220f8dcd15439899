//! Outlines as text.

use std::fmt::Write;

use crate::{Node, Tree, quote};

/// Shortens a text of the page for showing. It gets the whole text, so that it can mask before it cuts.
/// `&str::to_owned` keeps all.
pub type Clip<'c> = &'c dyn Fn(&str) -> String;

/// The spaces before a line of that depth. They stop growing, so that a deep page prints in linear size.
pub fn indent(depth: usize) -> &'static str {
    const SPACES: &str = "                                        ";
    &SPACES[..SPACES.len().min(2 * depth)]
}

impl Node {
    /// Its role and name: `button "Save"`.
    pub fn title(&self, clip: Clip) -> String {
        // The role of a tree that was built directly may be anything.
        let mut title: String = self.role.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').collect();
        // A value is never a line's first quoted text, where it would pass for the name.
        if !self.name.is_empty() || !self.value.is_empty() {
            title.extend([" ", &quote(&clip(&self.name))]);
        }
        title
    }

    /// Its line, without indentation: `textbox "City" @12 [required] = "Kobe"`.
    pub fn line(&self, clip: Clip, reference: Option<u64>) -> String {
        let mut line = self.title(clip);
        if let Some(number) = reference {
            let _ = write!(line, " @{number}");
        }
        let _ = write!(line, "{}", self.states);
        if !self.value.is_empty() {
            line.extend([" = ", &quote(&clip(&self.value))]);
        }
        if !self.hint.is_empty() {
            line.extend([" (placeholder ", &quote(&clip(&self.hint)), ")"]);
        }
        line
    }
}

impl Tree {
    /// Every line, indented and ended.
    pub fn print(&self, clip: Clip) -> String {
        self.nodes.iter().map(|node| format!("{}{}\n", indent(node.depth), node.line(clip, None))).collect()
    }

    /// Every line without indentation, as [`diff`](crate::diff) should get them: a new wrapper then changes no other line.
    pub fn lines(&self, clip: Clip) -> Vec<String> {
        self.nodes.iter().map(|node| node.line(clip, None)).collect()
    }
}
