//! What the browser and the page report once an action has begun, gathered from the tab's events.

use std::collections::BTreeMap;

use tabscope_sdk::browser::{DialogAnswer, Event};
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::Deadline;

use super::described::{Described, address, brief};
use super::loading::Loading;
use super::on;
use super::watch::{Change, Ending, Gesture, News, Signal};

const EVENTS: &[&str] = &[
    "Page.",
    "Tabscope.",
    "DOMStorage.",
    "Runtime.bindingCalled",
    "Runtime.exceptionThrown",
    "Network.requestWillBeSent",
    "Network.responseReceived",
    "Network.loadingFailed",
    "Network.webSocketFrameSent",
    "Network.webSocketCreated",
];

/// Changes this close together happened at one time.
const BURST_MS: f64 = 120.0;

#[derive(Args)]
pub struct Dialogs {
    /// Accept a confirm, prompt or beforeunload dialog.
    pub accept_dialog: bool,
}

/// Something that happened outside the page's handlers, and so may or may not be the gesture's doing.
pub struct Sign {
    pub words: String,
    pub first: f64,
    pub last: f64,
    /// How many separate times it happened.
    pub times: u32,
    pub is_request: bool,
}

pub struct Aftermath<'t> {
    pub tab: &'t Tab,
    /// The mark at which the action began.
    pub start: u64,
    mark: u64,
    gesture: u64,
    /// The frame that is acted in.
    pub frame: String,
    /// When the gesture reached the page, and what it reached.
    pub begun: Option<(f64, Described)>,
    pub miss: Option<Described>,
    pub ending: Option<Ending>,
    /// Certainly the gesture's doing.
    pub changes: Vec<Change>,
    pub deeds: Vec<String>,
    pub signs: BTreeMap<String, Sign>,
    pub loading: Loading,
    pub wants_tab: bool,
    pub opened_tab: Option<String>,
    pub download: Option<String>,
    pub thrown: Option<String>,
    dialogs: Vec<(String, String, bool)>,
    blocked: Option<String>,
}

impl<'t> Aftermath<'t> {
    /// Takes the tab's turn. Everything from here on counts.
    pub fn begin(tab: &'t Tab, accept_dialog: bool) -> Result<Self> {
        let info = tab.take_turn(accept_dialog.then_some(DialogAnswer { accept: true, text: None }))?;
        Ok(Self::since(tab, info.mark))
    }

    fn since(tab: &'t Tab, mark: u64) -> Self {
        let frame = tab.main_frame().info().id.clone();
        let (begun, miss, ending, changes, deeds, signs) = Default::default();
        let (gesture, wants_tab, opened_tab, download, thrown, dialogs, blocked) = Default::default();
        let loading = Loading::new(&frame);
        Self {
            tab,
            start: mark,
            mark,
            gesture,
            frame,
            begun,
            miss,
            ending,
            changes,
            deeds,
            signs,
            loading,
            wants_tab,
            opened_tab,
            download,
            thrown,
            dialogs,
            blocked,
        }
    }

    /// Forgets what has happened so far, such as the load during which an element was awaited.
    pub fn restart(&mut self, frame: &Frame, gesture: Option<&Gesture>) -> Result<()> {
        *self = Self::since(self.tab, self.tab.refresh()?.mark);
        self.frame = frame.info().id.clone();
        self.gesture = gesture.map_or(0, |gesture| gesture.id);
        Ok(())
    }

    /// Takes in events until `is_enough`, and says whether it came to that in time.
    pub fn until(&mut self, wait_ms: u64, is_enough: impl Fn(&Self) -> bool) -> Result<bool> {
        let deadline = Deadline::after(wait_ms);
        while !is_enough(self) {
            let remaining = deadline.remaining();
            self.gather(remaining)?;
            if remaining == 0 {
                return Ok(is_enough(self));
            }
        }
        Ok(true)
    }

    pub fn gather(&mut self, wait_ms: u64) -> Result<()> {
        let found = self.tab.events(self.mark, EVENTS, wait_ms)?;
        self.mark = found.mark;
        found.events.iter().for_each(|event| self.take(event));
        Ok(())
    }

    /// Whether the effect lies outside the document, which then may not answer any more.
    pub fn has_left(&self) -> bool {
        self.loading.has_begun() || self.wants_tab || self.download.is_some() || self.blocked.is_some()
    }

    /// Whether no page is to be expected any more.
    pub fn is_diverted(&self) -> bool {
        self.download.is_some() || self.check_unhindered("").is_err()
    }

    pub fn has_dialog(&self) -> bool {
        !self.dialogs.is_empty()
    }

    /// Between the page's signals, which travel in order with its other events.
    fn is_in_handlers(&self) -> bool {
        self.begun.is_some() && self.ending.is_none()
    }

