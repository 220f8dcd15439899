//! Requests.

use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets::mask;
use trace_model::{Body, Header, Kind, Request, Status, Trace};

use super::{PagedTrace, checked_index};
use crate::analysis::requests::{Flights, carries_data};
use crate::input::TracePath;
use crate::object::{compact, merge};
use crate::secrets::MASK;
use crate::show::{self, answer, clip, line, ms};

const PENDING_SHOWN: usize = 6;
const HEADERS_BYTES: usize = 1400;

fn request(trace: &Trace, index: usize) -> Value {
    let request = &trace.requests[index];
    compact(object! {
        "request_index": index,
        "url": line(&request.url, 600),
        "method": line(&request.method, 16),
        "status": request.status,
        "failure": request.failure.as_ref().filter(|_| request.failed()).map(|failure| line(failure, 100)),
        "never_answered": request.end.is_none().then_some(true),
        "by_route": request.routed.then_some(true),
        "startTime": ms(request.start),
        "duration": request.duration().map_or(-1, ms),
        "mimeType": line(&request.mime_type, 80),
        "action_index": trace.action_at(request.start),
    })
}

/// A trace's failed requests (4xx, 5xx, dropped, never answered) with their bodies. Static assets are left out.
#[tool(read_only)]
pub fn get_filtered_network_logs(args: PagedTrace) -> Result<Reply> {
    let trace = args.trace.open()?;
    // A request that a passing test left behind is no fault.
    let hangs =
        |request: &Request| request.end.is_none() && carries_data(request) && trace.verdict.status == Status::Failed;
    let is_listed = |request: &Request| !request.is_static() && (request.failed() || hangs(request));
    let listed: Vec<_> = (0..trace.requests.len()).filter(|at| is_listed(&trace.requests[*at])).collect();
    let item = |at: usize| {
        let body = show::body_snippet(&trace, &trace.requests[listed[at]].response_body, 300);
        compact(merge(request(&trace, listed[at]), object! { "body_snippet": body }))
    };
    Ok(answer(&trace, args.paging.page(["total", "error_requests"], listed.len(), &item)))
}

#[derive(Args)]
pub struct RequestArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// From another tool's reply.
    #[arg(positional)]
    request_index: Option<usize>,
    /// Or part of its URL: the last match, failed ones first.
    url: Option<String>,
    /// Bytes of the bodies to skip.
    #[arg(default = 0)]
    offset: usize,
}

