//! Asking the agents in a tab's documents. Each is installed when it is first needed.

use std::cell::{Cell, RefCell};

use serde::de::DeserializeOwned;
use tabscope_sdk::browser::{Object, TabOperation, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};

use crate::script;

const ASK: &str = include_str!("page/ask.js");
const NEXT_DOCUMENT: &str = "next-document";
/// A stuck advertisement must not hold up an answer about the app.
const SUBFRAME_PATIENCE_MS: u64 = 3000;

/// React in one tab, for the length of a call.
pub struct React<'t> {
    pub tab: &'t Tab,
    /// Above the number of every agent that has answered. The tab's own count restarts with the broker.
    unused_number: Cell<u64>,
    silent_frames: RefCell<Vec<String>>,
}

impl<'t> React<'t> {
    pub fn new(tab: &'t Tab) -> Self {
        Self { tab, unused_number: Cell::new(0), silent_frames: RefCell::default() }
    }

    /// Asks one frame's agent. Null, or a subframe that fails to answer, gives `None`.
    pub fn ask<T: DeserializeOwned>(&self, frame: &Frame<'t>, question: &str, details: &Value) -> Result<Option<T>> {
        match self.answer(&frame.global(World::Page), question, details) {
            Ok(answer) => Ok(serde_json::from_str(answer.get())?),
            Err(_) if frame.info().parent.is_some() => {
                self.silent_frames.borrow_mut().push(clip(&frame.info().url, 100));
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// Asks about an object of the page, such as an element.
    pub fn ask_about<T: DeserializeOwned>(&self, subject: &Object<'t>, question: &str, details: &Value) -> Result<T> {
        Ok(serde_json::from_str(self.answer(subject, question, details)?.get())?)
    }

    /// The answer of each frame that has one, the main frame first.
    pub fn ask_all<T: DeserializeOwned>(&self, question: &str, details: &Value) -> Result<Vec<(Frame<'t>, T)>> {
        let mut answers = Vec::new();
        for frame in self.tab.frames() {
            answers.extend(self.ask(&frame, question, details)?.map(|answer| (frame, answer)));
        }
        Ok(answers)
    }

    /// The answer of the frame that holds that component.
    pub fn ask_holder<T: DeserializeOwned>(
        &self,
        uid: &str,
        question: &str,
        details: &Value,
    ) -> Result<(Frame<'t>, T)> {
        for frame in self.tab.frames() {
            if let Some(answer) = self.ask(&frame, question, details)? {
                return Ok((frame, answer));
            }
        }
        Err(self.nothing_found(Some(uid)))
    }

    /// Asks an agent that has answered before, for an object.
    pub fn ask_for_object(&self, frame: &Frame<'t>, question: &str, details: &Value) -> Result<Option<Object<'t>>> {
        frame.global(World::Page).call_for_object(ASK, (script::KEY, question, details, true))
    }

    /// The failure when no frame has that component or, with no uid, any root.
    pub fn nothing_found(&self, uid: Option<&str>) -> Error {
        let left_out = self.left_out().map(|note| format!(". {note}")).unwrap_or_default();
        match uid {
            Some(uid) => Error::not_found(format!("Component not found: {}{left_out}", quote(&clip(uid, 40))))
                .next(Next::tool("react_outline").with("target", self.tab.id()).note("uids end on unmount or reload")),
            None => Error::new(
                "no-react",
                format!("No mounted React roots found: this page has not rendered with React 17 or later{left_out}"),
            )
            .next(Next::tool("perceive").with("target", self.tab.id())),
        }
    }

    /// A sentence about a frame that was left out, because it did not answer or policy withholds it.
    pub fn left_out(&self) -> Option<String> {
        if let Some(url) = self.silent_frames.borrow().first() {
            return Some(format!("A frame did not answer, and is left out: {}.", quote(url)));
        }
        let why = self.tab.info().frames.into_iter().find_map(|frame| frame.withheld)?;
        Some(format!("A frame is left out: {why}."))
    }

    fn answer(
        &self,
        subject: &Object<'t>,
        question: &str,
        details: &Value,
    ) -> Result<Box<serde_json::value::RawValue>> {
        let frame = subject.frame();
        let patience = frame.info().parent.is_some().then_some(SUBFRAME_PATIENCE_MS);
        let asking = subject.command(ASK, (script::KEY, question, details, false));
        let mut answer = self.tab.send_all(vec![asking.clone()], patience)?[0].returned::<Option<(u64, _)>>()?;
        if answer.is_none() {
            self.install(frame)?;
            answer = self.tab.send_one(asking)?.returned()?;
        }
        let (number, answer) =
            answer.ok_or_else(|| Error::new("page-changed", "the page navigated during the call"))?;
        self.unused_number.set(self.unused_number.get().max(number + 1));
        Ok(answer)
    }

    fn install(&self, frame: &Frame<'t>) -> Result<()> {
        // Calls that install at the same time each reserve a number for every frame, so no two frames share one.
        let frames = self.tab.frames();
        let first = self.tab.load(NEXT_DOCUMENT)?.unwrap_or(0).max(self.unused_number.get());
        self.tab.store(NEXT_DOCUMENT, &(first + frames.len() as u64))?;
        let place = frames.iter().position(|each| each.info().id == frame.info().id).unwrap_or(0);
        frame.global(World::Page).call_for_object(&script::installer(), (script::KEY, first + place as u64))?;
        self.run_at_load("hook", Some(format!("({})()", include_str!("page/hook.js"))))
    }

    /// Sets or removes a script for the tab's later documents.
    pub fn run_at_load(&self, name: &str, source: Option<String>) -> Result<()> {
        self.tab.perform::<Value>(&TabOperation::InitScript { name: name.to_owned(), source }).map(drop)
    }
}
