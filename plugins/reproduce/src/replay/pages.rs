//! The isolated context that stands for a recorded one, and the tabs that stand for its pages.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use tabscope_sdk::browser::{
    self, BrowserOperation, Command, ContextChange, ContextReport, Isolation, TabChoice, TabOperation,
};
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::{self, Deadline};

use super::answers::{self, Answer};
use super::plan::Plan;
use super::recording::{Recording, Step};
use super::{Network, Reproduce, setup};

const POPUP_WAIT_MS: u64 = 5000;
/// How long the app gets to make a call that it had made by then in the recording.
const CALL_WAIT_MS: u64 = 3000;
const ANSWER_WAIT_MS: u64 = 30_000;

pub struct Context<'r> {
    pub recorded: usize,
    /// One for each of its rules.
    pub answers: Vec<Answer<'r>>,
    /// The tab that was used last.
    pub tab: Rc<Tab>,
    /// The tabs that are in use, each with its page's id in the trace once that is known.
    pages: Vec<(Option<&'r str>, Rc<Tab>)>,
    /// How many pages the test has opened and not used yet.
    unused_pages: usize,
    /// The paths of calls that were waited for in vain.
    given_up: HashSet<&'r str>,
}

impl<'r> Context<'r> {
    pub fn open(recording: &'r Recording, plan: &Plan, args: &Reproduce, recorded: usize) -> Result<Self> {
        let owners: HashMap<_, _> =
            recording.steps.iter().filter_map(|step| Some((step.page.as_ref()?, step.context))).collect();
        let is_own =
            |page: Option<&String>| page.and_then(|page| owners.get(page)).is_none_or(|owner| *owner == recorded);
        let requests: Vec<_> = recording.requests.iter().filter(|request| is_own(request.page.as_ref())).collect();
        let first_page =
            requests.iter().copied().find(|it| it.kind == "document" && it.url.starts_with(&recording.origin));
        let options = recording.contexts.get(recorded).unwrap_or(&Value::Null);

        let overrides = setup::overrides(options, first_page, args.timezone.as_deref());
        let mut isolation = Isolation { url: recording.origin.clone(), overrides, ..Isolation::default() };
        let mut answers = Vec::new();
        if args.network == Network::Recorded {
            (answers, isolation.rules) = answers::rules(recording, plan, &requests);
            isolation.resource_types = ["Fetch", "XHR", "Ping"].map(String::from).into();
            isolation.origins = Some(vec![recording.origin.clone()]);
        }
        let tab = attach(browser::perform(&BrowserOperation::OpenIsolated(isolation))?)?;
        let pages = vec![(None, tab.clone())];
        let context = Self { recorded, answers, tab, pages, unused_pages: 0, given_up: HashSet::new() };
        context.change(setup::initial_state(options, first_page, &recording.origin))?;
        Ok(context)
    }

    pub fn change(&self, changes: Vec<ContextChange>) -> Result<ContextReport> {
        let operation = TabOperation::Context(changes);
        // A popup may have closed itself.
        let mut outcomes = self.pages.iter().map(|(_, tab)| tab.perform(&operation));
        outcomes
            .find(|outcome| !outcome.as_ref().is_err_and(|error| error.is("invalid-arguments")))
            .unwrap_or_else(|| Err(Error::new("tab-closed", "the run's tabs were closed")))
    }

    pub fn report(&self) -> Result<ContextReport> {
        self.change(Vec::new())
    }

    pub fn note_new_page(&mut self) {
        self.unused_pages += 1;
    }

    /// Makes the tab of a step's page the one in use.
    pub fn turn_to(&mut self, step: &'r Step) -> Result<()> {
        let Some(page) = step.page.as_deref() else { return Ok(()) };
        let known = self.pages.iter().position(|(own, _)| *own == Some(page));
        if known.is_none() {
            let is_opened_by_test =
                self.unused_pages > 0 && step.url_before.as_ref().is_none_or(|url| url == "about:blank");
            self.unused_pages -= usize::from(is_opened_by_test);
            if self.pages.iter().all(|(own, _)| own.is_some()) {
                let id = if is_opened_by_test {
                    self.change(vec![ContextChange::NewTab])?.tabs.pop()
                } else {
                    self.popup(POPUP_WAIT_MS)?
                };
                let id = id.ok_or_else(|| Error::new("no-popup", "it is on a page that did not open here"))?;
                self.pages.push((None, attach(id)?));
            }
        }
        let place = known.or_else(|| self.pages.iter().position(|(own, _)| own.is_none())).unwrap_or_default();
        self.pages[place].0 = Some(page);
        self.tab = self.pages[place].1.clone();
        Ok(())
    }

    /// The oldest tab that no step has used yet.
    pub fn popup(&self, wait_ms: u64) -> Result<Option<String>> {
        let deadline = Deadline::after(wait_ms);
        loop {
            let found = self.report()?.tabs.into_iter().find(|id| self.pages.iter().all(|(_, tab)| tab.id() != id));
            if found.is_some() || deadline.passed() {
                return Ok(found);
            }
            runtime::sleep(10);
        }
    }

    pub fn close_page(&mut self) -> Result<()> {
        if self.pages.len() == 1 {
            // The context would end with its last tab.
            let spare = self.change(vec![ContextChange::NewTab])?.tabs.pop().unwrap_or_default();
            self.pages.push((None, attach(spare)?));
        }
        self.tab.perform::<()>(&TabOperation::Close)?;
        self.pages.retain(|(_, tab)| !Rc::ptr_eq(tab, &self.tab));
        self.tab = self.pages[0].1.clone();
        Ok(())
    }

    /// Waits until the app has made the calls, and had the answers, that it had at that time of the recording.
    /// Says whether that took any waiting.
    pub fn catch_up(&mut self, time: f64) -> Result<bool> {
        let (calls, answers) = (Deadline::after(CALL_WAIT_MS), Deadline::after(ANSWER_WAIT_MS));
        let path = |answer: &Answer<'r>| answer.request.url.split('?').next().unwrap_or_default();
        for round in 0.. {
            let progress = self.report()?.rules;
            let due = || self.answers.iter().zip(&progress).filter(|(answer, _)| answer.request.start < time);
            let unmade = due().filter(|(answer, (hits, _))| *hits == 0 && !self.given_up.contains(path(answer)));
            let unmade: Vec<_> = unmade.map(|(answer, _)| path(answer)).collect();
            let is_owed =
                due().any(|(answer, (hits, done))| *hits > 0 && !done && answer.end.is_some_and(|end| end < time));
            if (unmade.is_empty() || calls.passed()) && (!is_owed || answers.passed()) {
                self.given_up.extend(unmade);
                return Ok(round > 0);
            }
            runtime::sleep(4);
        }
        Ok(true)
    }

    /// Whether a call has been made whose answer is still to come.
    pub fn owes_answer(&self) -> Result<bool> {
        let mut progress = self.answers.iter().zip(self.report()?.rules);
        Ok(progress.any(|(answer, (hits, done))| hits > 0 && !done && answer.end.is_some()))
    }
}

/// Also waits for the tab's first document: the browser can crash a page that is led away while it is being set up.
fn attach(id: String) -> Result<Rc<Tab>> {
    let tab = Tab::attach(&TabChoice { target: Some(id), ..TabChoice::default() })?;
    tab.send_all(vec![Command::new("Page.getLayoutMetrics", json!({}))], Some(POPUP_WAIT_MS))?;
    Ok(Rc::new(tab))
}
