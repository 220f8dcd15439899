//! The waits that Playwright does in the test's own process. Only their logs say what they were for.

use std::collections::HashSet;

use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::Deadline;

use super::recording::Step;
use super::run::Run;
use super::{Network, unrepeatable};

const QUIET_WAIT_MS: u64 = 3000;

impl Run<'_> {
    /// Fails unless what the step waited for has happened.
    pub fn check_wait(&self, tab: &Tab, step: &Step) -> Result<()> {
        let event = step.params["event"].as_str().or(step.params["info"]["event"].as_str()).unwrap_or_default();
        let logged = |start| step.log.iter().find_map(|line| line.strip_prefix(start));
        let url =
            logged("waiting for navigation to ").map(|rest| rest.rsplit_once(" until ").map_or(rest, |(url, _)| url));
        let call = logged("waiting for response ").or(logged("waiting for request "));
        let has_happened = match (event, url, call) {
            (_, Some(url), _) => {
                self.any_fits(tab, url, vec![tab.refresh()?.frames.swap_remove(0).url])? && is_loaded(tab)?
            }
            (.., Some(call)) => self.any_fits(tab, call, self.calls_since(tab, step, event)?)?,
            ("page" | "popup", ..) => self.context().popup(0)?.is_some(),
            ("", ..) if step.error.is_none() || logged("waiting for navigation").is_none() => {
                self.await_live_calls().and(is_loaded(tab))?
            }
            // The calls that it could have meant are waited for instead.
            ("request" | "requestfailed" | "requestfinished" | "response", ..) if step.error.is_none() => {
                self.await_live_calls().map(|()| true)?
            }
            ("close" | "dialog" | "domcontentloaded" | "framenavigated" | "load", ..) if step.error.is_none() => true,
            _ => return unrepeatable("the trace does not say enough of what it waited for"),
        };
        if has_happened { Ok(()) } else { Err(Error::new("still-waiting", "what it waits for does not happen")) }
    }

    /// The addresses that have been asked for, or have answered, since the step before a wait began.
    fn calls_since(&self, tab: &Tab, step: &Step, event: &str) -> Result<Vec<String>> {
        let earlier = self.marks.iter().filter(|(start, own, _)| *start < step.start && own.id() == tab.id());
        let mark = earlier.map(|(.., mark)| *mark).next_back().unwrap_or_default();
        let method = if event == "response" { "Network.responseReceived" } else { "Network.requestWillBeSent" };
        let events = tab.events(mark, &[method], 0)?.events;
        Ok(events.iter().filter_map(|it| Some(it.params[event]["url"].as_str()?.to_owned())).collect())
    }

    /// `written` is a glob in quotes, or a pattern between slashes.
    fn any_fits(&self, tab: &Tab, written: &str, mut urls: Vec<String>) -> Result<bool> {
        let (source, flags) = match written.strip_prefix('/').and_then(|pattern| pattern.rsplit_once('/')) {
            Some((source, flags)) => (source.to_owned(), flags),
            None => (glob_pattern(written.trim_matches('"')), ""),
        };
        let recorded = urls.iter().map(|url| url.replacen(&self.recording.origin, &self.recording.recorded_origin, 1));
        urls.extend(recorded.collect::<Vec<_>>());
        let expected = json!([{ "regexSource": source, "regexFlags": flags }]);
        tab.main_frame().global(World::Isolated).call(script!("compare.js"), (urls, expected, true, false))
    }

    /// Recorded answers are waited for before each step.
    fn await_live_calls(&self) -> Result<()> {
        if self.args.network == Network::Live { self.await_quiet() } else { Ok(()) }
    }

    /// Waits a little for the page's calls to be answered.
    pub fn await_quiet(&self) -> Result<()> {
        let (tab, deadline) = (self.tab(), Deadline::after(QUIET_WAIT_MS));
        self.settle();
        let (mut mark, mut open) = (tab.refresh()?.document_mark, HashSet::new());
        loop {
            let wait_ms = if open.is_empty() { 0 } else { deadline.remaining() };
            let found = tab.events(mark, &["Network.requestWillBeSent", "Network.loadingF"], wait_ms)?;
            mark = found.mark;
            for event in found.events {
                let id = event.params["requestId"].to_string();
                if event.method.starts_with("Network.loadingF") {
                    open.remove(&id);
                } else if event.params["type"] == "Fetch" || event.params["type"] == "XHR" {
                    open.insert(id);
                }
            }
            if open.is_empty() || deadline.passed() {
                return Ok(());
            }
        }
    }
}

fn is_loaded(tab: &Tab) -> Result<bool> {
    tab.main_frame().call_isolated("function () { return document.readyState !== 'loading' }", ())
}

/// A glob that starts with a slash is relative to the app.
fn glob_pattern(glob: &str) -> String {
    let mut pattern = String::from(if glob.starts_with('/') { "^\\w+://[^/]+" } else { "^" });
    let (mut letters, mut in_group) = (glob.chars().peekable(), false);
    while let Some(letter) = letters.next() {
        in_group = letter == '{' || in_group && letter != '}';
        match letter {
            '*' if letters.next_if_eq(&'*').is_some() => pattern += ".*",
            '*' => pattern += "[^/]*",
            '{' => pattern.push('('),
            '}' => pattern.push(')'),
            ',' if in_group => pattern.push('|'),
            _ if letter.is_ascii_punctuation() => pattern.extend(['\\', letter]),
            _ => pattern.push(letter),
        }
    }
    pattern + "/?$"
}
