//! An attached tab: its sessions, and all that its events tell.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use tokio::sync::{Mutex, Notify};
use tokio::time::{Instant, timeout_at};

use super::cdp::{BROWSER, Cdp};
use super::dialogs::Dialogs;
use super::events::EventLog;
use super::frames::Frames;
use super::refs::Refs;
use super::source_maps::SourceMaps;
use crate::browser::reach::Reach;
use crate::failure::{Failure, Result};
use crate::shapes::browser::MockRule;

/// What one pack may keep for one tab.
const STATE_LIMIT: usize = 32 << 20;
/// Frequent, and of use to no pack.
const UNRECORDED: [&str; 5] =
    ["Network.dataReceived", "Network.policyUpdated", "Page.screencast", "Runtime.executionContext", "Target."];

pub struct Tab {
    pub id: String,
    pub cdp: Rc<Cdp>,
    pub state: RefCell<State>,
    pub turn: Arc<Mutex<()>>,
    changed: Notify,
}

#[derive(Default)]
pub struct State {
    pub frames: Frames,
    pub events: EventLog,
    pub refs: Refs,
    pub dialogs: Dialogs,
    pub mocks: Vec<MockRule>,
    /// The grants of the packs that left the mocks, which last while the tab goes elsewhere.
    pub mock_reach: Reach,
    pub source_maps: SourceMaps,
    /// The page's own session first, then one for each frame in another process.
    pub sessions: Vec<String>,
    /// The sessions that have not told their frames yet.
    pub starting: HashSet<String>,
    /// The sessions and names of the isolated worlds that can signal.
    pub bindings: HashSet<(String, String)>,
    /// By pack and name, each init script's source and its id in each session.
    pub init_scripts: BTreeMap<(String, String), (String, HashMap<String, Value>)>,
    pub document_mark: u64,
    /// While the main frame waits for a new document, the browser holds back commands for the page.
    pub is_navigating: bool,
    pub is_unresponsive: bool,
    pub has_crashed: bool,
    pub has_focus: bool,
    pub is_emulating: bool,
    kept: HashMap<String, HashMap<String, String>>,
    ended: Option<Failure>,
}

impl Tab {
    pub fn attach(cdp: Rc<Cdp>, id: &str, url: String) -> Rc<Self> {
        let state = RefCell::new(State { frames: Frames::new(id, url), ..State::default() });
        let tab = Rc::new(Self { id: id.to_owned(), cdp, state, turn: Arc::default(), changed: Notify::new() });
        let this = tab.clone();
        tab.cdp.post_then(
            BROWSER,
            "Target.attachToTarget",
            json!({ "targetId": id, "flatten": true }),
            move |attached| match attached.map(parse) {
                Ok(attached) => this.start_session(&attached["sessionId"], &json!(this.id), &Value::Null),
                Err(failure) => this.end(failure),
            },
        );
        tab
    }

    fn start_session(self: &Rc<Self>, session: &Value, frame: &Value, parent: &Value) {
        let session = session.as_str().unwrap_or_default();
        let mut state = self.state.borrow_mut();
        state.frames.place(frame, parent, session);
        state.sessions.push(session.to_owned());
        state.starting.insert(session.to_owned());
        drop(state);

        let post = |method, params| self.cdp.post(session, method, params);
        post("Page.enable", json!({}));
        self.load_frames(session);
        post("Inspector.enable", json!({}));
        post("Runtime.enable", json!({}));
        post("Log.enable", json!({}));
        post("DOMStorage.enable", json!({}));
        post(
            "Network.enable",
            json!({ "maxTotalBufferSize": 32 << 20, "maxResourceBufferSize": 8 << 20, "maxPostDataSize": 64 << 10 }),
        );
        let frames_only = json!([{ "type": "iframe" }]);
        let follow =
            json!({ "autoAttach": true, "waitForDebuggerOnStart": false, "flatten": true, "filter": frames_only });
        // Its reply comes after the frames that exist already have been announced.
        let (this, started) = (self.clone(), session.to_owned());
        self.cdp.post_then(session, "Target.setAutoAttach", follow, move |_| {
            this.change(|state| state.starting.remove(&started))
        });
        self.intercept(session);
        self.install_init_scripts(session);
        self.changed.notify_waiters();
    }

