//! Answers the requests of a tab, or of an isolated context, from the rules that a pack left.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use base64::prelude::*;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until, timeout};

use super::cdp::Cdp;
use super::send::after;
use super::tab::Tab;
use crate::browser::reach::Reach;
use crate::browser::reach::origin_of;
use crate::browser::wire::Scope;
use crate::failure::{Failure, Result};
use crate::shapes::browser::{ContextReport, Miss, MockRule, TimedRule};

const SIZE_LIMIT: usize = 32 << 20;
const MISS_LIMIT: usize = 200;
/// How long an answer waits for a stage or for another answer, which may never come.
const HOLD_LIMIT: Duration = Duration::from_secs(3);

fn check_size(rules: &impl Serialize) -> Result<()> {
    if serde_json::to_vec(rules)?.len() > SIZE_LIMIT {
        return Err(Failure::new("limit", format!("mock rules may have {} MiB in all", SIZE_LIMIT >> 20)));
    }
    Ok(())
}

impl Tab {
    pub async fn set_mocks(&self, scope: &Scope, rules: Vec<MockRule>) -> Result<()> {
        check_size(&rules)?;
        let granted_origins = scope.reach.granted_origins.clone();
        let reach = Reach { granted_origins, ..Reach::default() };
        self.change(|state| (state.mocks, state.mock_reach) = (rules, reach));
        let sessions = self.state.borrow().sessions.clone();
        for session in &sessions {
            let (method, params) = self.interception();
            self.cdp.ask::<Value>(session, method, params).await?;
        }
        Ok(())
    }

    /// Puts a new session under the tab's rules.
    pub fn intercept(&self, session: &str) {
        if !self.state.borrow().mocks.is_empty() {
            let (method, params) = self.interception();
            self.cdp.post(session, method, params);
        }
    }

    fn interception(&self) -> (&'static str, Value) {
        let pattern = |rule: &MockRule| {
            let origin = if rule.any_origin { "*" } else { "" };
            json!({ "urlPattern": format!("{origin}{}", rule.url.replace('\\', "\\\\").replace('?', "\\?")) })
        };
        match self.state.borrow().mocks.iter().map(pattern).collect::<Vec<_>>() {
            patterns if patterns.is_empty() => ("Fetch.disable", json!({})),
            patterns => ("Fetch.enable", json!({ "patterns": patterns })),
        }
    }

    pub fn answer_request(self: &Rc<Self>, session: &str, paused: &Value) {
        let request = Paused { cdp: self.cdp.clone(), session: session.to_owned(), event: paused.clone() };
        let mut state = self.state.borrow_mut();
        let found = state.mocks.iter().position(|rule| rule.times != Some(0) && request.fits(rule));
        let sender = paused["frameId"].as_str().and_then(|id| state.frames.get(id)).unwrap_or(state.frames.main());
        let is_granted = state.mock_reach.is_granted(request.url())
            && (sender.inherits_origin() || state.mock_reach.is_granted(&sender.url));
        let Some(index) = found.filter(|_| is_granted) else { return request.release() };
        if request.preflight_for().is_some() {
            return if state.mocks[index].status.is_some() { request.permit() } else { request.release() };
        }
        let rule = hit(&mut state.mocks[index]);
        drop(state);
        self.announce("Tabscope.mockHit", json!({ "rule": index, "url": request.url() }));
        tokio::task::spawn_local(async move {
            if rule.delay_ms > 0 {
                sleep_until(after(rule.delay_ms)).await;
            }
            request.answer(&rule);
        });
    }
}

/// The rules of an isolated context, and what has come of them.
pub struct Playback {
    rules: RefCell<Vec<TimedRule>>,
    origins: Option<Vec<String>>,
    progress: watch::Sender<Progress>,
    misses: RefCell<Vec<Miss>>,
}

struct Progress {
    stage: u32,
    /// When each rule first answered.
    answered: Vec<Option<Instant>>,
    held: u32,
}

impl Playback {
    pub fn new(rules: Vec<TimedRule>, origins: Option<Vec<String>>) -> Result<Rc<Self>> {
        check_size(&rules)?;
        if rules.iter().any(|timed| timed.after.is_some_and(|(index, _)| index >= rules.len())) {
            return Err(Failure::invalid("a rule is to answer after one that does not exist"));
        }
        let progress = watch::Sender::new(Progress { stage: 0, answered: vec![None; rules.len()], held: 0 });
        let origins = origins.map(|origins| origins.iter().map(|origin| origin_of(origin)).collect());
        Ok(Rc::new(Self { rules: rules.into(), origins, progress, misses: RefCell::default() }))
    }

