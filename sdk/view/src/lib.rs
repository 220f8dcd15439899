//! A live page, captured and made ready for the accessibility engine.

mod boxes;
mod feed;
mod snapshot;
mod unseen;
mod view;

use tabscope_sdk::prelude::*;

pub use self::snapshot::Snapshot;
pub use self::view::{Origin, View};

/// The failure for an element that is to be looked at and is not displayed.
pub fn not_visible(element: &Element) -> Error {
    let next = Next::tool("perceive").with("target", element.frame().tab().id());
    Error::new("not-visible", format!("{element} is on the page but is not displayed")).next(next)
}

/// A URL up to its path. One without a host, such as a `data:` URL, gives its scheme.
pub fn origin_of(url: &str) -> &str {
    match url.split_once(':') {
        Some((scheme, rest)) => {
            let host = rest.strip_prefix("//").map_or(0, |rest| 2 + rest.find(['/', '?', '#']).unwrap_or(rest.len()));
            &url[..scheme.len() + 1 + host]
        }
        None => url,
    }
}
