//! Decides whether the page reacted to a gesture, and writes the receipt.

use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime;

use super::aftermath::{Aftermath, Sign, request};
use super::described::{address, brief};
use super::on;
use super::watch::{self, Change, What};

/// How soon a page's reaction begins: if its handlers asked to be called back, and if they did not.
const WINDOW_MS: [f64; 2] = [2000.0, 500.0];
/// How long a late change must stay unrepeated to count as a reaction, in the same two cases. The
/// longer outlasts a clock that ticks each second.
const UNREPEATED_MS: [f64; 2] = [350.0, 1300.0];
/// How many times a reaction may change one thing, as from "Saving" to "Saved", in the same two cases.
const MOST_TIMES: [u32; 2] = [2, 1];
/// The broker stamps events by its own clock, and a timer ends a little late.
const CLOCK_SLACK_MS: f64 = 20.0;
const UNDO_MS: u64 = 200;
const SHOWN: usize = 3;

/// What an action did, in words.
#[derive(Default)]
pub struct Effects {
    pub words: Vec<String>,
    /// The call that shows the result, if there is more to see than the words tell.
    pub next: Option<Next>,
}

impl Aftermath<'_> {
    /// Waits for the page's handlers to finish, and says whether the gesture reached the page at all.
    pub fn await_handlers(&mut self, frame: &Frame) -> Result<bool> {
        let is_over = |seen: &Self| seen.ending.is_some() || seen.miss.is_some() || seen.has_left();
        if !self.until(250, is_over)? {
            // The last event can go to another frame, or be swallowed.
            watch::tell(frame, "end");
            self.until(250, is_over)?;
        }
        Ok(self.begun.is_some() || self.has_left())
    }

    /// What is known to have followed from the action, once navigations and new tabs have arrived.
    pub fn effects(&mut self, done: &str) -> Result<Effects> {
        if self.ending.as_ref().is_some_and(|ending| ending.may_navigate) {
            self.until(500, |seen| seen.has_left() || seen.has_dialog() || seen.has_new_address())?;
        }
        self.check_unhindered(done)?;
        if let Some((field, why)) = self.ending.as_ref().and_then(|ending| ending.invalid.as_ref()) {
            let message = format!("{done}, but the form was not sent: {field} is invalid: {}", brief(why));
            return Err(Error::new("form-invalid", message).next(on(self.tab, "perceive")));
        }

        let mut effects = Effects::default();
        effects.words.extend(self.dialog_words());
        if let Some(popup) = self.await_popup(done)? {
            effects.words.push(popup);
            effects.next = Some(
                self.opened_tab.as_ref().map_or("list".into(), |id| Next::tool("perceive").with("target", id.as_str())),
            );
        }
        let page = self.await_page(done)?;
        effects.words.extend(self.download.as_ref().map(|name| format!("began to download {}", brief(name))));
        if let Some(page) = page {
            effects.words.push(if page == "loaded" { "loaded a new page".into() } else { page });
            effects.next = Some(on(self.tab, "perceive"));
            return Ok(effects);
        }

        self.changes.sort_by_key(|change| change.what);
        let is_telling = |what: What| what < What::Focus || self.changes[0].what >= What::Focus;
        let mut changes: Vec<_> = self
            .changes
            .iter()
            .filter(|change| is_telling(change.what))
            .take(SHOWN)
            .map(|change| change.words())
            .collect();
        changes.dedup();
        effects.words.extend(changes.into_iter().chain(self.deeds.iter().take(SHOWN).cloned()));
        if !self.deeds.is_empty() || self.changes.iter().any(|change| change.what != What::State) {
            effects.next.get_or_insert_with(|| since_action(self.tab));
        }
        Ok(effects)
    }

    /// A toggle whose page has set a timer may yet be put back. Gives the change that did so.
    pub fn await_undoing(&mut self) -> Result<Option<String>> {
        let undoing = |seen: &Self| {
            let first = seen.changes.iter().find(|change| change.what == What::State)?;
            seen.changes.iter().find(|change| change.undoes(first)).map(Change::words)
        };
        let is_toggle = self.changes.iter().any(|change| change.what == What::State);
        if is_toggle && self.ending.as_ref().is_some_and(|ending| ending.scheduled) {
            self.until(UNDO_MS, |seen| undoing(seen).is_some() || seen.has_left())?;
        }
        Ok(undoing(self))
    }

    fn has_new_address(&self) -> bool {
        self.signs.contains_key("address") || self.deeds.iter().any(|deed| deed.contains("address"))
    }

    /// As [`effects`](Self::effects), but if there are none yet, waits for a late one. Empty means that none came.
    pub fn await_effects(&mut self, done: &str) -> Result<Effects> {
        let effects = self.effects(done)?;
        if !effects.words.is_empty() {
            return Ok(effects);
        }
        let case = usize::from(!self.ending.as_ref().is_some_and(|ending| ending.scheduled));
        let began = self.begun.as_ref().map_or_else(runtime::now, |(time, _)| *time);
        let polled = if case == 0 { Vec::new() } else { self.polled_requests(began)? };
        let (mut window_end, mut has_caught_up) = (began + WINDOW_MS[case], false);
        loop {
            let is_candidate = |(key, sign): &(&String, &Sign)| {
                (began..=window_end).contains(&sign.first)
                    && sign.times <= MOST_TIMES[case]
                    && !(sign.is_request && polled.contains(key))
            };
            let candidates = self.signs.iter().filter(is_candidate).map(|(_, sign)| sign);
            let earliest = candidates.min_by(|a, b| a.first.total_cmp(&b.first));
            let mut remaining = earliest.map_or(window_end, |sign| sign.last + UNREPEATED_MS[case]) - runtime::now();
            if remaining <= 0.0 {
                if earliest.is_some() || has_caught_up {
                    let words = earliest.map(|sign| format!("soon after, {}", sign.words)).into_iter().collect();
                    return Ok(Effects { words, next: Some(since_action(self.tab)) });
                }
                // The page may be in the middle of a long render, which is the reaction.
                let delay = self.await_rest();
                (window_end, has_caught_up, remaining) = (window_end + delay, true, 0.0);
            }
            self.gather(remaining.ceil() as u64)?;
            if self.has_left() || self.has_dialog() || !self.changes.is_empty() {
                let effects = self.effects(done)?;
                if !effects.words.is_empty() || runtime::now() > began + WINDOW_MS[0] {
                    return Ok(effects);
                }
            }
        }
    }

    /// Gives how long the page took to be free.
    fn await_rest(&self) -> f64 {
        let asked = runtime::now();
        let rest = |frame: Frame| frame.global(World::Isolated).command("function () {}", ());
        // Whatever keeps the page from answering shows in its events.
        let _ = self.tab.send_all(self.tab.frame(&self.frame).map(rest).into_iter().collect(), Some(8000));
        runtime::now() - asked + CLOCK_SLACK_MS
    }

    /// The requests that the page has been repeating by itself.
    fn polled_requests(&self, began: f64) -> Result<Vec<String>> {
        let earlier = self.tab.events(self.start.saturating_sub(2000), &["Network.requestWillBeSent"], 0)?.events;
        let recent = earlier.iter().filter(|event| (began - 60_000.0..began).contains(&event.time));
        let mut keys: Vec<_> = recent.filter_map(|event| Some(request(event)?.0)).collect();
        keys.sort();
        Ok(keys.chunk_by(|a, b| a == b).filter(|same| same.len() > 1).map(|same| same[0].clone()).collect())
    }

    /// Why a gesture counts as having done nothing.
    pub fn no_change(&self, kind: &str, done: &str) -> Error {
        let mut message = format!("{done}, and the page did not react");
        if let Some(thrown) = &self.thrown {
            message += &format!("; its handler threw {thrown}");
        } else if self.signs.is_empty() {
            message += " (a drawing on a canvas or a write to the clipboard would not be seen)";
        } else {
            message += "; what did change seems to change by itself";
        }
        Error::new(kind, message).next(on(self.tab, if self.thrown.is_some() { "console" } else { "perceive" }))
    }

    /// One line: what was done, what followed, and where the tab is.
    pub fn receipt(&self, done: &str, Effects { mut words, next }: Effects) -> Result<Reply> {
        words.extend(self.thrown.as_ref().map(|thrown| format!("the page threw {thrown}")));
        self.tab.refresh()?;
        let effects = if words.is_empty() { String::new() } else { format!(": {}", words.join("; ")) };
        let data = json!({ "target": self.tab.id(), "done": done, "effects": words, "url": self.tab.url() });
        let reply = Reply::text(format!("{done}{effects} ({})", address(&self.tab.url()))).with_data(&data);
        Ok(next.into_iter().fold(reply, Reply::next))
    }
}

fn since_action(tab: &Tab) -> Next {
    on(tab, "perceive").with("since_action", true)
}

/// An action whose page closes its own tab has had its effect.
pub fn or_closed(outcome: Result<Reply>, done: &str) -> Result<Reply> {
    match outcome {
        Err(error) if error.is("tab-closed") => Ok(Reply::text(format!("{done}: the tab closed")).next("list")),
        outcome => outcome,
    }
}
