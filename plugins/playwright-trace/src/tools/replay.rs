//! All that it takes to do again what a trace did, as data for another pack.

use base64::prelude::*;
use tabscope_sdk::prelude::*;
use trace_model::page::Phase;
use trace_model::{Body, Header, Kind, Request, Trace, url};

use super::checked_action;
use crate::input::{Opened, TracePath};
use crate::object::{compact, merge};
use crate::show;

/// Enough of a call's log to tell what it was waiting for.
const LOG_LINES: usize = 12;

#[derive(Args)]
pub struct ScriptArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// Include the responses' bodies.
    bodies: bool,
    /// Give only the page after this action.
    action_index: Option<usize>,
}

/// A trace's calls and answers as data, for programs such as reproduce_trace.
#[tool(read_only)]
pub fn get_replay_script(args: ScriptArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    if let Some(index) = args.action_index {
        let snapshot = trace.snapshot_after(checked_action(&trace, &args.trace, index)?);
        let outline = trace.check(snapshot.map(|snapshot| trace.outline(snapshot)).transpose())?;
        let lines = outline.map(|outline| outline.lines(&str::to_owned));
        return Ok(Reply::text("The page's lines are in the reply's data (--json).").with_data(&json!(lines)));
    }

    let first_page = trace.requests.iter().find(|request| request.is_document() && request.url.starts_with("http"));
    let steps: Vec<_> = (0..trace.actions.len()).map(|index| step(&trace, index)).collect();
    let origin = first_page.map(|request| request.url.as_str());
    let origin = origin.or(steps.iter().filter(|step| step["method"] == "goto").find_map(|step| step["goal"].as_str()));
    let origin = url::origin(origin.unwrap_or_default());
    let calls = trace.requests.iter().filter(|request| request.is_data() || request.is_document());
    let requests = calls.map(|call| {
        let is_own_page = call.is_document() && url::origin(&call.url) == origin;
        request(&trace, call, args.bodies && !is_own_page)
    });
    let requests = requests.collect::<Result<Vec<_>>>()?;
    let failures = trace.verdict.failures.iter();
    let summary = format!("{} and {}", show::count(steps.len(), "action"), show::count(requests.len(), "request"));
    let script = object! {
        "origin": origin,
        "browser": trace.browser_context().map(|context| &context.browser_name),
        "contexts": Value::from_iter(trace.contexts.iter().map(|context| context.options.clone())),
        "failures": Value::from_iter(failures.map(|it| object! { "step": it.action, "message": it.message, "time": it.time })),
        "warnings": trace.warnings,
    };
    let lists = [("steps", steps), ("requests", requests)].into_iter().collect();
    Ok(Reply::text(format!("{summary} are in the reply's data (--json).")).with_data(&merge(compact(script), lists)))
}

fn step(trace: &Trace, index: usize) -> Value {
    let action = &trace.actions[index];
    let address = |phase| trace.snapshots.list()[trace.snapshot_of(index, phase)?].url.as_ref();
    let base = action.context.and_then(|context| trace.contexts[context].options["baseURL"].as_str());
    let goal = action.param("url").map(|written| match base {
        Some(base) if !written.split(['/', '?', '#']).next().unwrap_or_default().contains(':') => {
            url::join(base, written) + written.find('#').map_or("", |at| &written[at..])
        }
        _ => written.to_owned(),
    });
    let log = action.log.iter().skip(action.log.len().saturating_sub(LOG_LINES));
    compact(object! {
        "class": action.class,
        "method": action.method,
        "title": action.title,
        "shown": show::action_title(trace, index),
        "place": action.stack.first().map(|frame| format!("{}:{}", url::file_name(&frame.file), frame.line)),
        "is_assertion": action.kind == Kind::Expect,
        "is_input": action.is_input() || action.is_navigation(),
        "parent": action.parent,
        "params": action.params,
        "result": action.result,
        "goal": goal,
        "start": action.start,
        "end": trace.end_of(action),
        "error": action.error,
        "received": action.received(),
        "log": Value::from_iter(log.map(|line| line.text.as_str())),
        "context": action.context,
        "page": action.page.as_deref(),
        "url_before": address(Phase::Before),
        "url_after": address(Phase::After),
    })
}

fn request(trace: &Opened, request: &Request, with_body: bool) -> Result<Value> {
    let pairs = |headers: Vec<Header>| {
        Value::from_iter(headers.iter().map(|header| Value::from_iter([&*header.name, &*header.value])))
    };
    let bytes = match &request.response_body {
        Body::Entry(name) if with_body => trace.check(trace.entry(name))?,
        Body::Inline(text) if with_body => Some(text.clone().into_bytes()),
        _ => None,
    };
    let body = bytes.map(String::from_utf8);
    Ok(compact(object! {
        "method": request.method,
        "url": request.url,
        "kind": request.resource_type,
        "page": request.page.as_deref(),
        "start": request.start,
        "end": request.end,
        "status": request.status,
        "failure": request.failure,
        "cancelled": request.cancelled(),
        "routed": request.routed,
        "request_headers": request.is_document().then(|| pairs(request.request_headers())),
        "request_body": trace.body_text(&request.request_body),
        "headers": pairs(request.response_headers()),
        "size": request.response_size,
        "base64": matches!(body, Some(Err(_))),
        "body": body.map(|body| body.unwrap_or_else(|binary| BASE64_STANDARD.encode(binary.as_bytes()))),
    }))
}
