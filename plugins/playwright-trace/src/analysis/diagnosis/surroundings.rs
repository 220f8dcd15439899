//! What went wrong around the failing action: requests, exceptions and timing.

use std::collections::BTreeSet;
use std::rc::Rc;

use trace_model::text::headline;
use trace_model::{Action, Kind, Level, Message, Request, Trace, url};

use super::{CERTAIN, Finding, Scene};
use crate::analysis::blocker::Blocker;
use crate::analysis::requests::{Flights, carries_data, is_background, is_third_party};
use crate::show::{self, line, page_text, request_name, span};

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

/// How soon after a failed request the page's own complaint is taken to be about it.
const REACTION_MS: f64 = 500.0;
const SLOW_MS: f64 = 250.0;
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

    fn failed_requests(&self) -> Vec<Finding> {
        let matters =
            |request: &Request| !is_background(request) && (!request.is_static() || request.resource_type == "script");
        let failed = self.requests().rev().filter(|(_, request)| request.failed() && matters(request));
        failed.take(LATEST).map(|(index, request)| self.failed_request(index, request)).collect()
    }

    fn failed_request(&self, index: usize, request: &Request) -> Finding {
        let same_call = |other: &Request| other.method == request.method && other.url == request.url;
        let retried =
            self.requests().any(|(at, other)| at > index && same_call(other) && other.status > 0 && !other.failed());
        let habitual = self
            .requests()
            .any(|(at, other)| at < index && same_call(other) && other.failed() && other.start < self.last_pass);
        let message = &self.scene.failure.message;
        let named = match &request.failure {
            Some(failure) if request.status <= 0 => message.contains(failure),
            _ => message
                .split(|letter: char| !letter.is_ascii_digit())
                .any(|number| number.parse() == Ok(request.status)),
        };
        let is_the_page =
            request.is_document() && (self.scene.url() == Some(&request.url) || (named && request.status <= 0));
        // A dropped request's end is not recorded, so the complaint may come at any time after it.
        let deadline = request.end.filter(|_| request.status > 0).map_or(self.time, |end| end + REACTION_MS);
        let reactions = self
            .complaints()
            .filter(|it| it.page == request.page && (request.start + request.wait / 2.0..=deadline).contains(&it.time));
        let reactions: Vec<_> = reactions.take(2).map(|message| format!("then {}", describe(message))).collect();

        let weight = (if (400..500).contains(&request.status) && request.is_data() { REFUSAL } else { GRAVE })
            + self.request_relevance(request)
            + when(named, TRIGGERED)
            + when(is_the_page, GRAVE)
            + when(!reactions.is_empty(), HINT)
            + when(request.routed && request.status <= 0, -RELATED)
            + when(retried || habitual || (request.cancelled() && !named), DOUBT + DOUBT / 2);
        let verb = if request.status > 0 { "answered" } else { "failed with" };
        let by_route = if request.routed { ", by a route of the test" } else { "" };
        let summary = format!("{} {verb} {}{by_route}", request_name(self.trace, request), show::outcome(request));
        Finding::new("failed_request", weight.min(if is_the_page && named { CERTAIN } else { CERTAIN - 1 }), summary)
            .with(
                show::body_snippet(self.trace, &request.response_body, 300)
                    .map(|body| format!("response body: {body}")),
            )
            .with(
                show::body_snippet(self.trace, &request.request_body, 160).map(|body| format!("request body: {body}")),
            )
            .with(
                self.timing(&format!("request {index} was sent"), request.start)
                    .filter(|_| request.resource_type != "api"),
            )
            .with(reactions)
            .with(self.alerts.clone())
    }

    fn messages(&self) -> Vec<Finding> {
        let has_failed_request = self.requests().any(|(_, request)| request.failed() && carries_data(request));
        let finding = |message: &Message| {
            let echoes = ["Failed to fetch", "NetworkError", "Load failed", "JSON", "status code"]
                .iter()
                .any(|it| message.text.contains(it));
            let habitual = self
                .complaints()
                .any(|other| other.time < self.last_pass.min(message.time) && other.text == message.text);
            let (kind, base) =
                if message.level == Level::Exception { ("exception", GRAVE) } else { ("console_error", LOGGED) };
            let weight = base
                + self.relevance(message.time, message.page.as_ref(), headline(&message.text))
                + when(echoes && has_failed_request, -RELATED)
                + when(habitual, DOUBT);
            let frames = message.stack.iter().flat_map(|stack| stack.lines()).take(3).map(|frame| line(frame, 200));
            Finding::new(kind, weight.min(CERTAIN - 1), describe(message))
                .with(frames)
                .with(self.timing("it came", message.time))
                .with(self.alerts.clone())
        };
        self.complaints().rev().take(LATEST).map(finding).collect()
    }

    /// Requests that were unanswered at the failure, or at the input before it.
    fn late_requests(&self) -> Vec<Finding> {
        let flights = Flights::of(self.trace, |request| carries_data(request) || request.is_document());
        let waits = matches!(self.scene.blocker, Some(Blocker::Disabled | Blocker::Covered(_) | Blocker::Hidden));
        let mut found = Vec::new();
        let is_pending = |request: &Request| request.end.is_none_or(|end| end > self.time);
        for index in flights.at(self.time).take(LATEST) {
            let request = &self.trace.requests[index];
            let (name, age) = (request_name(self.trace, request), self.time - request.start);
            if age >= SLOW_MS.max(self.scene.action.map_or(0.0, |action| (self.time - action.start) / 2.0)) {
                let weight = GRAVE + self.request_relevance(request) + when(waits || request.is_document(), HINT);
                let summary = match request.duration() {
                    Some(total) => format!("{name} took {}, and was still unanswered at the failure", span(total)),
                    None => format!("{name} was never answered; at the failure it had waited {}", span(age)),
                };
                let sent = self.timing(&format!("request {index} was sent"), request.start);
                found.push(Finding::new("pending_request", weight.min(CERTAIN - 1), summary).with(sent));
            }
        }
        let Some((at, trigger)) = self.trigger.zip(self.trigger()).filter(|(_, trigger)| trigger.is_input()) else {
            return found;
        };
        let acted = self.trace.end_of(trigger);
        for index in flights.at(trigger.start).filter(|at| !is_pending(&self.trace.requests[*at])).take(LATEST) {
            let request = &self.trace.requests[index];
            let Some(end) = request.end.filter(|end| *end > acted && end - request.start >= SLOW_MS) else { continue };
            let (title, name) = (show::action_title(self.trace, at), request_name(self.trace, request));
            let summary = format!("{title} came {} before {name} was answered", span(end - acted));
            let evidence =
                format!("request {index} took {}, and the test did not wait for it", span(end - request.start));
            found.push(
                Finding::new("race", GRAVE + HINT + self.request_relevance(request).min(TRIGGERED), summary)
                    .with([evidence]),
            );
        }
        found
    }

    /// An earlier action's request that was answered after the last action's, to the same path.
    fn reordered_responses(&self) -> Option<Finding> {
        let answered =
            || self.requests().rev().filter(|(_, it)| carries_data(it) && it.end.is_some_and(|end| end <= self.time));
        answered().take_while(|(_, later)| self.follows_trigger(later.start)).take(LATEST).find_map(|(_, later)| {
            let folder = |request: &'a Request| {
                url::path(&request.url).rsplit_once('/').map(|(folder, _)| folder).filter(|it| it.len() > 4)
            };
            let alike = |other: &'a Request| {
                url::path(&other.url) == url::path(&later.url)
                    || (folder(other).is_some() && folder(other) == folder(later))
            };
            let overtaken =
                |other: &'a Request| !self.follows_trigger(other.start) && other.end > later.end && alike(other);
            let (_, earlier) = answered().find(|(_, other)| overtaken(other))?;
            let [first, second] = [earlier, later].map(|request| request_name(self.trace, request));
            let summary =
                format!("responses came out of order: {first} was sent before {second}, but answered after it");
            let body = show::body_snippet(self.trace, &earlier.response_body, 200);
            Some(
                Finding::new("race", GRAVE + TRIGGERED + RELATED + 1, summary)
                    .with(body.map(|body| format!("the stale response: {body}"))),
            )
        })
    }

    /// Successful responses that carry an error, or the very value that the assertion did not expect.
    fn answers(&self) -> Vec<Finding> {
        let received =
            self.scene.action.and_then(Action::received).filter(|text| text.len() >= 4 && self.scene.blocker.is_none());
        let recent = self.requests().rev().take_while(|(_, request)| request.start >= self.loaded);
        let recent =
            recent.filter(|(_, it)| carries_data(it) && !it.failed() && it.response_size.unwrap_or_default() < 1 << 20);
        let finding = |(_, request): (usize, &Request)| {
            let body = self.trace.body_text(&request.response_body)?;
            let name = request_name(self.trace, request);
            let snippet = || {
                show::body_snippet(self.trace, &request.response_body, 300).map(|body| format!("response body: {body}"))
            };
            let head: String = body.chars().take(200).filter(|letter| !letter.is_whitespace()).collect();
            if ["\"errors\":[{", "\"success\":false", "\"ok\":false", "{\"error\":\"", "{\"error\":{"]
                .iter()
                .any(|it| head.contains(it))
            {
                let summary = format!("{name} answered {}, but with an error in its body", request.status);
                return Some(
                    Finding::new("error_in_response", REFUSAL + HINT / 2 + self.request_relevance(request), summary)
                        .with(snippet()),
                );
            }
            let received = received.as_ref().filter(|text| body.contains(&format!("\"{text}\"")))?;
            let summary = format!("the unexpected \"{}\" is what {name} answered", line(received, 100));
            Some(Finding::new("value_from_response", GRAVE + HINT, summary).with(snippet()))
        };
        recent.take(LATEST / 4).filter_map(finding).collect()
    }

    fn redirect_to_sign_in(&self) -> Option<Finding> {
        let is_sign_in = |address: &str| {
            ["login", "signin", "sign-in", "sign_in", "/auth"].iter().any(|it| url::path(address).contains(it))
        };
        let here = self.scene.url().filter(|here| is_sign_in(here))?;
        let asked = self.trigger().filter(|it| it.is_navigation())?.param("url").filter(|asked| !is_sign_in(asked))?;
        let summary = format!("the test asked for {} but was sent to {}", line(asked, 150), line(here, 150));
        Some(Finding::new("redirect", GRAVE + TRIGGERED + RELATED, summary))
    }
}

fn describe(message: &Message) -> String {
    let kind = if message.level == Level::Exception { "the page threw" } else { "the console logged" };
    format!("{kind} {}", line(&message.text, 240))
}

fn when(condition: bool, weight: i32) -> i32 {
    if condition { weight } else { 0 }
}
