//! How receipts name elements and quote pages.

use std::fmt;

use serde::Deserialize;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};

use crate::look::meaning;

/// An element as `dom.js` describes it: its tag with an id or a class, and its text.
#[derive(Clone, Debug, Deserialize)]
pub struct Described(String, pub String);

impl fmt::Display for Described {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&tag(&self.0))?;
        if self.1.is_empty() { Ok(()) } else { write!(out, " {}", brief(&self.1)) }
    }
}

impl Described {
    /// The page's whole text is no name for its body.
    pub fn without_page_text(&self) -> String {
        if self.0.starts_with("body") || self.0.starts_with("html") { "the page".to_owned() } else { self.to_string() }
    }

    /// The element as `perceive` showed it, if a ref named it.
    pub fn name(&self, element: &Element) -> String {
        meaning::shown(element).map_or_else(|| self.to_string(), |shown| format!("{shown} {element}"))
    }
}

pub fn tag(tag: &str) -> String {
    format!("<{}>", clip(tag, 60).escape_debug())
}

/// A page's text, short and in quotes.
pub fn brief(text: &str) -> String {
    quote(&clip(text, 80))
}

pub fn address(url: &str) -> String {
    clip(url, 200)
}
