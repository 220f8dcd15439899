//! The list of tabs, and which one each client means.

use std::collections::VecDeque;

use chromiumoxide::cdp::browser_protocol::target::TargetInfo;

use crate::browser::reach::{Reach, origin_of};
use crate::failure::{Failure, Result};
use crate::shapes::browser::{TabChoice, TabSummary};
use crate::shapes::manifest::TARGET_ARGUMENT;
use crate::shapes::reply::Next;

const SHORT_ID: usize = 8;
const REMEMBERED: usize = 256;
const LISTED_IN_ERRORS: usize = 12;

#[derive(Default)]
pub struct Targets {
    /// In the order in which they were first seen.
    open: Vec<Target>,
    vanished: VecDeque<Target>,
    /// Each client with its current tab, the most recent last.
    current: VecDeque<(String, String)>,
}

#[derive(Clone)]
struct Target {
    id: String,
    url: String,
    title: String,
    opener: Option<String>,
}

impl Targets {
    /// Says whether this is a new tab, or a new address for one.
    pub fn update(&mut self, info: TargetInfo) -> bool {
        let id = String::from(info.target_id);
        let is_gone = self.vanished.iter().any(|target| target.id == id);
        if info.r#type != "page" || info.subtype.is_some() || info.url.starts_with("devtools:") || is_gone {
            return false;
        }
        // A popup shows the address that it is heading for, but has no title, not even that address, until it is there.
        let url = if info.opener_id.is_some() && info.title.is_empty() { String::new() } else { info.url };
        let target = Target { id, url, title: info.title, opener: info.opener_id.map(Into::into) };
        match self.open.iter_mut().find(|known| known.id == target.id) {
            Some(known) => std::mem::replace(known, target.clone()).url != target.url,
            None => {
                self.open.push(target);
                true
            }
        }
    }

    pub fn remove(&mut self, id: &str) {
        self.vanished.extend(self.open.extract_if(.., |target| target.id == id));
        self.vanished.drain(..self.vanished.len().saturating_sub(REMEMBERED));
    }

    fn get(&self, id: &str) -> Option<&Target> {
        self.open.iter().find(|target| target.id == id)
    }

    pub fn is_open(&self, id: &str) -> bool {
        self.get(id).is_some()
    }

    pub fn url(&self, id: &str) -> String {
        self.get(id).map(|target| target.url.clone()).unwrap_or_default()
    }

    pub fn opener(&self, id: &str) -> Option<String> {
        self.get(id)?.opener.clone()
    }

    pub fn short_id(&self, id: &str) -> String {
        let shared = |other: &Target| other.id.chars().zip(id.chars()).take_while(|(a, b)| a == b).count();
        let longest = self.open.iter().filter(|other| other.id != id).map(shared).max().unwrap_or_default();
        id.chars().take(SHORT_ID.max(longest + 1)).collect()
    }

    fn current(&self, client: &str) -> Option<&str> {
        self.current.iter().find(|(owner, _)| owner == client).map(|(_, id)| id.as_str())
    }

    pub fn has_current(&self, client: &str) -> bool {
        self.current(client).is_some()
    }

    pub fn set_current(&mut self, client: &str, id: Option<&str>) {
        self.current.retain(|(owner, _)| owner != client);
        self.current.extend(id.map(|id| (client.to_owned(), id.to_owned())));
        self.current.drain(..self.current.len().saturating_sub(REMEMBERED));
    }

    pub fn summaries(&self, client: &str, reach: &Reach) -> Vec<TabSummary> {
        let summary = |target: &Target| {
            let withheld = reach.refusal(&target.url);
            let (url, title) = match withheld {
                Some(_) => (origin_of(&target.url), String::new()),
                None => (target.url.clone(), target.title.clone()),
            };
            let current = self.current(client) == Some(&target.id);
            let opener = target.opener.as_ref().map(|opener| self.short_id(opener));
            TabSummary { id: self.short_id(&target.id), url, title, current, opener, withheld }
        };
        self.open.iter().map(summary).collect()
    }

    /// The tab that a call means, with a note if it was followed to a new id. It never guesses.
    pub fn choose(&self, client: &str, choice: &TabChoice, reach: &Reach) -> Result<(String, Option<String>)> {
        let named = choice.target.as_deref().map(str::trim);
        let no_tab = |why: String| Failure::new("no-tab", format!("{why}{}", self.listing(client, reach)));
        let Some(prefix) = named.or(self.current(client)) else {
            return match &self.open[..] {
                [only] => Ok((only.id.clone(), None)),
                [] => Err(no_tab("the browser has no tab".to_owned())),
                _ => Err(no_tab("there is no current tab; name one as the target".to_owned())),
            };
        };
        let is_meant = |target: &&Target| {
            !prefix.is_empty() && target.id.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        match self.open.iter().filter(is_meant).collect::<Vec<_>>()[..] {
            [only] => return Ok((only.id.clone(), None)),
            [] => {}
            _ => return Err(no_tab(format!("several tabs have an id that starts with {prefix:?}"))),
        }

        let Some(gone) = self.vanished.iter().rev().find(is_meant) else {
            return Err(no_tab(format!("no tab has an id that starts with {prefix:?}")));
        };
        let old = self.short_id(&gone.id);
        let twins: Vec<_> = self.open.iter().filter(|open| open.url == gone.url && open.title == gone.title).collect();
        let [twin] = twins[..] else { return Err(no_tab(format!("tab {old} is closed"))) };
        let new = self.short_id(&twin.id);
        if choice.follow_url {
            return Ok((twin.id.clone(), Some(format!("Rebound: tab {old} is gone; followed its URL to {new}"))));
        }
        let message = format!("tab {old} is gone; {new} has the same URL and title, but not its refs");
        Err(Failure::new("target-vanished", message).next(Next::again().with(TARGET_ARGUMENT, new)))
    }

    fn listing(&self, client: &str, reach: &Reach) -> String {
        let tabs = self.summaries(client, reach);
        let lines = tabs.iter().take(LISTED_IN_ERRORS).map(|tab| format!("\n{} {:?} {}", tab.id, tab.title, tab.url));
        let more = (tabs.len() > LISTED_IN_ERRORS).then(|| format!("\nand {} more", tabs.len() - LISTED_IN_ERRORS));
        lines.chain(more).collect()
    }
}
