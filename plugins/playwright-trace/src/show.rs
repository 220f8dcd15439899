//! How the parts of a trace appear in replies.

use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets::mask;
use trace_model::text::one_line;
use trace_model::{Action, Body, Kind, Request, StackFrame, Status, Trace, url};

use crate::object::{compact, merge};
use crate::secrets::Secrets;

/// What a reply's list may take of the host's 10 KiB. The rest is for its other fields, and for masks.
pub const LIST_BYTES: usize = 8400;

/// At most about that many bytes of a text, which is masked before it is cut.
pub fn clip(text: &str, bytes: usize) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    // Masking a whole body to show its start would be slow, and no secret is as long as this margin.
    let masked = mask(&text[..text.floor_char_boundary(bytes + 16 * 1024)]);
    if masked.len() <= bytes && text.len() <= bytes + 16 * 1024 {
        return masked;
    }
    format!("{}…", &masked[..masked.floor_char_boundary(bytes)])
}

/// Like [`clip`], on one line. It is masked first, since a secret may hold white space.
pub fn line(text: &str, bytes: usize) -> String {
    let is_one_line = !text.contains("  ") && !text.contains(['\n', '\r', '\t']);
    if is_one_line { clip(text, bytes) } else { clip(&one_line(&mask(&clip(text, bytes * 8))), bytes) }
}

/// A text of a page, as outlines show it.
pub fn page_text(text: &str) -> String {
    clip(text, 300)
}

pub fn ms(time: f64) -> i64 {
    time.round() as i64
}

/// Such as `40 ms` or `1.7 s`.
pub fn span(time: f64) -> String {
    let tenths = ms(time / 100.0);
    if time < 1000.0 { format!("{} ms", ms(time)) } else { format!("{}.{} s", tenths / 10, tenths % 10) }
}

/// Such as `1 trace` or `2 traces`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A JSON reply, with the trace's warnings.
pub fn answer(trace: &Trace, mut facts: Value) -> Reply {
    if !trace.warnings.is_empty() {
        facts["trace_warnings"] = trace.warnings.iter().take(4).map(|warning| clip(warning, 200)).collect();
    }
    Reply::json(&facts)
}

/// The first of some items: as many as fit in that many bytes of JSON, and at least one.
pub fn fitting(items: impl IntoIterator<Item = Value>, bytes: usize) -> Vec<Value> {
    fitting_from(&mut items.into_iter(), bytes)
}

fn fitting_from(items: &mut dyn Iterator<Item = Value>, bytes: usize) -> Vec<Value> {
    let mut used = 0;
    let fits = |item: &Value| {
        let first = used == 0;
        used += item.to_string().len() + 1;
        first || used <= bytes
    };
    items.take_while(fits).collect()
}

/// One of the lists that were paged together as rows.
pub fn column(rows: &[Value], at: usize) -> Value {
    rows.iter().map(|row| &row[at]).filter(|item| !item.is_null()).cloned().collect()
}

#[derive(Args)]
pub struct Paging {
    /// Most items to return.
    #[arg(default = 50, min = 1, max = 500)]
    pub limit: usize,
    /// Items to skip.
    #[arg(default = 0)]
    pub offset: usize,
}

impl Paging {
    /// The items of this page, which ends early where the reply is full.
    pub fn items(&self, total: usize, item: &dyn Fn(usize) -> Value) -> Vec<Value> {
        fitting((self.offset..total).take(self.limit).map(item), LIST_BYTES)
    }

    /// The fields that say where a page of `shown` items ends.
    pub fn position(&self, total: usize, shown: usize) -> Value {
        let end = self.offset.saturating_add(shown);
        let has_more = end < total;
        compact(
            object! { "offset": self.offset, "limit": self.limit, "has_more": has_more, "next_offset": has_more.then_some(end) },
        )
    }

    /// A whole page: its total and its items under those names.
    pub fn page(&self, [total_name, items_name]: [&str; 2], total: usize, item: &dyn Fn(usize) -> Value) -> Value {
        let items = self.items(total, item);
        let mut page = merge(object! { total_name: total }, self.position(total, items.len()));
        page[items_name] = items.into();
        page
    }
}

pub fn status(trace: &Trace) -> &'static str {
    match trace.verdict.status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Skipped => "skipped",
        Status::Unknown => "no failure recorded",
    }
}

/// Such as `Frame.click` or `expect.toHaveText`; for a step without a call, its title.
pub fn action_type(action: &Action) -> String {
    match action.matcher() {
        Some(matcher) => format!("expect.{}", line(&matcher, 120)),
        None if action.method.is_empty() || action.kind == Kind::Step => line(&action.title, 200),
        None => format!("{}.{}", action.class, action.method),
    }
}