    fn load_frames(self: &Rc<Self>, session: &str) {
        let (this, owner) = (self.clone(), session.to_owned());
        self.cdp.post_then(session, "Page.getFrameTree", json!({}), move |tree| {
            this.change(|state| tree.map(|tree| state.frames.load_tree(&owner, &parse(tree)["frameTree"])));
        });
    }

    pub fn session(&self) -> String {
        self.state.borrow().sessions.first().cloned().unwrap_or_default()
    }

    pub fn has_session(&self, session: &str) -> bool {
        self.state.borrow().sessions.iter().any(|own| own == session)
    }

    pub fn has_override(&self) -> bool {
        let state = self.state.borrow();
        state.is_emulating || !state.mocks.is_empty() || state.dialogs.standing.is_some()
    }

    pub fn has_ended(&self) -> bool {
        self.state.borrow().ended.is_some()
    }

    pub fn end(&self, failure: Failure) {
        self.change(|state| state.ended = Some(failure.clone()));
        self.abandon(&failure);
    }

    /// Fails the commands that the page will not answer.
    pub fn abandon(&self, failure: &Failure) {
        let sessions = self.state.borrow().sessions.clone();
        self.cdp.abandon(|session| sessions.iter().any(|own| own == session), failure);
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) {
        change(&mut self.state.borrow_mut());
        self.changed.notify_waiters();
    }

    /// Waits until `check` gives something. Past the deadline, there is nothing; if the tab ends, that is the failure.
    pub async fn until<T>(&self, deadline: Instant, mut check: impl FnMut(&State) -> Option<T>) -> Result<Option<T>> {
        loop {
            let found = check(&self.state.borrow());
            if found.is_some() {
                return Ok(found);
            }
            if let Some(failure) = &self.state.borrow().ended {
                return Err(failure.clone());
            }
            // A timer takes up to a millisecond to notice that it is already due.
            if Instant::now() >= deadline || timeout_at(deadline, self.changed.notified()).await.is_err() {
                return Ok(None);
            }
        }
    }

    /// Waits for the first sight of the tab's frames, but not long: a stuck tab can still be closed or navigated.
    pub async fn ready(&self) -> Result<()> {
        let attached = self.until(Instant::now() + Duration::from_secs(15), |state| state.sessions.first().map(drop));
        attached.await?.ok_or_else(|| Failure::new("unresponsive", "the browser did not attach to the tab"))?;
        let is_ready = |state: &State| state.starting.is_empty() || state.is_unresponsive || state.has_crashed;
        if self.until(Instant::now() + Duration::from_secs(2), |state| is_ready(state).then_some(())).await?.is_none() {
            self.change(|state| state.starting.clear());
        }
        Ok(())
    }

    pub fn kept(&self, pack: &str, key: &str) -> Option<String> {
        self.state.borrow().kept.get(pack)?.get(key).cloned()
    }

    pub fn keep(&self, pack: &str, key: String, value: Option<String>) -> Result<()> {
        let mut state = self.state.borrow_mut();
        let kept = state.kept.entry(pack.to_owned()).or_default();
        let Some(value) = value else {
            kept.remove(&key);
            return Ok(());
        };
        let size = |(key, value): (&String, &String)| 64 + key.len() + value.len();
        let others: usize = kept.iter().filter(|(other, _)| **other != key).map(size).sum();
        if others + size((&key, &value)) > STATE_LIMIT {
            return Err(Failure::new("limit", format!("a pack may keep {} MiB for one tab", STATE_LIMIT >> 20)));
        }
        kept.insert(key, value);
        Ok(())
    }

    /// Records one of the host's own events.
    pub fn announce(&self, method: &str, params: Value) {
        self.record(&self.session(), method, &to_raw_value(&params).expect("plain JSON"));
    }

    fn record(&self, session: &str, method: &str, params: &RawValue) {
        self.change(|State { frames, events, .. }| {
            let root = frames.root_of(session)?;
            events.record(root.id.clone(), frames.whereabouts(root), method, params.to_owned());
            Some(())
        });
    }