    pub fn is_confined(&self) -> bool {
        self.origins.is_some()
    }

    pub fn reach_stage(&self, stage: u32) {
        self.progress.send_modify(|progress| progress.stage = stage);
    }

    pub fn report(&self, tabs: Vec<String>) -> ContextReport {
        let (rules, progress) = (self.rules.borrow(), self.progress.borrow());
        let rules = rules.iter().zip(&progress.answered).map(|(timed, at)| (timed.rule.hits, at.is_some())).collect();
        ContextReport { tabs, rules, held: progress.held, misses: self.misses.borrow().clone() }
    }

    pub fn take(self: &Rc<Self>, request: Paused) {
        match self.choose(&request) {
            Some(_) if request.preflight_for().is_some() => request.permit(),
            Some(index) => {
                let rule = hit(&mut self.rules.borrow_mut()[index].rule);
                if !rule.hang {
                    tokio::task::spawn_local(self.clone().answer_in_turn(index, rule, request));
                }
            }
            None => {
                let origin = origin_of(request.url());
                let blocked = self.origins.as_ref().is_some_and(|origins| !origins.contains(&origin));
                self.miss(&request, blocked);
            }
        }
    }

    /// Notes a request that no rule answers, and ends its wait.
    pub fn miss(&self, request: &Paused, blocked: bool) {
        let (method, url) = (request.method().to_owned(), request.url().to_owned());
        let miss = Miss { method, url, resource_type: request.resource_type().to_owned(), blocked };
        let mut misses = self.misses.borrow_mut();
        if misses.len() < MISS_LIMIT && !misses.contains(&miss) {
            misses.push(miss);
        }
        // An aborted navigation leaves the page as it was, where any other error would replace it.
        let reason = if request.is_document() { "Aborted" } else { "BlockedByClient" };
        request.answer(&MockRule { fail: blocked.then(|| reason.to_owned()), ..MockRule::default() });
    }

    fn choose(&self, request: &Paused) -> Option<usize> {
        let (rules, progress) = (self.rules.borrow(), self.progress.borrow());
        let fitting: Vec<_> = rules.iter().enumerate().filter(|(_, timed)| request.fits(&timed.rule)).collect();
        let latest = fitting.iter().map(|(_, timed)| timed.stage).filter(|stage| *stage <= progress.stage).max();
        let current = || fitting.iter().filter(|(_, timed)| Some(timed.stage) == latest);
        let is_unspent = |(_, timed): &&(usize, &TimedRule)| timed.rule.times != Some(0);
        let repeats = |(index, timed): &&(usize, &TimedRule)| timed.repeats || progress.answered[*index].is_none();
        let chosen = current().find(is_unspent).or_else(|| current().next_back().filter(repeats));
        chosen.or_else(|| fitting.iter().find(is_unspent)).map(|(index, _)| *index)
    }

    async fn answer_in_turn(self: Rc<Self>, index: usize, rule: MockRule, request: Paused) {
        let TimedRule { held_until, after: follows, .. } = self.rules.borrow()[index];
        sleep_until(after(rule.delay_ms)).await;
        self.progress.send_modify(|progress| progress.held += 1);
        let is_due = |progress: &Progress| {
            progress.stage >= held_until && follows.is_none_or(|(other, _)| progress.answered[other].is_some())
        };
        drop(timeout(HOLD_LIMIT, self.progress.subscribe().wait_for(is_due)).await);
        let gap_end = follows.and_then(|(other, gap_ms)| {
            self.progress.borrow().answered[other]?.checked_add(Duration::from_millis(gap_ms))
        });
        if let Some(gap_end) = gap_end {
            sleep_until(gap_end).await;
        }
        request.answer(&rule);
        self.progress.send_modify(|progress| {
            progress.held -= 1;
            progress.answered[index].get_or_insert_with(Instant::now);
        });
    }
}

/// Counts a request against a rule, and gives the rule.
fn hit(rule: &mut MockRule) -> MockRule {
    rule.hits += 1;
    rule.times = rule.times.map(|times| times.saturating_sub(1));
    rule.clone()
}

/// A request that waits for its answer.
pub struct Paused {
    pub cdp: Rc<Cdp>,
    pub session: String,
    /// The parameters of `Fetch.requestPaused`.
    pub event: Value,
}

