//! What went on around the failing action, and how much each event has to do with it.

mod faults;
mod races;

use std::collections::BTreeSet;
use std::rc::Rc;

use trace_model::{Action, Kind, Level, Message, Request, Trace, url};

use super::{Finding, Scene};
use crate::analysis::requests::is_third_party;
use crate::show::{self, page_text, span};

/// An error of the server, the network or a script.
const GRAVE: i32 = 50;
/// A refusal, which applications often expect.
const REFUSAL: i32 = 40;
const LOGGED: i32 = 30;
/// It followed the last thing that the test did before the failure.
const TRIGGERED: i32 = 25;
/// It shares a word with the failing step.
const RELATED: i32 = 20;
const HINT: i32 = 10;
/// There is a reason to think it harmless.
const DOUBT: i32 = -30;

/// Only the latest of each kind are weighed, which bounds the work on a noisy page.
const LATEST: usize = 40;
const COMMON_WORDS: &[&str] = &[
    "asset",
    "attr",
    "button",
    "cannot",
    "data",
    "error",
    "failed",
    "from",
    "http",
    "index",
    "internal",
    "label",
    "link",
    "name",
    "page",
    "propertie",
    "read",
    "reading",
    "role",
    "spec",
    "static",
    "test",
    "testid",
    "text",
    "that",
    "undefined",
    "with",
];

struct Surroundings<'a> {
    scene: &'a Scene<'a>,
    trace: &'a Trace,
    time: f64,
    page: Option<&'a Rc<str>>,
    /// The last action that set something in motion.
    trigger: Option<usize>,
    /// When the page's present document was asked for.
    loaded: f64,
    /// The start of the last assertion that passed.
    last_pass: f64,
    words: BTreeSet<String>,
    /// What the page's alerts say.
    alerts: Vec<String>,
}

pub fn findings(scene: &Scene) -> Vec<Finding> {
    let around = Surroundings::of(scene);
    let mut found = around.failed_requests();
    found.extend(around.messages());
    found.extend(around.late_requests());
    found.extend(around.reordered_responses());
    found.extend(around.answers());
    found.extend(around.redirect_to_sign_in());
    found
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let all = text
        .split(|letter: char| !letter.is_alphabetic())
        .map(|word| word.to_lowercase().trim_end_matches('s').to_owned());
    all.filter(|word| {
        word.len() >= 3 && !["api", "the", "and", "for"].contains(&&**word) && !COMMON_WORDS.contains(&&**word)
    })
}

impl<'a> Surroundings<'a> {
    fn of(scene: &'a Scene<'a>) -> Self {
        let (trace, time) = (scene.trace, scene.failure.time);
        let last = scene.failure.action.or(trace.action_at(time));
        let page = trace.final_page();
        let earlier = &trace.actions[..last.map_or(0, |last| last + 1)];
        let sets_in_motion = |action: &Action| {
            action.is_navigation()
                || action.is_api_request()
                || (action.is_input() && action.error.is_none() && action.end.is_some())
        };
        let trigger = earlier.iter().rposition(sets_in_motion);
        let passed = earlier
            .iter()
            .rfind(|action| action.kind == Kind::Expect && action.error.is_none() && action.end.is_some());
        let main_frame = scene.snapshot.map(|at| &trace.snapshots.list()[at].frame);
        let document =
            trace.requests.iter().rfind(|it| it.is_document() && it.start <= time && it.frame.as_ref() == main_frame);

        let actions = [scene.action, trigger.map(|at| &trace.actions[at])].into_iter().flatten();
        let subjects =
            actions.flat_map(|it| [it.selector().map(str::to_owned), it.expected(), it.received()]).flatten();
        let title = trace.title().and_then(|title| title.rsplit(" › ").next()).map(str::to_owned);
        let alerts = scene
            .outline
            .nodes
            .iter()
            .filter(|node| matches!(&*node.role, "alert" | "alertdialog") && !node.name.is_empty());
        Self {
            scene,
            trace,
            time,
            page,
            trigger,
            loaded: document.map_or(f64::MIN, |document| document.start),
            last_pass: passed.map_or(f64::MIN, |action| action.start),
            words: subjects.chain(title).flat_map(|text| words(&text).collect::<Vec<_>>()).collect(),
            alerts: alerts.take(2).map(|node| format!("the page shows {}", node.title(&page_text))).collect(),
        }
    }

    fn trigger(&self) -> Option<&'a Action> {
        self.trigger.map(|at| &self.trace.actions[at])
    }

    fn follows_trigger(&self, time: f64) -> bool {
        self.trigger().is_some_and(|trigger| time >= trigger.start)
    }

    /// What an event's time, page and wording add to its weight.
    fn relevance(&self, time: f64, page: Option<&Rc<str>>, text: &str) -> i32 {
        let by_input = self.trace.action_at(time).is_some_and(|at| self.trace.actions[at].is_input());
        let timing = match self.trigger() {
            // Much fails harmlessly while a page loads.
            Some(trigger) if time >= trigger.start && trigger.is_navigation() => HINT,
            Some(trigger) if time >= trigger.start => TRIGGERED,
            _ if time < self.loaded => DOUBT,
            _ if time < self.last_pass => -HINT,
            _ if by_input => HINT,
            _ => 0,
        };
        let elsewhere = page.zip(self.page).is_some_and(|(own, failing)| own != failing);
        let related = words(text).any(|word| self.words.contains(&word));
        timing + when(elsewhere, DOUBT) + when(related, RELATED) + when(!self.alerts.is_empty(), HINT)
    }

    fn request_relevance(&self, request: &Request) -> i32 {
        self.relevance(request.start, request.page.as_ref(), url::path(&request.url))
            + when(is_third_party(self.trace, request), -RELATED)
    }

    /// Such as `it came 12 ms after click #apply began`.
    fn timing(&self, verb: &str, time: f64) -> Option<String> {
        let started = &self.trace.actions[..=self.trace.action_at(time)?];
        let at = started.iter().rposition(|action| action.is_input() || action.is_navigation())?;
        Some(format!("{verb} {} after {} began", span(time - started[at].start), show::action_title(self.trace, at)))
    }

    fn requests(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Request)> + use<'a> {
        let sent = self.trace.requests.partition_point(|request| request.start <= self.time);
        self.trace.requests[..sent].iter().enumerate()
    }

    fn complaints(&self) -> impl DoubleEndedIterator<Item = &'a Message> + use<'a> {
        let logged = self.trace.messages.partition_point(|message| message.time <= self.time);
        let is_own = |message: &&Message| !message.is_about_request();
        self.trace.messages[..logged]
            .iter()
            .filter(|it| matches!(it.level, Level::Exception | Level::Error))
            .filter(is_own)
    }
}

fn when(condition: bool, weight: i32) -> i32 {
    if condition { weight } else { 0 }
}