    fn take(&mut self, event: &Event) {
        let params = &event.params;
        let text = |pointer: &str| params.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        let is_own_frame = params["frameId"] == self.frame;
        match event.method.as_str() {
            "Runtime.bindingCalled" => match serde_json::from_str::<Signal>(text("/payload")) {
                Ok(signal) if signal.id == self.gesture => self.hear(signal.news, event.time),
                _ => {}
            },
            "Tabscope.dialogAnswered" => {
                self.dialogs.push((text("/type").into(), text("/message").into(), params["accepted"] == true))
            }
            "Tabscope.requestBlocked" if params["subframe"] == false => self.blocked = Some(text("/reason").into()),
            "Tabscope.requestBlocked" => self.deeds.push(format!("a frame from {} was blocked", text("/origin"))),
            "Page.windowOpen" => self.wants_tab = true,
            "Tabscope.tabOpened" if params["new"] == true => {
                (self.wants_tab, self.opened_tab) = (true, Some(text("/id").into()))
            }
            "Page.downloadWillBegin" => self.download = Some(text("/suggestedFilename").into()),
            "Tabscope.downloadBegan" => self.download = Some(text("/name").into()),
            "Runtime.exceptionThrown" if self.is_in_handlers() => {
                self.thrown = text("/exceptionDetails/exception/description").lines().next().map(brief);
            }
            "Page.navigatedWithinDocument" if is_own_frame => {
                self.notice("address".into(), "the address changed".into(), event, false)
            }
            "Page.frameRequestedNavigation"
                if params["disposition"] == "currentTab" && (is_own_frame || self.is_in_handlers()) =>
            {
                self.loading.follow(text("/frameId"));
            }
            "Network.webSocketFrameSent" | "Network.webSocketCreated" => {
                self.notice("socket".into(), "sent on a WebSocket".into(), event, true)
            }
            // These are told late, so they never count as certain.
            method if method.starts_with("DOMStorage.") => {
                self.sign(format!("storage {}", text("/key")), "wrote to web storage".into(), event.time, false);
            }
            _ => {}
        }
        if let Some((key, words)) = request(event) {
            self.notice(key, words, event, true);
        }
        self.loading.take(event);
    }

    fn hear(&mut self, news: News, time: f64) {
        match news {
            News::Begin { element } => {
                self.begun = Some((time, element));
                self.signs.values_mut().for_each(|sign| sign.first = 0.0);
            }
            News::Miss { element } => self.miss = Some(element),
            News::End(mut ending) => {
                self.changes.append(&mut ending.changes);
                self.ending = Some(ending);
            }
            News::Change(change) if change.certain => self.changes.push(change),
            News::Change(change) => self.sign(change.key.to_string(), change.words(), time, false),
        }
    }

    fn notice(&mut self, key: String, words: String, event: &Event, is_request: bool) {
        if self.is_in_handlers() && !self.signs.contains_key(&key) {
            self.deeds.push(words);
        } else {
            self.sign(key, words, event.time, is_request);
        }
    }

    fn sign(&mut self, key: String, words: String, time: f64, is_request: bool) {
        let sign = self.signs.entry(key).or_insert(Sign { words, first: time, last: time, times: 1, is_request });
        if time - sign.last > BURST_MS {
            (sign.last, sign.times) = (time, sign.times + 1);
        }
    }

    /// Fails if policy or an unanswered question stopped the action.
    pub fn check_unhindered(&self, done: &str) -> Result<()> {
        if let Some(reason) = &self.blocked {
            let message = format!("{done}, and the page that it led to was blocked: {reason}");
            return Err(
                Error::new("policy", message).next(on(self.tab, "perceive").note("do not work around the policy"))
            );
        }
        let accept = || Next::again().with("accept_dialog", true);
        match self.dialogs.iter().find(|(kind, _, accepted)| !accepted && kind != "alert") {
            Some((kind, ..)) if kind == "beforeunload" => {
                let message = format!("{done}, but the page asked to stay (beforeunload), so the tab was not left");
                Err(Error::new("navigation-cancelled", message).next(accept().note("loses unsaved changes")))
            }
            Some((kind, question, _)) => {
                let question = tabscope_sdk::text::quote(&tabscope_sdk::text::clip(question, 500));
                Err(Error::new("native-dialog", format!("{done}, and the page's {kind} was dismissed: {question}"))
                    .next(accept()))
            }
            None => Ok(()),
        }
    }

    pub fn dialog_words(&self) -> impl Iterator<Item = String> {
        self.dialogs.iter().take(3).map(|(kind, message, accepted)| {
            format!("{} {kind} {}", if *accepted { "accepted" } else { "dismissed" }, brief(message))
        })
    }
}

/// A request that a script made: what it has in common with its repetitions, and words for it.
pub fn request(event: &Event) -> Option<(String, String)> {
    let is_scripted =
        ["Fetch", "XHR", "Ping", "EventSource", "Script"].iter().any(|kind| event.params["type"] == *kind);
    if event.method != "Network.requestWillBeSent" || !is_scripted {
        return None;
    }
    let (method, url) = (event.params["request"]["method"].as_str()?, event.params["request"]["url"].as_str()?);
    let bare = url.split(['?', '#']).next()?;
    Some((format!("{method} {bare}"), format!("requested {method} {}", address(bare))))
}
