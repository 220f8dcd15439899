//! What a trace holds.

use tabscope_sdk::prelude::*;
use trace_model::{Body, Failure, Level, Message, NEWEST_FORMAT, Status, Trace, url};

use super::PagedTrace;
use crate::input::TracePath;
use crate::object::{compact, merge};
use crate::show::{self, LIST_BYTES, answer, clip, line, ms};

fn metadata(trace: &Trace) -> Value {
    let browser = trace.browser_context();
    let option = |name: &str| browser.and_then(|context| context.options[name].as_str()).map(|text| line(text, 200));
    let short = |text: Option<&str>| text.map(|text| line(text, 60));
    compact(object! {
        "testTitle": trace.title().map(|title| line(title, 400)),
        "browser": short(browser.map(|context| &*context.browser_name)),
        "platform": short(trace.header(|context| &context.platform)),
        "viewport": trace.viewport().map(|size| object! { "width": ms(size.width), "height": ms(size.height) }),
        "wallTime": ms(trace.wall_time),
        "durationMs": ms(trace.duration),
        "playwrightVersion": short(trace.header(|context| &context.playwright_version)),
        "language": short(trace.header(|context| &context.sdk_language)),
        "baseURL": option("baseURL"),
        "locale": option("locale"),
        "timezone": option("timezoneId"),
    })
}

/// A trace's test title, browser, platform, viewport and start time.
#[tool(read_only)]
pub fn get_test_metadata(args: TracePath) -> Result<Reply> {
    let trace = args.open()?;
    Ok(answer(&trace, metadata(&trace)))
}

/// Whether a traced test passed, and if not its errors and failing action.
///
/// Errors that the test caught or retried are counted, but are no failure.
#[tool(read_only)]
pub fn get_trace_summary(args: TracePath) -> Result<Reply> {
    let trace = args.open()?;
    let failures = &trace.verdict.failures;
    let failed_action = failures.first().and_then(|failure| failure.action).map(|index| {
        let context =
            object! { "steps": show::steps_around(&trace, index), "call_log": show::call_log(&trace, index, 6) };
        merge(show::action(&trace, index, 300), context)
    });
    let error = |failure: &Failure| {
        compact(object! {
            "message": clip(&failure.message, if failures.len() == 1 { 2500 } else { 700 }),
            "action_index": failure.action,
            "locator": failure.action.and_then(|at| show::locator(&trace.actions[at])),
            "location": failure.stack.first().map(show::position),
        })
    };
    let with_error = trace.actions.iter().filter(|action| action.error.is_some()).count();
    let mut summary = object! {
        "status": show::status(&trace),
        "has_errors": trace.verdict.status == Status::Failed,
        "total_errors": failures.len(),
        "errors": show::fitting(failures.iter().map(error), LIST_BYTES / 2),
        "failed_action": failed_action,
        "total_actions": trace.actions.len(),
        "metadata": metadata(&trace),
    };
    let notes = object! { "caught_errors": (failures.is_empty() && with_error > 0).then_some(with_error), "note": trace.verdict.caveat };
    summary = merge(summary, compact(notes));
    Ok(answer(&trace, summary))
}

/// A trace's steps and browser calls in order, with locators, times and errors.
#[tool(read_only)]
pub fn get_action_timeline(args: PagedTrace) -> Result<Reply> {
    let trace = args.trace.open()?;
    let page = args.paging.page(["total", "actions"], trace.actions.len(), &|index| show::action(&trace, index, 200));
    Ok(answer(&trace, page))
}

