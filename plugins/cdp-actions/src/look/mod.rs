//! The tools that read a page, and what they share.

mod feed;
mod fence;
pub mod labels;
pub mod meaning;
mod messages;
pub mod perceive;
mod rows;
mod snapshot;
mod view;

use std::hash::{DefaultHasher, Hash, Hasher};

use tabscope_aria::quote;
use tabscope_sdk::prelude::*;
pub use tabscope_sdk::text::clip as clip_to;

/// The room for a reply's body. The rest of the host's 10 KiB is for its head, its fences and `Next:`.
pub const REPLY_BYTES: usize = 9000;

/// A text of the page, as long as an outline shows it.
pub fn clip(text: &str) -> String {
    clip_to(text, 300)
}

/// The line that starts a reply about a page.
pub fn headline(tab: &Tab, title: &str) -> String {
    format!("Tab {} {} {}", tab.id(), quote(&clip_to(title, 100)), clip_to(&tab.url(), 200))
}

/// Such as `1 row` or `2 rows`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('x') { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// The element that a tool is to look at.
pub fn find<'t>(tab: &'t Tab, locator: &Locator) -> Result<Element<'t>> {
    let element = tab.find(locator)?;
    meaning::verify(&element)?;
    Ok(element)
}

/// A URL up to its path. One without a host, such as a `data:` URL, gives its scheme.
fn origin_of(url: &str) -> &str {
    match url.split_once(':') {
        Some((scheme, rest)) => {
            let host = rest.strip_prefix("//").map_or(0, |rest| 2 + rest.find(['/', '?', '#']).unwrap_or(rest.len()));
            &url[..scheme.len() + 1 + host]
        }
        None => url,
    }
}

/// A short stand-in for a value, the same in every process.
fn fingerprint(value: &impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}
