//! The tools that read a page, and what they share.

pub mod cascade;
pub mod console;
mod fence;
pub mod findings;
pub mod frame;
pub mod html;
pub mod labels;
pub mod meaning;
pub mod paging;
pub mod perceive;
pub mod pictures;
pub mod responsive;
mod rows;
pub mod status;
pub mod storage;
pub mod summary;
pub mod text;

use std::hash::{DefaultHasher, Hash, Hasher};

use tabscope_aria::{Dom, Tree, quote};
use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets;
pub use tabscope_sdk::text::counted;
pub use tabscope_view::origin_of;
use tabscope_view::{Snapshot, View, not_visible};

use crate::act::locate::{locate, matching};

/// The room for a reply's body. The rest of the host's 10 KiB is for its head, its fences and `Next:`.
pub const REPLY_BYTES: usize = 9000;

/// What stands for a secret that only this pack can recognise.
pub const HIDDEN: &str = "<masked>";

/// At most `limit` characters of a text that is going to be quoted.
pub fn clip_to(text: &str, limit: usize) -> String {
    // Escaped quotes would hide the shape by which a secret is known.
    let masked = text.contains(['"', '\\', '\n']).then(|| secrets::mask(text));
    tabscope_sdk::text::clip(masked.as_deref().unwrap_or(text), limit)
}

/// A text of the page in quotes, with at most `limit` of its characters.
pub fn quoted(text: &str, limit: usize) -> String {
    quote(&clip_to(text, limit))
}

/// A text of the page, as long as an outline shows it.
pub fn clip(text: &str) -> String {
    clip_to(text, 300)
}

/// The line that starts a reply about a page.
pub fn headline(tab: &Tab, title: &str) -> String {
    format!("Tab {} {} {}", tab.id(), quoted(title, 100), clip_to(&tab.url(), 200))
}

/// The element that a tool is to look at. Looking does no harm, so of several that a selector matches it is the first.
pub fn find<'t>(tab: &'t Tab, locator: &Locator) -> Result<Element<'t>> {
    let first = match locator {
        Locator::Selector(selector) => matching(tab, selector, false)?.into_iter().next(),
        Locator::Ref(_) => None,
    };
    first.map_or_else(|| locate(tab, locator, 0), Ok)
}

/// The lines of the page's outline, to compare with those of another moment.
pub fn outline_lines(tab: &Tab) -> Result<Vec<String>> {
    let snapshot = Snapshot::take(tab)?;
    Ok(Tree::of(&View::new(&snapshot, false)?.page, Dom::ROOT).lines(&clip))
}

/// How far the user has zoomed a tab: 1 is not at all.
pub fn zoom(tab: &Tab) -> Result<f64> {
    let metrics: Value = tab.send("Page.getLayoutMetrics", json!({}))?;
    Ok(metrics["cssVisualViewport"]["zoom"].as_f64().unwrap_or(1.0))
}

/// A string in a result of the browser's, or an empty one.
pub fn str_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The items of a list in a result of the browser's, or none.
pub fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A short stand-in for a value, the same in every process.
fn fingerprint(value: &impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}
