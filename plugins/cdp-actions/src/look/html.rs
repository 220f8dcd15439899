//! `html`: the page's markup as it is now.

use tabscope_sdk::prelude::*;

use super::fence::Fenced;
use super::paging::text_page;
use super::{clip_to, find, str_of};

#[derive(Args)]
pub struct Html {
    /// Only this element: a ref or CSS selector.
    #[arg(positional)]
    element: Option<Locator>,
    /// Bytes to skip.
    #[arg(default = 0)]
    offset: usize,
    /// Show secrets unmasked.
    unsafe_full: bool,
}

/// Read the live HTML, with shadow roots.
#[tool(read_only, follow_url)]
pub fn html(tab: &Tab, args: Html) -> Result<Reply> {
    let element = find(tab, &args.element.unwrap_or_else(|| ":root".into()))?;
    let params = json!({ "objectId": element.isolated().id(), "includeShadowDOM": true });
    let found: Value = element.frame().send("DOM.getOuterHTML", params)?;
    let markup = str_of(&found["outerHTML"]);
    let markup = if args.unsafe_full { markup.to_owned() } else { without_passwords(markup) };
    let head = format!("Tab {} {}", tab.id(), clip_to(&tab.url(), 200));
    text_page(tab, &head, &[(Fenced::origin(element.frame().info()), markup)], args.offset)
}

/// Some frameworks copy what is typed into the `value` attribute. The browser writes each attribute as ` name="value"`.
fn without_passwords(markup: &str) -> String {
    let mut parts = markup.split("<input ");
    let mut cleaned = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        // Names and values take turns, up to the first name that holds the end of the tag.
        let mut pieces: Vec<&str> = part.split('"').collect();
        let pairs = pieces.chunks_exact(2).take_while(|pair| !pair[0].contains('>')).count();
        let place = |name: &str| (0..pairs).map(|pair| 2 * pair).find(|&at| pieces[at].trim() == name).map(|at| at + 1);
        let says_password = |name| place(name).is_some_and(|at| pieces[at].to_lowercase().contains("password"));
        if let Some(value) = place("value=").filter(|_| says_password("type=") || says_password("autocomplete=")) {
            pieces[value] = if pieces[value].is_empty() { "" } else { super::HIDDEN };
        }
        cleaned.extend(["<input ", &pieces.join("\"")]);
    }
    cleaned
}