impl Paused {
    pub fn url(&self) -> &str {
        self.event["request"]["url"].as_str().unwrap_or_default()
    }

    pub fn is_document(&self) -> bool {
        self.resource_type() == "Document"
    }

    /// Lets it go on to the network.
    pub fn release(&self) {
        self.answer(&MockRule::default());
    }

    fn resource_type(&self) -> &str {
        self.event["resourceType"].as_str().unwrap_or_default()
    }

    fn preflight_for(&self) -> Option<&str> {
        header(&self.event["request"], "access-control-request-method")
    }

    /// A preflight counts as the request that it asks about.
    fn method(&self) -> &str {
        self.preflight_for().or(self.event["request"]["method"].as_str()).unwrap_or_default()
    }

    fn fits(&self, rule: &MockRule) -> bool {
        let (request, is_preflight) = (&self.event["request"], self.preflight_for().is_some());
        let path_start = self.url().match_indices('/').nth(2).filter(|_| rule.any_origin).map_or(0, |(at, _)| at);
        // The browser does not show a body that holds a file.
        let body = request["postData"].as_str().or((request["hasPostData"] != true).then_some(""));
        let has_type =
            rule.resource_types.is_empty() || rule.resource_types.iter().any(|it| it == self.resource_type());
        let has_body = || rule.request_body.as_ref().zip(body).is_none_or(|(pattern, body)| matches(pattern, body));
        rule.method.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(self.method()))
            && matches(&rule.url, &self.url()[path_start..])
            && (is_preflight || has_type && has_body())
    }

    /// Answers a preflight.
    fn permit(&self) {
        self.answer(&MockRule { status: Some(204), ..MockRule::default() });
    }

    fn answer(&self, rule: &MockRule) {
        if !rule.hang {
            let (method, mut params) = answer(rule, &self.event["request"]);
            params["requestId"] = self.event["requestId"].clone();
            self.cdp.post(&self.session, method, params);
        }
    }
}

fn answer(rule: &MockRule, request: &Value) -> (&'static str, Value) {
    if let Some(reason) = &rule.fail {
        return ("Fetch.failRequest", json!({ "errorReason": reason }));
    }
    let Some(status) = rule.status else { return ("Fetch.continueRequest", json!({})) };
    // Without these, a page could not read an answer that stands in for another origin's.
    let cors = [
        ("access-control-allow-origin", header(request, "origin")),
        ("access-control-allow-credentials", header(request, "origin").map(|_| "true")),
        ("access-control-allow-methods", header(request, "access-control-request-method")),
        ("access-control-allow-headers", header(request, "access-control-request-headers")),
    ];
    let is_set = |name: &str| rule.headers.iter().any(|(set, _)| set.eq_ignore_ascii_case(name));
    let cors = cors.into_iter().filter(|(name, _)| !is_set(name)).filter_map(|(name, value)| Some((name, value?)));
    let headers = rule.headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).chain(cors);
    let headers: Vec<_> = headers.map(|(name, value)| json!({ "name": name, "value": value })).collect();
    let body = if rule.base64 { rule.body.clone() } else { BASE64_STANDARD.encode(&rule.body) };
    // Chrome knows no phrase for unusual codes, and refuses to answer without one.
    let phrase =
        reqwest::StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason()).unwrap_or("Mocked");
    (
        "Fetch.fulfillRequest",
        json!({ "responseCode": status, "responsePhrase": phrase, "responseHeaders": headers, "body": body }),
    )
}

fn header<'r>(request: &'r Value, name: &str) -> Option<&'r str> {
    request["headers"].as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str()
}

fn matches(pattern: &str, url: &str) -> bool {
    let Some((head, starred)) = pattern.split_once('*') else { return pattern == url };
    let (middle, tail) = starred.rsplit_once('*').unwrap_or(("", starred));
    let between = url.strip_prefix(head).and_then(|rest| rest.strip_suffix(tail));
    between
        .and_then(|between| middle.split('*').try_fold(between, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text() {
        let url = "https://shop.test/api/cart?id=7";
        for pattern in ["*", "*/api/*", "https://*/api/cart?id=7", "*cart*=*7", url] {
            assert!(matches(pattern, url), "{pattern}");
        }
        for pattern in ["", "/api/*", "*/api", "*cart*api*", "https://shop.test/api/cart?id=7*7"] {
            assert!(!matches(pattern, url), "{pattern}");
        }
    }
}