/// One request of a trace in full: headers, timing and both bodies.
#[tool(read_only)]
pub fn get_trace_request(args: RequestArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let (index, matches) = match (args.request_index, &args.url) {
        (Some(index), None) => (checked_index("request_index", index, trace.requests.len(), "request")?, None),
        (None, Some(part)) => {
            let matching = || trace.requests.iter().enumerate().filter(|(_, request)| request.url.contains(part));
            let Some((index, _)) = matching().max_by_key(|(_, request)| request.failed()) else {
                let search =
                    Next::tool("search_trace").with("trace_path", args.trace.trace_path.as_str()).with("text", &**part);
                return Err(Error::not_found(format!("no request's URL contains \"{}\"", line(part, 200))).next(search));
            };
            (index, Some(matching().count()))
        }
        _ => return Err(Error::invalid("give either `request_index` or `url`")),
    };
    let found = &trace.requests[index];
    let headers = |headers: Vec<Header>| {
        let value = |header: &Header| {
            if trace.secrets.hides_value_of(&header.name) { MASK.into() } else { line(&header.value, 300) }
        };
        let shown = show::fitting(
            headers.iter().map(|header| format!("{}: {}", line(&header.name, 60), value(header)).into()),
            HEADERS_BYTES,
        );
        let rest = (shown.len() < headers.len()).then(|| format!("… and {} more", headers.len() - shown.len()).into());
        shown.into_iter().chain(rest).collect::<Value>()
    };
    let mut facts = merge(
        request(&trace, index),
        compact(object! {
            "matching_requests": matches,
            "statusText": line(&found.status_text, 100),
            "resource_type": line(&found.resource_type, 40),
            "redirect": found.redirect.as_ref().map(|address| line(address, 300)),
            "wait_ms": ms(found.wait),
            "estimated_queue_ms": (found.queued >= 1.0).then(|| ms(found.queued)),
            "request_headers": headers(found.request_headers()),
            "response_headers": headers(found.response_headers()),
        }),
    );

    // Bodies are masked whole, so that no page of them starts inside a secret.
    let bodies = [("request_body", &found.request_body), ("response_body", &found.response_body)];
    let texts = bodies.map(|(_, body)| show::body_text(&trace, body)).map(|text| text.map(|text| mask(&text)));
    let longest = texts.iter().flatten().map(String::len).max().unwrap_or_default();
    let room = show::LIST_BYTES.saturating_sub(facts.to_string().len());
    let window = |text: &String, bytes: usize| {
        text[text.floor_char_boundary(args.offset)..text.floor_char_boundary(args.offset.saturating_add(bytes))]
            .to_owned()
    };
    let fits = |bytes: &usize| {
        texts.iter().flatten().map(|text| Value::from(window(text, *bytes)).to_string().len()).sum::<usize>() <= room
    };
    let bytes = std::iter::successors(Some(room), |bytes| Some(bytes * 3 / 4))
        .take_while(|bytes| *bytes > 64)
        .find(fits)
        .unwrap_or(64);
    for ((name, body), text) in bodies.into_iter().zip(&texts) {
        facts[name] = match (text, body) {
            (Some(text), _) => window(text, bytes).into(),
            (None, Body::Absent) => Value::Null,
            (None, _) => "(binary, or missing from the trace)".into(),
        };
    }
    let end = args.offset.saturating_add(bytes);
    Ok(answer(
        &trace,
        merge(facts, compact(object! { "has_more": end < longest, "next_offset": (end < longest).then_some(end) })),
    ))
}

/// Actions and assertions in a trace that began while data requests were still in flight.
#[tool(read_only)]
pub fn analyze_race_conditions(args: PagedTrace) -> Result<Reply> {
    let trace = args.trace.open()?;
    let flights = Flights::of(&trace, carries_data);
    let pending = |index: usize| {
        let (action, requests) = (&trace.actions[index], &trace.requests);
        flights.at(action.start).filter(move |at| action.page.is_none() || requests[*at].page == action.page)
    };
    let is_exposed = |at: &usize| {
        let action = &trace.actions[*at];
        action.is_input() || action.is_navigation() || action.kind == Kind::Expect
    };
    let flagged: Vec<_> =
        (0..trace.actions.len()).filter(is_exposed).filter(|at| pending(*at).next().is_some()).collect();
    let item = |at: usize| {
        let (index, action) = (flagged[at], &trace.actions[flagged[at]]);
        let show = |at: usize| {
            let request = &trace.requests[at];
            object! {
                "request_index": at,
                "url": clip(&request.url, 200),
                "method": line(&request.method, 16),
                "request_start": ms(request.start),
                "ms_before_action": ms(action.start - request.start),
                "ended_ms_after_action_start": request.end.map(|end| ms(end - action.start)),
            }
        };
        object! {
            "action_index": index,
            "action_type": show::action_type(action),
            "action": show::action_title(&trace, index),
            "action_start": ms(action.start),
            // An assertion retries, so it races only if it gives up first. Input does not wait at all.
            "waits": action.kind == Kind::Expect && action.call_id.is_some(),
            "total_pending": pending(index).count(),
            "pending_requests": pending(index).take(PENDING_SHOWN).map(show).collect::<Value>(),
        }
    };
    Ok(answer(&trace, args.paging.page(["total_flagged", "race_conditions"], flagged.len(), &item)))
}
