//! Findings from what came late.

use trace_model::{Request, url};

use super::{GRAVE, HINT, LATEST, RELATED, Surroundings, TRIGGERED, when};
use crate::analysis::blocker::Blocker;
use crate::analysis::diagnosis::{CERTAIN, Finding};
use crate::analysis::requests::{Flights, carries_data};
use crate::show::{self, request_name, span};

const SLOW_MS: f64 = 250.0;

impl<'a> Surroundings<'a> {
    /// Requests that were unanswered at the failure, or at the input before it.
    pub(super) fn late_requests(&self) -> Vec<Finding> {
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
    pub(super) fn reordered_responses(&self) -> Option<Finding> {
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
}
