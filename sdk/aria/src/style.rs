//! How elements are laid out, as far as that bears on their text.

use crate::{Dom, Kind, NodeId};

/// The kinds of CSS `display` that differ in what a reader gets.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Display {
    /// Not rendered, with all below it.
    None,
    /// Runs on with the text around it. `contents` does too.
    Inline,
    /// A box within a line.
    InlineBlock,
    /// On lines of its own.
    Block,
}

impl Display {
    /// Reads a value of the CSS property.
    pub fn from_css(value: &str) -> Self {
        match value.trim() {
            "none" => Self::None,
            "inline" | "contents" | "initial" | "unset" | "ruby" | "ruby-text" => Self::Inline,
            other if other.starts_with("inline") || other == "math" => Self::InlineBlock,
            _ => Self::Block,
        }
    }
}

impl Dom<'_> {
    /// A node's `display`: the one given, or else the browser's default for its markup.
    pub fn display(&self, node: NodeId) -> Display {
        match self.tag(node) {
            "head" | "script" | "style" | "template" | "noscript" | "title" | "desc" | "defs" | "datalist" => {
                Display::None
            }
            "input" if self.is(node, "type", "hidden") => Display::None,
            _ => self.facts(node).display.unwrap_or_else(|| self.default_display(node)),
        }
    }

    pub(crate) fn is_open(&self, node: NodeId) -> bool {
        self.facts(node).open.unwrap_or_else(|| self.has(node, "open"))
    }

    fn default_display(&self, node: NodeId) -> Display {
        match self.tag(node) {
            _ if self.kind(node) == Kind::Document => Display::Block,
            _ if self.has(node, "hidden") => Display::None,
            "dialog" if !self.is_open(node) => Display::None,
            _ if self.has(node, "popover") && !self.is_open(node) => Display::None,
            "base" | "link" | "meta" | "noframes" | "param" | "rp" | "source" | "track" => Display::None,
            "button" | "input" | "meter" | "progress" | "select" | "textarea" => Display::InlineBlock,
            "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd" | "details"
            | "dialog" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer" | "form" | "h1"
            | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "hgroup" | "hr" | "html" | "legend" | "li" | "main"
            | "menu" | "nav" | "ol" | "optgroup" | "option" | "p" | "pre" | "search" | "section" | "summary"
            | "table" | "tbody" | "td" | "text" | "tfoot" | "th" | "thead" | "tr" | "ul" => Display::Block,
            _ => Display::Inline,
        }
    }
}
