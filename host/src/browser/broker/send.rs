//! Sends a pack's commands to the right frames, within policy and a deadline.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};

use super::cdp::Json;
use super::frames::{Context, Frame};
use super::snapshot;
use super::tab::{State, Tab, crashed, frame_gone};
use crate::browser::methods;
use crate::browser::wire::Scope;
use crate::failure::{Failure, Result};
use crate::shapes::browser::{Batch, Command, SIGNAL_FUNCTION, World};

const DEFAULT_TIMEOUT_MS: u64 = 6000;
const LONGEST_WAIT_MS: u64 = 10 * 60 * 1000;
const PROBES: &str = "tabscope probes";
/// These get through to a page that has crashed or shows a dialog.
const RESCUES: [&str; 3] = ["Page.handleJavaScriptDialog", "Page.reload", "Page.stopLoading"];

pub fn after(milliseconds: u64) -> Instant {
    Instant::now() + Duration::from_millis(milliseconds.min(LONGEST_WAIT_MS))
}

impl State {
    /// That frame, or the main one, if the caller may enter it.
    pub fn enter(&self, frame: Option<&str>, scope: &Scope) -> Result<&Frame> {
        let frame = frame.map_or(Some(self.frames.main()), |id| self.frames.get(id)).ok_or_else(frame_gone)?;
        self.frames.refusal(frame, &scope.reach).map_or(Ok(frame), |why| Err(Failure::policy(why)))
    }

    /// Fails at once where a command could only wait.
    pub fn check_awake(&self) -> Result<()> {
        if self.has_crashed {
            return Err(crashed());
        }
        self.dialogs.blockage().map_or(Ok(()), Err)
    }

    /// The frames that are out of reach, although they share a session with one that is not.
    fn withheld_beside(&self, session: &str, scope: &Scope) -> Vec<String> {
        let withheld = self
            .frames
            .iter()
            .filter(|frame| frame.session == session && self.frames.refusal(frame, &scope.reach).is_some());
        withheld.map(|frame| frame.id.clone()).collect()
    }
}

impl Tab {
    /// `watch` sees each command that is sent.
    pub async fn send(&self, scope: &Scope, batch: Batch, mut watch: impl FnMut(&str, &Command)) -> Vec<Result<Json>> {
        let deadline = after(batch.timeout_ms.unwrap_or(DEFAULT_TIMEOUT_MS));
        let mut sent = Vec::new();
        for mut command in batch.commands {
            let session = self.address(&mut command, scope, deadline).await;
            sent.push(session.map(|session| {
                watch(&session, &command);
                let pending = self.cdp.start(&session, &command.method, command.params.take());
                (session, command, pending)
            }));
        }
        let mut results = Vec::new();
        for sent in sent {
            results.push(match sent {
                Ok((session, command, pending)) => match timeout_at(deadline, pending.reply()).await {
                    Ok(reply) => reply.and_then(|reply| self.release(reply, &session, &command, scope)),
                    Err(_) => Err(self.no_answer()),
                },
                Err(failure) => Err(failure),
            });
        }
        results
    }

    /// Checks a command, fills in its script context, and gives its session.
    async fn address(&self, command: &mut Command, scope: &Scope, deadline: Instant) -> Result<String> {
        if !RESCUES.contains(&command.method.as_str()) {
            self.state.borrow().check_awake()?;
        }
        let ids = |frame: &Frame| (frame.id.clone(), frame.session.clone());
        let (frame, session) = self.state.borrow().enter(command.frame.as_deref(), scope).map(ids)?;
        if scope.reach.is_confined() {
            self.check_nodes_belong(&session, &command.params, deadline).await?;
        }
        if let Some(world) = command.world {
            let context = self.context(&frame, world, &scope.pack, deadline).await?;
            match command.method.as_str() {
                "DOM.resolveNode" => command.params["executionContextId"] = context.id.into(),
                _ => command.params["uniqueContextId"] = context.unique_id.into(),
            }
        }
        let mut state = self.state.borrow_mut();
        if command.method.starts_with("Input.") {
            state.frames.check_all_granted(&scope.reach)?;
        }
        state.is_emulating |= methods::is_override(&command.method);
        let session = state.enter(Some(&frame), scope)?.session.clone();
        let withheld = state.withheld_beside(&session, scope);
        let names_one =
            withheld.iter().any(|frame| command.params["frameId"] == *frame) && command.method != "DOM.getFrameOwner";
        if names_one || !withheld.is_empty() && command.params["pierce"] == true {
            return Err(Failure::policy(format!("{} would reach into a frame that is withheld", command.method)));
        }
        Ok(session)
    }

