//! Findings from what failed: requests, scripts and redirects.

use trace_model::text::headline;
use trace_model::{Action, Level, Message, Request, url};

use super::{DOUBT, GRAVE, HINT, LATEST, LOGGED, REFUSAL, RELATED, Surroundings, TRIGGERED, when};
use crate::analysis::diagnosis::{CERTAIN, Finding};
use crate::analysis::requests::{carries_data, is_background};
use crate::show::{self, line, request_name};

/// How soon after a failed request the page's own complaint is taken to be about it.
const REACTION_MS: f64 = 500.0;

impl Surroundings<'_> {
    pub(super) fn failed_requests(&self) -> Vec<Finding> {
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

    pub(super) fn messages(&self) -> Vec<Finding> {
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

    /// Successful responses that carry an error, or the very value that the assertion did not expect.
    pub(super) fn answers(&self) -> Vec<Finding> {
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

    pub(super) fn redirect_to_sign_in(&self) -> Option<Finding> {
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
