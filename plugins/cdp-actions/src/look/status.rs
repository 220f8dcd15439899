//! `status`: how a tab stands, even a stuck one.

use tabscope_sdk::browser::{self, World};
use tabscope_sdk::prelude::*;

use super::console::messages::{Level, Messages};
use super::console::wording;
use super::{headline, items_of, quoted, str_of};
use crate::tune::{self, requests::Requests};

const SEEN_KEY: &str = "status mark";
const WAIT_MS: u64 = 1500;
const MESSAGES: usize = 10;

/// Report the tab's load state, requests, overrides, and console entries since the last status.
#[tool(read_only, unsafe_full, follow_url)]
pub fn status(tab: &Tab) -> Result<Reply> {
    let (title, state) = page_state(tab)?;
    let title = match title {
        Some(title) => title,
        None => {
            browser::tabs()?.into_iter().find(|listed| listed.id == tab.id()).map(|tab| tab.title).unwrap_or_default()
        }
    };
    let mut lines = vec![headline(tab, &title), format!("Page: {state}")];
    lines.push(format!("Network: {}", Requests::of(tab, false)?.tally()));
    lines.extend(tune::in_force(tab)?.map(|overrides| format!("Overrides: {overrides}")));

    let messages = Messages::after(tab, tab.load(SEEN_KEY)?.unwrap_or(0))?;
    tab.store(SEEN_KEY, &messages.mark)?;
    let notable: Vec<_> = messages.list.iter().filter(|message| message.level > Level::Debug).collect();
    lines.push(match notable.len() {
        0 => "Console: nothing new".to_owned(),
        count => format!("Console: {count} new ({})", messages.tally()),
    });
    let earlier = notable.len().saturating_sub(MESSAGES);
    lines.extend(wording::entries(tab, &notable[earlier..], 200, 1));
    let next = (earlier > 0).then(|| Next::tool("console").with("target", tab.id()).note("the earlier entries"));
    Ok(next.into_iter().fold(Reply::text(lines.join("\n")), Reply::next))
}

/// The page's title, if it answers, and its state.
fn page_state(tab: &Tab) -> Result<(Option<String>, String)> {
    if let Some(dialog) = tab.info().dialog {
        return Ok((None, format!("blocked by a native {} dialog {}", dialog.kind, quoted(&dialog.message, 200))));
    }
    let command = tab.main_frame().global(World::Isolated).command(include_str!("status.js"), ());
    match tab.send_all(vec![command], Some(WAIT_MS)).and_then(|answers| answers[0].returned::<Value>()) {
        Ok(page) => {
            let state: Vec<_> = items_of(&page["state"]).iter().map(str_of).collect();
            Ok((Some(str_of(&page["title"]).to_owned()), state.join(", ")))
        }
        Err(error) if error.is("unresponsive") => Ok((None, "not answering".to_owned())),
        Err(error) => Err(error),
    }
}