/// A trace's uncaught exceptions, console errors and warnings.
#[tool(read_only)]
pub fn get_console_errors(args: PagedTrace) -> Result<Reply> {
    let trace = args.trace.open()?;
    let of =
        |levels: &[Level]| trace.messages.iter().filter(|message| levels.contains(&message.level)).collect::<Vec<_>>();
    let (errors, warnings) = (of(&[Level::Exception, Level::Error]), of(&[Level::Warning]));
    let show = |message: &&Message| {
        let place = |address: &String| format!("{}:{}", line(address, 200), message.line.unwrap_or(1));
        compact(object! {
            "type": if message.level == Level::Warning { "warning" } else { "error" },
            "text": clip(&message.text, 800),
            "time": ms(message.time),
            "uncaught": (message.level == Level::Exception).then_some(true),
            "stack": message.stack.as_ref().map(|stack| clip(stack, 600)),
            "location": message.url.as_ref().filter(|_| message.stack.is_none()).map(place),
            "action_index": trace.action_at(message.time),
        })
    };
    // One offset pages both lists, so they are filled a row at a time.
    let total = errors.len().max(warnings.len());
    let rows = args.paging.items(total, &|at| json!([errors.get(at).map(show), warnings.get(at).map(show)]));
    let totals = object! {
        "total_errors": errors.len(),
        "total_warnings": warnings.len(),
        "total_messages": trace.messages.iter().filter(|message| message.level != Level::Output).count(),
    };
    let page = merge(totals, args.paging.position(total, rows.len()));
    Ok(answer(&trace, merge(page, object! { "errors": show::column(&rows, 0), "warnings": show::column(&rows, 1) })))
}

/// A trace's format version, sessions, and whether it has bodies, snapshots and pictures. Refuses an unknown format.
#[tool(read_only)]
pub fn extract_trace_metadata_strict(args: TracePath) -> Result<Reply> {
    let trace = args.open()?;
    if let Some(format) = trace.format().filter(|format| *format > NEWEST_FORMAT) {
        let message =
            format!("{} has trace format {format}, and the newest that is known is {NEWEST_FORMAT}", trace.path);
        let lenient = Next::tool("triage").with("trace_path", args.trace_path.as_str()).note("reads what it can");
        return Err(Error::new("unsupported-format", message).next(lenient));
    }
    let has_body = |test: fn(&Body) -> bool| trace.requests.iter().any(|request| test(&request.response_body));
    let embedded = has_body(|body| matches!(body, Body::Inline(_)));
    let har_mode = match (has_body(|body| matches!(body, Body::Entry(_))), embedded) {
        (true, _) => "attach",
        (_, true) => "embed",
        _ => "omit",
    };
    // A trace is one attempt, whose numbered files are contexts. Only its folder's name tells which attempt.
    let folder = trace.path.rsplit(['/', '\\']).take(2).find_map(|part| part.rsplit_once("-retry"));
    let retry: usize = folder.and_then(|(_, number)| number.trim_end_matches(".zip").parse().ok()).unwrap_or(0);
    let (id, failed) = (format!("s{}", retry.saturating_add(1)), trace.verdict.status == Status::Failed);
    let session = json!([{
        "session_id": id,
        "retry_index": retry,
        "status": show::status(&trace),
        "failed": failed,
        "duration_ms": ms(trace.duration),
        "action_count": trace.actions.len(),
    }]);
    let extension = [".pwtrace.zip", ".zip"].into_iter().find(|ending| url::path(&trace.path).ends_with(ending));
    let facts = object! {
        "format_version": trace.format(),
        "playwright_version": trace.header(|context| &context.playwright_version).map(|version| line(version, 60)),
        "har_mode": har_mode,
        "retry_sessions": session,
        "failed_session_id": failed.then_some(&id),
        "has_test_runner": trace.contexts.iter().any(|context| context.is_runner),
        "browser_contexts": trace.contexts.iter().filter(|context| !context.browser_name.is_empty()).count(),
        "requests": trace.requests.len(),
        "snapshots": trace.snapshots.list().len(),
        "screenshots": trace.pictures.len(),
        "attachments": show::fitting(trace.attachments.iter().map(|attachment| line(&attachment.name, 100).into()), 2000),
        "trace_format_version": trace.format().map(|format| format.to_string()),
        "file_extension": extension,
        "session_count": 1,
        "retry_attempt_index": retry,
        "har_resolution_status": har_mode,
        "embedded_payloads_flag": embedded,
        "test_sessions_array": session,
    };
    Ok(answer(&trace, facts))
}