    pub fn on_event(self: &Rc<Self>, session: &str, method: &str, params: &RawValue) {
        let is_tracked = ["Page.", "Runtime.executionContext", "Target.", "Inspector.", "Fetch."];
        if is_tracked.iter().any(|start| method.starts_with(start)) {
            self.track(session, method, &parse(params));
        }
        if method == "Debugger.scriptParsed" {
            let mut script = parse(params);
            self.state.borrow_mut().note_script(session, &mut script);
            self.record(session, method, &to_raw_value(&script).expect("plain JSON"));
        } else if method.starts_with("DOMStorage.") {
            // That something was stored is news; the value is often a token.
            self.record(session, method, &to_raw_value(&json!({ "key": parse(params)["key"] })).expect("plain JSON"));
        } else if !UNRECORDED.iter().chain(&["Fetch."]).any(|start| method.starts_with(start)) {
            self.record(session, method, params);
        }
    }

    fn track(self: &Rc<Self>, session: &str, method: &str, params: &Value) {
        self.change(|state| state.frames.on_event(session, method, params));
        let is_page = session == self.session();
        let is_main = params["frameId"] == self.state.borrow().frames.main().id;
        match method {
            "Target.attachedToTarget" => {
                let (target, root) =
                    (&params["targetInfo"], json!(self.state.borrow().frames.root_of(session).map(|root| &root.id)));
                self.start_session(
                    &params["sessionId"],
                    &target["targetId"],
                    target.get("parentFrameId").unwrap_or(&root),
                );
            }
            "Target.detachedFromTarget" => self.end_session(params["sessionId"].as_str().unwrap_or_default()),
            "Page.frameNavigated" => self.on_new_document(session, params),
            "Page.frameStartedNavigating" if is_main => self.change(|state| state.is_navigating = true),
            "Page.frameStoppedLoading" | "Page.navigatedWithinDocument" if is_main => {
                self.change(|state| state.is_navigating = false)
            }
            "Page.javascriptDialogOpening" => self.on_dialog(params),
            "Page.javascriptDialogClosed" => self.change(|state| state.dialogs.open = None),
            "Page.screencastFrame" => {
                self.cdp.post(session, "Page.screencastFrameAck", json!({ "sessionId": params["sessionId"] }));
            }
            "Fetch.requestPaused" => self.answer_request(session, params),
            "Inspector.targetCrashed" if is_page => {
                self.change(|state| state.has_crashed = true);
                self.abandon(&crashed());
            }
            "Inspector.targetReloadedAfterCrash" if is_page => self.change(|state| state.has_crashed = false),
            _ => {}
        }
    }

    fn on_new_document(self: &Rc<Self>, session: &str, params: &Value) {
        self.change(|state| {
            let State { frames, refs, .. } = state;
            refs.forget_unless(|frame| params["frame"]["id"] != frame && frames.get(frame).is_some());
            if params["frame"]["parentId"].is_null() {
                state.document_mark = state.events.mark;
                state.source_maps = SourceMaps::default();
                (state.is_navigating, state.is_unresponsive, state.has_crashed) = (false, false, false);
            }
        });
        if params["type"] == "BackForwardCacheRestore" {
            // The old document's frames are still listed, and the restored one's contexts were told too early.
            self.change(|state| state.frames.remove_below_in(session));
            self.cdp.post(session, "Runtime.disable", json!({}));
            self.load_frames(session);
            self.cdp.post(session, "Runtime.enable", json!({}));
            self.change(|state| state.bindings.retain(|(bound, _)| bound != session));
        }
    }

    fn end_session(&self, session: &str) {
        self.change(|state| {
            state.frames.remove_session(session);
            state.sessions.retain(|own| own != session);
            state.starting.remove(session);
            state.bindings.retain(|(bound, _)| bound != session);
            state.init_scripts.values_mut().for_each(|(_, ids)| drop(ids.remove(session)));
        });
        self.cdp.abandon(|other| other == session, &frame_gone());
    }
}

pub fn parse(json: &RawValue) -> Value {
    serde_json::from_str(json.get()).unwrap_or_default()
}

pub fn crashed() -> Failure {
    Failure::new("tab-crashed", "the tab's page has crashed")
}

pub fn frame_gone() -> Failure {
    Failure::new("frame-gone", "the frame is no longer on the page")
}
