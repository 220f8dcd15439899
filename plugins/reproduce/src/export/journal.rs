//! What was done in a tab, as the `journal` tool gives it.

use serde::Deserialize;
use tabscope_sdk::prelude::*;

#[derive(Deserialize)]
pub struct Journal {
    /// The last one is no action, but the page as it is now.
    pub entries: Vec<Entry>,
    pub is_full: bool,
}

pub type Calls = Vec<Call>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub action: String,
    /// The page's address and the tab's mark just before it.
    pub url: String,
    pub mark: u64,
    /// The frame elements on the way to its element.
    pub frames: Vec<Option<Calls>>,
    pub locator: Option<Calls>,
    /// A locator that holds none of the page's text.
    pub spare: Option<Calls>,
    /// What was left by then of the effects of an earlier action.
    pub lasting: Option<Lasting>,
    pub text: String,
    pub texts: Vec<String>,
    /// The text was a secret: the name under which the user gave it, or else empty.
    pub variable: Option<String>,
    pub to: Option<Calls>,
    pub double: bool,
    pub right: bool,
    pub js: bool,
    pub gone: bool,
}

/// One call in a locator, such as `getByRole`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Call {
    pub call: String,
    pub role: Option<String>,
    pub text: Option<String>,
    pub exact: bool,
}

#[derive(Deserialize)]
pub struct Lasting {
    /// That action's.
    pub mark: u64,
    pub texts: Vec<Shown>,
    /// Those of its element that it changed: `checked`, `value`, or an ARIA attribute.
    pub states: Vec<(String, Value)>,
}

#[derive(Deserialize)]
pub struct Shown {
    pub text: String,
    pub locator: Calls,
}