    /// Nodes are numbered by process, which other tabs and earlier pages may share. Only a node of this session's
    /// own frames resolves without being given a context.
    async fn check_nodes_belong(&self, session: &str, params: &Value, deadline: Instant) -> Result<()> {
        let named = params.get("backendNodeId").into_iter();
        let named = named.chain(params["backendNodeIds"].as_array().into_iter().flatten());
        let resolve =
            |node| self.cdp.start(session, "DOM.resolveNode", json!({ "backendNodeId": node, "objectGroup": PROBES }));
        let probes: Vec<_> = named.map(resolve).collect();
        if !probes.is_empty() {
            self.cdp.post(session, "Runtime.releaseObjectGroup", json!({ "objectGroup": PROBES }));
        }
        for probe in probes {
            timeout_at(deadline, probe.reply()).await.map_err(|_| self.no_answer())??;
        }
        Ok(())
    }

    /// Hands a reply over, unless its frame has meanwhile gone out of reach.
    fn release(&self, reply: Json, session: &str, command: &Command, scope: &Scope) -> Result<Json> {
        let mut state = self.state.borrow_mut();
        state.is_unresponsive = false;
        if command.method.starts_with("Input.") {
            return Ok(reply);
        }
        state.enter(command.frame.as_deref(), scope)?;
        if command.method != "DOMSnapshot.captureSnapshot" {
            return Ok(reply);
        }
        snapshot::without_frames(reply, &state.withheld_beside(session, scope))
    }

    pub fn no_answer(&self) -> Failure {
        let mut state = self.state.borrow_mut();
        if state.is_navigating {
            return Failure::new("still-loading", "the tab is waiting for the server to send a new page");
        }
        state.is_unresponsive = true;
        Failure::new(
            "unresponsive",
            "the page does not answer: it is busy, in an endless loop, discarded, or showing a dialog",
        )
    }

    /// A frame's context in a world. An isolated one is made on first use in each document.
    pub async fn context(&self, frame: &str, world: World, pack: &str, deadline: Instant) -> Result<Context> {
        let name = if world == World::Page { String::new() } else { format!("tabscope {pack}") };
        loop {
            let Some(Frame { session, contexts, .. }) = self.state.borrow().frames.get(frame).cloned() else {
                return Err(frame_gone());
            };
            if world == World::Isolated && self.state.borrow_mut().bindings.insert((session.clone(), name.clone())) {
                self.cdp.post(
                    &session,
                    "Runtime.addBinding",
                    json!({ "name": SIGNAL_FUNCTION, "executionContextName": name }),
                );
            }
            if let Some(context) = contexts.get(&name) {
                return Ok(context.clone());
            }
            if world == World::Page {
                let exists = |state: &State| {
                    state.frames.get(frame).is_none_or(|frame| frame.contexts.contains_key("")).then_some(())
                };
                self.until(deadline, exists).await?.ok_or_else(|| self.no_answer())?;
            } else {
                let made = self.cdp.start(
                    &session,
                    "Page.createIsolatedWorld",
                    json!({ "frameId": frame, "worldName": name }),
                );
                timeout_at(deadline, made.reply()).await.map_err(|_| self.no_answer())??;
            }
            if Instant::now() >= deadline {
                return Err(self.no_answer());
            }
        }
    }
}
