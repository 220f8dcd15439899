//! Going through the plan, in step with the recorded answers.

use std::rc::Rc;

use tabscope_sdk::browser::{ContextChange, DialogAnswer, TabOperation};
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::{self, Deadline};

use super::judge::{self, Ending, Finding};
use super::pages::Context;
use super::plan::Plan;
use super::recording::{Recording, Step};
use super::{Network, Reproduce, assertion, setup};

/// The least and the most that a step is waited for. The first is for steps that passed in the recording.
const PATIENCE_MS: u64 = 5000;
pub const LONGEST_WAIT_MS: u64 = 30_000;
/// A longer pause between two steps was the test's own doing, and is kept.
const PAUSE_MS: f64 = 250.0;
/// How long a getter, which does not wait by itself, is given to read what it read in the recording.
const READING_MS: u64 = 1000;
/// What a step may meet while the page is not ready for it.
const PASSING: [&str; 13] = [
    "cdp",
    "covered",
    "disabled",
    "frame-gone",
    "misdirected",
    "no-click-box",
    "no-element",
    "no-option",
    "read-only",
    "stale-ref",
    "still-loading",
    "still-waiting",
    judge::UNEXPECTED,
];
/// What ends the call, as no step is to blame.
const FATAL: [&str; 4] = ["app-unreachable", "browser-disconnected", "no-browser", "unknown-tool"];

pub struct Run<'r> {
    pub recording: &'r Recording,
    pub plan: &'r Plan,
    pub args: &'r Reproduce,
    /// The one in use is last.
    pub contexts: Vec<Context<'r>>,
    /// Each step that has been done, with what it read from the page.
    pub done: Vec<(usize, Option<Value>)>,
    /// For each of those, its recorded start, and its tab and that one's mark as it began.
    pub marks: Vec<(f64, Rc<Tab>, u64)>,
    /// The ref of the element that the step before has found, for calls on its handle.
    pub handle: Option<u64>,
    /// Where the pointer is, and which button it holds.
    pub pointer: (f64, f64, Option<String>),
}

impl<'r> Run<'r> {
    pub fn new(recording: &'r Recording, plan: &'r Plan, args: &'r Reproduce) -> Self {
        let (contexts, done, marks, handle, pointer) = Default::default();
        Self { recording, plan, args, contexts, done, marks, handle, pointer }
    }

