//! Starting and stopping a recording in all of a tab's frames.

use serde::Deserialize;
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::{self, Deadline};
use tabscope_sdk::text::quote;

use super::trace::Trace;
use crate::agent::React;
use crate::script;
use crate::shapes::noted;

const AT_LOAD: &str = "recording";

#[derive(Args)]
pub struct Start {
    /// A name for the trace.
    #[arg(positional, rename = "traceName")]
    trace_name: Option<String>,
}

/// Start recording React commits. To act and analyse in one call, use react_profile.
#[tool(read_only)]
pub fn react_start_profiling(tab: &Tab, args: Start) -> Result<Reply> {
    let name = start(&React::new(tab), args.trace_name)?;
    Ok(Reply::json(&json!({ "status": "started", "traceName": name })))
}

/// Stop recording React commits.
#[tool(read_only)]
pub fn react_stop_profiling(tab: &Tab) -> Result<Reply> {
    let trace = stop(&React::new(tab))?;
    Ok(noted(json!({ "status": "stopped", "traceName": trace.name, "commits": trace.commits() }), trace.notes()))
}

#[derive(Deserialize)]
struct Status {
    /// The trace that is being recorded.
    name: Option<String>,
    commits: usize,
    /// Whether React has work that it could do now.
    busy: bool,
    roots: usize,
}

fn statuses(react: &React, count_roots: bool) -> Result<Vec<Status>> {
    Ok(react.ask_all("recorderStatus", &json!(count_roots))?.into_iter().map(|(_, status)| status).collect())
}

/// Gives the trace's name.
pub fn start(react: &React, name: Option<String>) -> Result<String> {
    let name = name.filter(|name| !name.is_empty()).unwrap_or_else(|| format!("trace-{}", runtime::now() as u64));
    if name.len() > 100 {
        return Err(Error::invalid("`traceName` is longer than 100 bytes"));
    }
    let statuses = statuses(react, true)?;
    if let Some(running) = statuses.iter().find_map(|status| status.name.as_ref()) {
        return Err(Error::new("busy", format!("Already profiling trace {}", quote(running)))
            .next(Next::tool("react_stop_profiling").with("target", react.tab.id())));
    }
    if statuses.iter().all(|status| status.roots == 0) {
        return Err(react.nothing_found(None));
    }
    // The first frame reads the browser's clock for all.
    let mut details = json!({ "name": name, "startedAt": null });
    for frame in react.tab.frames() {
        if let Some(started_at) = react.ask(&frame, "startRecording", &details)? {
            details["startedAt"] = started_at;
        }
    }
    details["atLoad"] = true.into();
    let resume = format!("({})({}).startRecording({details})", script::installer(), quote(script::KEY));
    react.run_at_load(AT_LOAD, Some(resume))?;
    Ok(name)
}

/// Waits until React has been idle for a moment. Gives false if that did not come.
pub fn settle(react: &React) -> Result<bool> {
    const QUIET_MS: u32 = 30;
    let deadline = Deadline::after(3000);
    let mut idle_at = None;
    while !deadline.passed() {
        react.tab.refresh()?;
        let statuses = statuses(react, false)?;
        let commits: usize = statuses.iter().map(|status| status.commits).sum();
        let idle = statuses.iter().all(|status| !status.busy).then_some(commits);
        if idle.is_some() && idle == idle_at {
            return Ok(true);
        }
        idle_at = idle;
        runtime::sleep(QUIET_MS);
    }
    Ok(false)
}

/// Gives each frame's part of the trace. One that is discarded does not replace an earlier trace of its name.
pub fn end<'t>(react: &React<'t>, discard: bool) -> Result<Vec<(Frame<'t>, Value)>> {
    react.run_at_load(AT_LOAD, None)?;
    react.tab.refresh()?;
    react.ask_all("stopRecording", &json!(discard))
}

pub fn stop(react: &React) -> Result<Trace> {
    let mut parts = Vec::new();
    for (frame, mut part) in end(react, false)? {
        part["frame"] = frame.info().id.as_str().into();
        part["reloaded"] = (part["atLoad"] == true && frame.info().parent.is_none()).into();
        parts.push(part);
    }
    let Some(name) = parts.first().and_then(|part| part["name"].as_str()) else {
        let start = Next::tool("react_start_profiling").with("target", react.tab.id());
        return Err(Error::not_found("Not currently profiling").next(start));
    };
    Trace::keep(react.tab, name.to_owned(), parts)
}
