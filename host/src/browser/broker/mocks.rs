//! Answers a tab's requests from the rules that a pack left.

use std::rc::Rc;

use base64::prelude::*;
use serde_json::{Value, json};

use super::send::after;
use super::tab::Tab;
use crate::failure::{Failure, Result};
use crate::shapes::browser::MockRule;

const SIZE_LIMIT: usize = 32 << 20;

impl Tab {
    pub async fn set_mocks(&self, rules: Vec<MockRule>) -> Result<()> {
        if json!(rules).to_string().len() > SIZE_LIMIT {
            return Err(Failure::new("limit", format!("a tab's mocks may have {} MiB in all", SIZE_LIMIT >> 20)));
        }
        self.change(|state| state.mocks = rules);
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
        let pattern = |rule: &MockRule| json!({ "urlPattern": rule.url.replace('\\', "\\\\").replace('?', "\\?") });
        match self.state.borrow().mocks.iter().map(pattern).collect::<Vec<_>>() {
            patterns if patterns.is_empty() => ("Fetch.disable", json!({})),
            patterns => ("Fetch.enable", json!({ "patterns": patterns })),
        }
    }

    pub fn answer_request(self: &Rc<Self>, session: &str, paused: &Value) {
        let request = &paused["request"];
        let (rule, hit) = choose(&mut self.state.borrow_mut().mocks, request);
        if let Some(index) = hit {
            self.announce("Tabscope.mockHit", json!({ "rule": index, "url": request["url"] }));
        }
        let (method, mut params) = answer(&rule, request);
        params["requestId"] = paused["requestId"].clone();
        let (cdp, session) = (self.cdp.clone(), session.to_owned());
        tokio::task::spawn_local(async move {
            if rule.delay_ms > 0 {
                tokio::time::sleep_until(after(rule.delay_ms)).await;
            }
            cdp.post(&session, method, params);
        });
    }
}

/// The rule that answers a request, and its index if that counts as a hit.
fn choose(rules: &mut [MockRule], request: &Value) -> (MockRule, Option<usize>) {
    let preflight_for = header(request, "access-control-request-method");
    let (url, method) = (request["url"].as_str().unwrap_or_default(), preflight_for.or(request["method"].as_str()));
    let applies = |rule: &MockRule| {
        let same_method = |wanted: &String| method.is_some_and(|method| wanted.eq_ignore_ascii_case(method));
        rule.times != Some(0) && rule.method.as_ref().is_none_or(same_method) && matches(&rule.url, url)
    };
    let Some(index) = rules.iter().position(applies) else { return Default::default() };
    let rule = &mut rules[index];
    if preflight_for.is_some() {
        return (MockRule { status: rule.status.map(|_| 204), ..MockRule::default() }, None);
    }
    rule.hits += 1;
    rule.times = rule.times.map(|times| times - 1);
    (rule.clone(), Some(index))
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
    let body = BASE64_STANDARD.encode(&rule.body);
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
