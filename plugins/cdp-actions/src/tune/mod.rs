//! The tools that change the conditions under which a page runs, and those that measure it.

mod conditions;
pub mod emulate;
pub mod inject;
pub mod mock;
pub mod netlog;
pub mod requests;
pub mod screen;
pub mod viewport;
pub mod vitals;

use tabscope_sdk::prelude::*;

use crate::look::counted;

/// What has been overridden in a tab, if anything.
pub fn in_force(tab: &Tab) -> Result<Option<String>> {
    let mut overrides = Vec::from_iter(screen::Screen::chosen(tab)?.map(|screen| format!("viewport {screen}")));
    overrides.extend(emulate::in_force(tab)?);
    let counts = [(mock::rules(tab, None)?.len(), "mock"), (inject::in_force(tab)?.len(), "injection")];
    overrides.extend(counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)));
    Ok((!overrides.is_empty()).then(|| overrides.join(", ")))
}

/// The browser took a change, and the page does not show it.
fn not_applied(tab: &Tab, message: String) -> Error {
    Error::new("not-applied", message).next(Next::tool("status").with("target", tab.id()))
}
