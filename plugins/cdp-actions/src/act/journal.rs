//! What has been done in a tab, kept so that it can be written as a test.
//!
//! Just before each action, one script finds a locator that fits only its element, and tells which of the
//! last receipt's effects have lasted. Keeping the journal never makes an action fail.

use serde::Deserialize;
use tabscope_sdk::browser::{Command, Object, Response, World};
use tabscope_sdk::prelude::*;

use super::field::Field;

const LATEST: &str = "journal";
/// Past this size the latest entries are put aside, so that an action's cost does not grow with the journal.
const CHUNK_BYTES: usize = 4096;
const MOST_CHUNKS: usize = 250;
/// How long a busy page may hold up an action that needs nothing else of it.
const PATIENCE_MS: u64 = 200;

/// What was seen just before an action.
#[derive(Default, Deserialize)]
pub struct Sighting {
    locator: Value,
    spare: Value,
    lasting: Value,
    #[serde(skip)]
    frames: Vec<Value>,
    #[serde(skip)]
    url: String,
    #[serde(skip)]
    mark: u64,
}

impl Sighting {
    /// For sending with other commands. `subject` is an element, or a frame's global object.
    pub fn command(subject: &Object) -> Command {
        subject.command(script!("sighting.js", "locator.js"), (subject.frame().tab().info().mark, true))
    }

    pub fn read(subject: &Object, response: Option<&Response>) -> Self {
        let mut frames: Vec<_> = std::iter::successors(Some(subject.frame().clone()), Frame::parent).collect();
        frames.pop();
        let tab = subject.frame().tab();
        let frames = frames.iter().rev().map(|frame| owner_locator(frame).unwrap_or_default()).collect();
        let seen = response.and_then(|response| response.returned().ok());
        Self { frames, url: tab.url(), mark: tab.info().mark, ..seen.unwrap_or_default() }
    }

    pub fn of(subject: &Object) -> Self {
        Self::read(subject, subject.frame().tab().send_one(Self::command(subject)).ok().as_ref())
    }

    /// For an action that has no element.
    pub fn of_page(tab: &Tab) -> Self {
        // A new tab has nothing to tell, and may not be ready to be asked.
        if matches!(tab.url().as_str(), "" | "about:blank") { Self::unseen(tab) } else { Self::glance(tab, true) }
    }

    fn unseen(tab: &Tab) -> Self {
        Self { url: tab.url(), mark: tab.info().mark, ..Self::default() }
    }

    fn glance(tab: &Tab, is_action: bool) -> Self {
        let page = tab.main_frame().global(World::Isolated);
        let command = page.command(script!("sighting.js", "locator.js"), (tab.info().mark, is_action));
        let responses = tab.send_all(vec![command], Some(PATIENCE_MS)).unwrap_or_default();
        Self::read(&page, responses.first())
    }

    /// The locator alone, for an action's second element.
    pub fn locator_of(element: &Element) -> Value {
        element.isolated().call(script!("locator.js"), ()).unwrap_or_default()
    }

    /// Notes an action that has reached the page. `details` is an object.
    pub fn keep(self, tab: &Tab, action: &str, details: Value) {
        let _ = append(tab, &self.entry(action, details));
    }

    /// As [`keep`](Self::keep), for text that went into a field. A secret is not kept.
    pub fn keep_text(self, field: &Field, action: &str, text: &str) {
        let details =
            if field.before.secret && !text.is_empty() { json!({ "variable": "" }) } else { json!({ "text": text }) };
        self.keep(field.object.frame().tab(), action, details);
    }

    fn entry(self, action: &str, mut details: Value) -> Value {
        let Self { locator, spare, lasting, frames, url, mark } = self;
        let facts = [("action", action.into()), ("url", url.into()), ("mark", mark.into()), ("frames", frames.into())];
        for (name, value) in facts.into_iter().chain([("locator", locator), ("spare", spare), ("lasting", lasting)]) {
            details[name] = value;
        }
        details
    }
}

/// Notes what leaves the page as it is, or cannot be written as a test, without asking the page.
pub fn note(tab: &Tab, action: &str, details: Value) {
    Sighting::unseen(tab).keep(tab, action, details);
}

fn owner_locator(frame: &Frame) -> Result<Value> {
    let parent = frame.parent().ok_or_else(|| Error::not_found("the frame has no parent"))?;
    let owner: Value = parent.send("DOM.getFrameOwner", json!({ "frameId": frame.info().id }))?;
    parent.resolve_node(i64::deserialize(&owner["backendNodeId"])?, World::Isolated)?.call(script!("locator.js"), ())
}

/// The number of chunks that have been put aside, and the entries since, one a line.
fn latest(tab: &Tab) -> Result<(usize, String)> {
    Ok(tab.load(LATEST)?.unwrap_or_default())
}

fn append(tab: &Tab, entry: &Value) -> Result<()> {
    let (chunks, lines) = latest(tab)?;
    let lines = format!("{lines}{entry}\n");
    match () {
        () if chunks == MOST_CHUNKS => Ok(()),
        () if lines.len() < CHUNK_BYTES => tab.store(LATEST, &(chunks, lines)),
        () => tab.store(&format!("{LATEST} {chunks}"), &lines).and_then(|()| tab.store(LATEST, &(chunks + 1, ""))),
    }
}

#[derive(Args)]
pub struct Journal {
    /// Forget it, to start a new test here.
    clear: bool,
}

/// Count or clear the actions that export_test would write for a tab.
#[tool(read_only)]
pub fn journal(tab: &Tab, args: Journal) -> Result<Reply> {
    if args.clear {
        tab.store_bytes(LATEST, None)?;
        return Ok(Reply::text("The journal is empty"));
    }
    let (chunks, last) = latest(tab)?;
    let mut entries = Vec::new();
    for chunk in (0..chunks).map(|chunk| tab.load::<String>(&format!("{LATEST} {chunk}"))).chain([Ok(Some(last))]) {
        entries.extend(chunk?.unwrap_or_default().lines().filter_map(|line| serde_json::from_str::<Value>(line).ok()));
    }
    let (count, is_full) = (entries.len(), chunks == MOST_CHUNKS);
    entries.push(Sighting::glance(tab, false).entry("end", json!({})));
    let text = format!("Actions in the journal: {count}{}", if is_full { ", and it is full" } else { "" });
    Ok(Reply::text(text).with_data(&json!({ "entries": entries, "is_full": is_full })))
}
