//! `mock`: answering, delaying or blocking a tab's requests.

use tabscope_sdk::browser::{MockRule, TabOperation};
use tabscope_sdk::prelude::*;

use crate::look::{counted, quoted};

#[derive(Args)]
pub struct Mock {
    /// Part of a URL, or a whole one in which * stands for any text.
    #[arg(positional)]
    url: Option<String>,
    /// Only this HTTP method.
    method: Option<String>,
    /// Answer with this status (200 if only body is given).
    #[arg(min = 200, max = 599)]
    status: Option<u16>,
    /// Answer with this body.
    body: Option<String>,
    /// The answer's headers, each "Name: value".
    header: Vec<String>,
    /// Hold the request this long.
    #[arg(max = 120_000)]
    delay_ms: Option<u64>,
    /// Fail the request.
    block: bool,
    /// Only the next N requests.
    #[arg(min = 1)]
    times: Option<u32>,
    /// Remove the rules for url, or all.
    clear: bool,
}

/// Answer, delay or block the tab's requests until cleared. With no argument, list the rules and their hits.
#[tool(input)]
pub fn mock(tab: &Tab, args: Mock) -> Result<Reply> {
    let pattern = args.url.as_deref().map(|url| if url.contains('*') { url.to_owned() } else { format!("*{url}*") });
    let answers = args.status.is_some() || args.body.is_some() || !args.header.is_empty();
    let acts = answers || args.block || args.delay_ms.is_some();
    let added = match pattern.clone() {
        _ if answers && args.block => return Err(Error::invalid("a request can be answered or blocked, not both")),
        Some(pattern) if acts => Some(rule(pattern, answers, &args)?),
        None if acts => return Err(Error::invalid("say which requests, with url")),
        Some(_) if !args.clear => return Err(Error::invalid("say what to do: status, body, delay_ms, block or clear")),
        _ => None,
    };

    let mut kept = rules(tab, None)?;
    let before = kept.len();
    kept.retain(|rule| {
        let is_cleared = args.clear && pattern.as_ref().is_none_or(|pattern| rule.url == *pattern);
        let is_replaced =
            added.as_ref().is_some_and(|new| (&new.url, &new.method, new.times) == (&rule.url, &rule.method, None));
        !is_cleared && !is_replaced
    });
    let head = match &added {
        Some(_) => "Mock set. ".to_owned(),
        None if pattern.is_some() && kept.len() == before => {
            let list = Next::tool("mock").with("target", tab.id());
            return Err(
                Error::not_found(format!("no rule is for {}", quoted(&pattern.unwrap_or_default(), 200))).next(list)
            );
        }
        None if args.clear => format!("Removed {}. ", counted(before - kept.len(), "rule")),
        None => String::new(),
    };
    // The first rule that matches answers, and that should be the newest.
    let kept = if head.is_empty() { kept } else { rules(tab, Some(added.into_iter().chain(kept).collect()))? };
    let lines =
        [format!("{head}{} in force", counted(kept.len(), "rule"))].into_iter().chain(kept.iter().map(describe));
    Ok(Reply::text(lines.collect::<Vec<_>>().join("\n")))
}

/// The tab's rules, after replacing them if others are given.
pub fn rules(tab: &Tab, replacement: Option<Vec<MockRule>>) -> Result<Vec<MockRule>> {
    tab.perform(&TabOperation::Mocks(replacement))
}

fn rule(url: String, answers: bool, args: &Mock) -> Result<MockRule> {
    let body = args.body.clone().unwrap_or_default();
    let headers = args.header.iter().map(|header| {
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_graphic());
        let parts =
            header.split_once(':').filter(|(name, value)| is_name(name.trim()) && !value.contains(char::is_control));
        let parts = parts.map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()));
        parts
            .ok_or_else(|| Error::invalid(format!("{} is not a header such as \"Retry-After: 5\"", quoted(header, 80))))
    });
    let mut headers = headers.collect::<Result<Vec<_>>>()?;
    let content_type = match serde_json::from_str::<serde::de::IgnoredAny>(&body) {
        Ok(_) => "application/json",
        Err(_) if body.trim_start().starts_with('<') => "text/html; charset=utf-8",
        Err(_) => "text/plain; charset=utf-8",
    };
    if answers && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-type")) {
        headers.push(("Content-Type".to_owned(), content_type.to_owned()));
    }
    Ok(MockRule {
        url,
        method: args.method.as_deref().map(str::to_uppercase),
        delay_ms: args.delay_ms.unwrap_or(0),
        fail: args.block.then(|| "BlockedByClient".to_owned()),
        status: args.status.or(answers.then_some(200)),
        headers,
        body,
        times: args.times,
        ..MockRule::default()
    })
}

fn describe(rule: &MockRule) -> String {
    let mut effects = Vec::from_iter((rule.delay_ms > 0).then(|| format!("wait {} ms", rule.delay_ms)));
    effects.extend(rule.fail.as_ref().map(|_| "block".to_owned()));
    effects.extend(rule.status.map(|status| format!("answer {status} {}", quoted(&rule.body, 60))));
    let left = rule.times.map(|times| format!(", {times} to go")).unwrap_or_default();
    let method = rule.method.as_deref().unwrap_or("any");
    format!("{method} {}: {} ({}{left})", rule.url, effects.join(", then "), counted(rule.hits as usize, "hit"))
}
