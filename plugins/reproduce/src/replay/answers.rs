//! From recorded requests to the rules that answer the app again: what, in which order, and between which steps.

use std::collections::{HashMap, HashSet};

use tabscope_sdk::browser::{MockRule, TimedRule};
use tabscope_view::origin_of;

use super::plan::Plan;
use super::recording::{Recording, Request};
use crate::volatile;

/// A call that is made twice at once, as React's strict mode does, gets the same answer twice. A retry does not.
const TWIN_MS: f64 = 50.0;
/// How far a trace's clocks can disagree on which of a step and an answer came first.
const SKEW_MS: f64 = 20.0;
/// They describe the bytes on the wire, or the recorded origin's right to them.
const DROPPED_HEADERS: [&str; 5] = [
    "content-encoding",
    "content-length",
    "transfer-encoding",
    "access-control-allow-origin",
    "strict-transport-security",
];
/// By a part of the browser's word for a failure, its `Network.ErrorReason`.
const REASONS: [(&str, &str); 9] = [
    ("TIMED_OUT", "TimedOut"),
    ("EMPTY_RESPONSE", "ConnectionClosed"),
    ("CLOSED", "ConnectionClosed"),
    ("RESET", "ConnectionReset"),
    ("REFUSED", "ConnectionRefused"),
    ("NOT_RESOLVED", "NameNotResolved"),
    ("DISCONNECTED", "InternetDisconnected"),
    ("ABORTED", "Aborted"),
    ("BLOCKED", "BlockedByClient"),
];

/// A recorded request that a rule stands for.
pub struct Answer<'r> {
    pub request: &'r Request,
    /// When it was answered. None if that was not before the failure.
    pub end: Option<f64>,
}

impl Answer<'_> {
    pub fn is_bad(&self) -> bool {
        self.end.is_none() || self.request.status >= 400 || reason(self.request).is_some()
    }
}

/// The answers for one context's requests, and the rule for each.
pub fn rules<'r>(recording: &'r Recording, plan: &Plan, requests: &[&'r Request]) -> (Vec<Answer<'r>>, Vec<TimedRule>) {
    let is_usable = |(index, request): &(usize, &&Request)| {
        let is_own_page = request.kind == "document" && origin_of(&request.url) == recording.origin;
        let lacks_body = request.body.is_none() && request.size > 0 && (200..300).contains(&request.status);
        let mut soon_after = requests[index + 1..].iter().take_while(|next| next.start < request.start + TWIN_MS);
        let was_replaced = is_abandoned(request) && soon_after.any(|next| next.url == request.url);
        let is_apps = request.kind != "api" && request.method != "OPTIONS" && request.start <= plan.horizon;
        is_apps && !is_own_page && !lacks_body && !was_replaced
    };
    let answer = |(_, &request): (usize, &&'r Request)| Answer {
        request,
        end: request.end.filter(|end| *end <= plan.horizon && !is_abandoned(request)),
    };
    let answers: Vec<_> = requests.iter().enumerate().filter(is_usable).map(answer).collect();

    let typed: Vec<_> =
        recording.steps.iter().flat_map(|step| [step.text("value"), step.text("text"), &step.goal]).collect();
    let given = requests.iter().filter_map(|request| request.body.as_deref()).chain(typed);
    let known = given.flat_map(volatile::words).map(|(_, word)| word).collect();
    let mut origins: HashMap<&str, HashSet<&str>> = HashMap::new();
    for Answer { request, .. } in &answers {
        let (origin, target) = request.url.split_at(origin_of(&request.url).len());
        origins.entry(target).or_default().insert(origin);
    }

    let mut seen_bad = HashSet::new();
    let timed = answers.iter().map(|answer| {
        let rule = rule(answer, &known, &origins);
        // A failure that was recorded once is not held against a retry. One that came again is taken to last.
        let repeats = !answer.is_bad() || !seen_bad.insert((rule.url.clone(), rule.request_body.clone()));
        let (stage, held_until) = stages(recording, plan, answer);
        TimedRule { rule, stage, held_until, after: None, repeats }
    });
    let mut timed: Vec<_> = timed.collect();
    let mut ends: Vec<_> = answers.iter().enumerate().filter_map(|(index, it)| Some((index, it.end?))).collect();
    ends.sort_by(|one, other| one.1.total_cmp(&other.1));
    for (&(earlier, earlier_end), &(index, end)) in ends.iter().zip(ends.iter().skip(1)) {
        let overlaps = answers[index].request.start < earlier_end;
        timed[index].after = overlaps.then_some((earlier, (end - earlier_end).ceil() as u64));
    }
    (answers, timed)
}

