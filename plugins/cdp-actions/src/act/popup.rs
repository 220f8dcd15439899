//! A tab that an action opened, and an opener that it may have blocked.

use tabscope_sdk::browser::{self, Command, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::Deadline;

use super::aftermath::Aftermath;
use super::described::address;

const COMMIT_LIMIT_MS: u64 = 10_000;
const PROBE_MS: u64 = 1500;

impl Aftermath<'_> {
    /// Waits until a new tab has a document, and gives words for it.
    pub fn await_popup(&mut self, done: &str) -> Result<Option<String>> {
        if !self.wants_tab {
            return Ok(None);
        }
        self.until(2000, |seen| seen.opened_tab.is_some() || seen.download.is_some())?;
        let Some(id) = self.opened_tab.clone() else { return Ok(None) };
        let deadline = Deadline::after(COMMIT_LIMIT_MS);
        let mut has_probed = false;
        loop {
            self.check_unhindered(done)?;
            match browser::tabs()?.into_iter().find(|tab| tab.id == id) {
                None => {
                    self.gather(200)?;
                    self.check_unhindered(done)?;
                    return Ok(Some("opened a tab that closed at once, as one with a download does".into()));
                }
                // Empty is not about:blank: it is the document before the first one.
                Some(tab) if !tab.url.is_empty() => {
                    return Ok(Some(format!("opened new tab {id} {}", address(&tab.url))));
                }
                Some(_) if deadline.passed() => break,
                Some(_) => self.gather(deadline.remaining().min(500))?,
            }
            if deadline.remaining() < COMMIT_LIMIT_MS - 1000 && !std::mem::replace(&mut has_probed, true) {
                revive(self.tab, done)?;
            }
        }
        let message = format!(
            "{done}, and new tab {id} got no document in {} s. This tab is still usable",
            COMMIT_LIMIT_MS / 1000
        );
        Err(Error::new("popup-uncommitted", message).next(Next::tool("list").note("do not click again")))
    }
}

/// A popup shares its opener's thread, so a script that spins in one blocks both. Ends that script.
pub fn revive(tab: &Tab, done: &str) -> Result<()> {
    let answers = || -> Result<bool> {
        let probe = tab.main_frame().global(World::Page).command("function () {}", ());
        Ok(!tab.send_all(vec![probe], Some(PROBE_MS))?[0].check().is_err_and(|error| error.is("unresponsive")))
    };
    if answers()? {
        return Ok(());
    }
    tab.send_all(vec![Command::new("Runtime.terminateExecution", json!({}))], Some(PROBE_MS))?;
    if answers()? { Ok(()) } else { Err(blocked(tab, done)) }
}

pub fn blocked(tab: &Tab, done: &str) -> Error {
    let message = format!("{done}: the tab does not answer and cannot be used; closing its popups will not free it");
    Error::new("opener-blocked", message).next(Next::tool("open").with("url", tab.url()))
}