    pub fn context(&self) -> &Context<'r> {
        self.contexts.last().expect("a context is opened before the first step")
    }

    pub fn context_mut(&mut self) -> &mut Context<'r> {
        self.contexts.last_mut().expect("a context is opened before the first step")
    }

    pub fn tab(&self) -> Rc<Tab> {
        self.context().tab.clone()
    }

    pub fn carry_out(&mut self) -> Result<Ending> {
        let first = self.recording.steps.iter().find(|step| step.class == "Frame");
        self.enter(first.map_or(0, |step| step.context))?;
        self.check_timezone()?;
        let mut findings = Vec::new();
        let mut last_end = (f64::MAX, runtime::now());
        for (position, item) in self.plan.items.iter().enumerate() {
            let step = &self.recording.steps[item.step];
            runtime::progress(position, self.plan.items.len(), &step.shown);
            let failure = item.failure.map(|failure| &self.recording.failures[failure]);
            if let Some(failure) = failure.filter(|_| step.class.is_empty()) {
                findings.push((item.step, judge::own_code(self, failure)));
                continue;
            }
            let outcome = self.prepare(position, step, last_end).and_then(|()| match failure {
                Some(failure) => self.try_failing(step, &failure.message),
                None if step.error.is_some() => self.keep_trying(step, step.duration()),
                None if assertion::is_getter(step) => self.read_as_recorded(position, step),
                None => self.keep_trying(step, step.duration() + PATIENCE_MS),
            });
            last_end = (step.end, runtime::now());
            match (outcome, failure) {
                (Err(error), _) if FATAL.contains(&error.kind.as_str()) => return Err(self.abandon(error)),
                (Ok(value), _) => {
                    findings.extend(failure.map(|_| (item.step, Finding::Passes)));
                    self.done.push((item.step, value));
                }
                (Err(error), Some(failure)) if judge::is_same(step, &failure.message, &error) => {
                    findings.push((item.step, Finding::Same(judge::words(&error))));
                    self.done.push((item.step, None));
                }
                // The test caught this one's failure, and went on.
                (Err(error), None) if step.error.is_some() && !error.is(super::UNREPEATABLE) => {
                    self.done.push((item.step, None))
                }
                (Err(error), _) => {
                    return Ok(Ending::stopped(findings, item.step, judge::divergence(step, failure, &error)));
                }
            }
        }
        if findings.is_empty() {
            self.stage(Plan::stage_before(self.plan.items.len()))?;
            let reached = self.plan.items.last().map_or(0.0, |item| self.recording.steps[item.step].end);
            self.context_mut().catch_up(reached)?;
        }
        Ok(Ending { findings, stop: None })
    }

    /// Makes the context that stands for that recorded one the one in use.
    fn enter(&mut self, recorded: usize) -> Result<()> {
        let context = match self.contexts.iter().position(|context| context.recorded == recorded) {
            Some(place) => self.contexts.remove(place),
            None => Context::open(self.recording, self.plan, self.args, recorded)?,
        };
        self.contexts.push(context);
        Ok(())
    }

    /// Only the browser knows which zones there are.
    fn check_timezone(&self) -> Result<()> {
        let Some(zone) = &self.args.timezone else { return Ok(()) };
        let refused = |_| self.abandon(Error::invalid("`timezone` is a name such as UTC or Asia/Tokyo"));
        self.tab().send_one(setup::timezone(zone))?.check().map_err(refused)
    }

    /// Closes the tabs of a run that has nothing to show.
    fn abandon(&self, error: Error) -> Error {
        for context in &self.contexts {
            // The first failure is the one to tell.
            let _ = context.tab.perform::<()>(&TabOperation::Close);
        }
        error
    }

    fn stage(&self, stage: u32) -> Result<()> {
        self.contexts.iter().try_for_each(|context| context.change(vec![ContextChange::Stage(stage)]).map(drop))
    }

    /// Brings the page to where it was when a step began. `last_end` is the end of the step before, then and now.
    fn prepare(&mut self, position: usize, step: &'r Step, last_end: (f64, f64)) -> Result<()> {
        if step.class != "APIRequestContext" {
            self.enter(step.context)?;
        }
        self.stage(Plan::stage_before(position))?;
        self.context_mut().turn_to(step)?;
        let tab = self.tab();
        self.answer_dialogs(&tab, step)?;
        self.marks.push((step.start, tab.clone(), tab.info().mark));

        let is_failing = self.plan.items[position].failure.is_some();
        let time = if step.is_wait() && !is_failing { step.end } else { step.start };
        let has_waited = self.context_mut().catch_up(time)?;
        let pause = step.start - last_end.0;
        if pause > PAUSE_MS || is_failing {
            runtime::sleep((pause.min(LONGEST_WAIT_MS as f64) - (runtime::now() - last_end.1)) as u32);
        }
        // A back end that is a little slower than CI's is not the failure, unless slowness was.
        let was_slow =
            || self.recording.requests.iter().any(|it| it.start < step.end && it.end.is_none_or(|end| end > step.end));
        if is_failing && self.args.network == Network::Live && !was_slow() {
            self.await_quiet()?;
        }
        if has_waited || is_failing {
            self.settle();
        }
        self.stage(Plan::stage_before(position) + 1)
    }

    pub fn settle(&self) {
        // A page that is being replaced has nothing to show yet.
        let _ = self.tab().main_frame().call_isolated::<()>(include_str!("../scripts/settle.js"), ());
    }

    /// Has dialogs answered as the first one was that followed the latest action.
    fn answer_dialogs(&self, tab: &Tab, step: &Step) -> Result<()> {
        let steps = &self.recording.steps;
        let since = steps.iter().rposition(|other| other.may_act() && other.start <= step.start).map_or(0, |at| at + 1);
        let dialog = steps[since..].iter().take_while(|other| !other.may_act()).find(|other| other.class == "Dialog");
        let answer = dialog.map(|dialog| DialogAnswer {
            accept: dialog.method == "accept",
            text: dialog.params["promptText"].as_str().map(str::to_owned),
        });
        tab.perform::<()>(&TabOperation::AnswerDialogs(answer))?;
        tab.take_turn(None).map(drop)
    }

    fn keep_trying(&mut self, step: &'r Step, wait_ms: u64) -> Result<Option<Value>> {
        let (mut deadline, latest) =
            (Deadline::after(wait_ms.min(LONGEST_WAIT_MS)), Deadline::after(wait_ms + PATIENCE_MS));
        let mut rest_ms = 4;
        loop {
            let was_last = deadline.passed();
            match self.attempt(step) {
                Err(error) if PASSING.contains(&error.kind.as_str()) && !was_last => {}
                outcome => return outcome,
            }
            // The time for which an answer is held back is not the app's.
            if deadline.remaining() < 500 && !latest.passed() && self.context().report()?.held > 0 {
                deadline = Deadline::after(500);
            }
            runtime::sleep(rest_ms.min(deadline.remaining()) as u32);
            rest_ms = (rest_ms * 2).min(100);
        }
    }

    /// Of a run of equal getters, as `expect.poll` makes, only the last one's value let the test go on.
    fn read_as_recorded(&mut self, position: usize, step: &'r Step) -> Result<Option<Value>> {
        let next = self.plan.items.get(position + 1).map(|item| &self.recording.steps[item.step]);
        let recorded = judge::recorded_value(step).filter(|_| next.is_none_or(|next| next.shown != step.shown));
        let deadline = Deadline::after(READING_MS);
        loop {
            let value = self.keep_trying(step, step.duration() + PATIENCE_MS)?;
            if value.as_ref().zip(recorded.as_ref()).is_none_or(|(now, then)| judge::is_equal(now, then))
                || deadline.passed()
            {
                return Ok(value);
            }
            runtime::sleep(20);
        }
    }

    /// Gives the step that failed in the recording the time that it had then.
    fn try_failing(&mut self, step: &'r Step, message: &str) -> Result<Option<Value>> {
        let deadline = Deadline::after(step.duration().min(LONGEST_WAIT_MS));
        let mut outcome = self.keep_trying(step, step.duration());
        // A slower machine may not have come as far as the failure yet.
        let grace = Deadline::after(PATIENCE_MS);
        let is_other = |error: &Error| PASSING.contains(&error.kind.as_str()) && !judge::is_same(step, message, error);
        while outcome.as_ref().is_err_and(is_other) && !grace.passed() {
            outcome = self.keep_trying(step, 100);
        }
        // In a race, an assertion holds for a moment that Playwright's slower polling can miss.
        if outcome.is_ok() && step.is_assertion && self.context().owes_answer()? {
            while self.context().owes_answer()? && !deadline.passed() {
                runtime::sleep(10);
            }
            runtime::sleep(100);
            self.settle();
            let again = self.attempt(step);
            if again.as_ref().is_err_and(|error| judge::is_same(step, message, error)) {
                return again;
            }
        }
        outcome
    }
}