/// Whether the page gave it up before any answer came.
fn is_abandoned(request: &Request) -> bool {
    request.cancelled && request.status <= 0 && !request.routed
}

fn reason(request: &Request) -> Option<&'static str> {
    let failure = request.failure.as_ref().filter(|_| request.status <= 0 || !request.cancelled)?;
    Some(REASONS.iter().find(|(part, _)| failure.contains(part)).map_or("Failed", |(_, reason)| reason))
}

fn rule(answer: &Answer, known: &HashSet<&str>, origins: &HashMap<&str, HashSet<&str>>) -> MockRule {
    let request = answer.request;
    let is_document = request.kind == "document";
    let target = &request.url[origin_of(&request.url).len()..];
    // An app's API often has another address on a developer's machine than in CI.
    let any_origin = !is_document && origins[target].len() == 1;
    let url = if any_origin { target } else { &request.url }.split('#').next().unwrap_or_default();
    let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let took = answer.end.map_or(0.0, |end| end - request.start);
    let types: &[&str] = if is_document { &["Document"] } else { &["Fetch", "XHR"] };
    MockRule {
        url: format!("{path}{}", volatile::starred(query, known)),
        any_origin,
        method: Some(request.method.clone()),
        resource_types: types.iter().map(|&kind| kind.to_owned()).collect(),
        // A form with files has a boundary of its own each time.
        request_body: (request.request_body.as_deref())
            .filter(|body| !body.starts_with("--"))
            .map(|body| volatile::starred(body, known)),
        hang: answer.end.is_none(),
        delay_ms: if answer.is_bad() { took.max(TWIN_MS) } else { took } as u64,
        fail: reason(request).map(str::to_owned),
        status: u16::try_from(request.status).ok(),
        headers: headers(request),
        body: request.body.clone().unwrap_or_default(),
        base64: request.base64,
        times: Some(1),
        hits: 0,
    }
}

fn headers(request: &Request) -> Vec<(String, String)> {
    let is_kept = |name: &str| !name.starts_with(':') && !DROPPED_HEADERS.contains(&name.to_ascii_lowercase().as_str());
    let kept = request.headers.iter().filter(|(name, _)| is_kept(name));
    let lines = kept.flat_map(|(name, values)| values.lines().map(move |value| (name, value)));
    let header = |(name, value): (&String, &str)| {
        // A cookie for CI's domain would be refused here.
        let is_domain =
            |part: &str| name.eq_ignore_ascii_case("set-cookie") && part.to_lowercase().starts_with(" domain=");
        (name.clone(), value.split(';').filter(|part| !is_domain(part)).collect::<Vec<_>>().join(";"))
    };
    lines.map(header).collect()
}

/// The stage of the step that led to a request, and the stage after the last step that was done while it waited.
fn stages(recording: &Recording, plan: &Plan, answer: &Answer) -> (u32, u32) {
    let steps = || plan.items.iter().map(|item| (&recording.steps[item.step], item));
    let cause = steps().rposition(|(step, _)| step.may_act() && step.start <= answer.request.start);
    let overtaking = steps().rposition(|(step, item)| {
        let succeeded = step.error.is_none() && item.failure.is_none() && !step.is_wait();
        succeeded && answer.end.is_some_and(|end| step.end + SKEW_MS <= end)
    });
    let held_until =
        overtaking.filter(|position| Some(*position) > cause).map(|position| Plan::stage_before(position + 1));
    (cause.map_or(0, |position| Plan::stage_before(position) + 1), held_until.unwrap_or_default())
}