/// What an action did, in a few words: `fill getByLabel('City') "Kobe"`.
pub fn action_title(trace: &Trace, index: usize) -> String {
    let action = &trace.actions[index];
    let verb = match action.matcher() {
        Some(matcher) => format!("expect {}", line(&matcher, 120)),
        None if action.is_api_request() => action.param("method").unwrap_or("GET").to_owned(),
        None if action.method.is_empty() || action.kind == Kind::Step => line(&action.title, 200),
        None => line(action.verb(), 100),
    };
    let detail = match action.typed_text() {
        Some(text) => Some(format!("\"{}\"", line(text, 80))),
        None => (action.expected().or_else(|| action.param("url").or(action.param("key")).map(str::to_owned)))
            .map(|text| line(&text, 160)),
    };
    [Some(verb), locator(action), detail].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

pub fn locator(action: &Action) -> Option<String> {
    action.locator().map(|locator| line(locator, 240))
}

/// An action as lists show it, with up to that much of its error.
pub fn action(trace: &Trace, index: usize, error_bytes: usize) -> Value {
    let action = &trace.actions[index];
    let (kind, title) = (action_type(action), action_title(trace, index));
    compact(object! {
        "index": index,
        "type": kind,
        "title": (title != kind).then_some(title),
        "locator": locator(action),
        "startTime": ms(action.start),
        "endTime": action.end.map(ms),
        "parent": action.parent,
        "unfinished": action.end.is_none().then_some(true),
        "error": action.error.as_ref().map(|error| clip(error, error_bytes)),
    })
}

/// The titles of the steps and hooks around an action, outermost first.
pub fn steps_around(trace: &Trace, index: usize) -> Vec<String> {
    let mut titles: Vec<_> = trace.ancestors(index).take(6).map(|step| line(&step.title, 100)).collect();
    titles.reverse();
    titles
}

/// The call log, each different line once, and only its end if it is long.
pub fn call_log(trace: &Trace, index: usize, most: usize) -> Vec<String> {
    let mut lines: Vec<&str> = Vec::new();
    for text in trace.actions[index].log.iter().rev().map(|line| line.text.as_str()) {
        let is_filler = text.starts_with("retrying ") || (text.starts_with("waiting ") && text.ends_with("ms"));
        if lines.len() < most && !is_filler && !lines.contains(&text) {
            lines.push(text);
        }
    }
    lines.into_iter().rev().map(|text| line(text, 240)).collect()
}

/// Such as `/ci/tests/cart.spec.ts:7:40`.
pub fn position(frame: &StackFrame) -> String {
    let column = if frame.column > 0 { format!(":{}", frame.column) } else { String::new() };
    format!("{}:{}{column}", line(&frame.file, 300), frame.line)
}

/// The lines of source around a frame, numbered, with `>` before its own.
pub fn source_lines(trace: &Trace, frame: &StackFrame, before: usize, after: usize) -> Option<Vec<String>> {
    let source = trace.source(&frame.file)?;
    let own = frame.line as usize;
    let lines = source.lines().zip(1..).skip(own.saturating_sub(before + 1));
    let lines = lines.take_while(|(_, number)| *number <= own.saturating_add(after));
    let width = own.saturating_add(after).to_string().len();
    let show = |(text, number): (&str, usize)| {
        format!("{} {number:width$} | {}", if number == own { '>' } else { ' ' }, clip(text.trim_end(), 160))
    };
    Some(lines.map(show).collect())
}

/// Such as `POST /api/coupons`. The origin is left out where it is that of the page.
pub fn request_name(trace: &Trace, request: &Request) -> String {
    let own = crate::analysis::requests::home_origin(trace) == url::origin(&request.url);
    // The whole URL is masked, since a pattern may need its start.
    let address = mask(&request.url);
    format!("{} {}", line(&request.method, 16), line(if own { url::target(&address) } else { &address }, 200))
}

/// Such as `500 Internal Server Error`, `net::ERR_EMPTY_RESPONSE` or `no response`.
pub fn outcome(request: &Request) -> String {
    match &request.failure {
        Some(failure) if request.status < 400 && request.failed() => line(failure, 100),
        _ if request.status <= 0 => "no response".into(),
        _ => format!("{} {}", request.status, line(&request.status_text, 60)).trim_end().to_owned(),
    }
}

/// A body as text. The secrets that it names are registered, as they may stand elsewhere in the reply.
pub fn body_text(trace: &Trace, body: &Body) -> Option<String> {
    let text = crate::analysis::requests::readable_body(trace, body)?;
    // The trace was opened with the same grant, so this cannot be refused.
    let _ = Secrets::in_body(&text).register();
    Some(text)
}

/// The start of a body, on one line.
pub fn body_snippet(trace: &Trace, body: &Body, bytes: usize) -> Option<String> {
    body_text(trace, body).filter(|text| !text.trim().is_empty()).map(|text| line(&text, bytes))
}
