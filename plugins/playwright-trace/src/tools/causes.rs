//! What led to a failure, and what identifies it.

use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets::mask;
use trace_model::sort_by_number;
use trace_model::{Kind, Level, Trace};

use super::no_failure;
use crate::analysis::diagnosis::Scene;
use crate::analysis::requests::{Flights, carries_data, is_background};
use crate::analysis::signature::{essence, normalise, signature};
use crate::input::TracePath;
use crate::object::{compact, merge};
use crate::report::finding_json;
use crate::show::{self, Paging, answer, clip, line, ms};

#[derive(Args)]
pub struct ChainArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// Time before the failing action's start.
    #[arg(default = 5000)]
    lookback_ms: u32,
    #[arg(flatten)]
    paging: Paging,
}

#[derive(Clone, Copy)]
enum Link {
    Action(usize),
    FailedRequest(usize),
    PendingRequest(usize),
    Message(usize),
    Failure,
}

/// The actions, failed requests and console errors that led to a trace's failure, in order.
///
/// The first page ends with the failure, and `offset` goes back in time.
#[tool(read_only)]
pub fn get_causal_chain_for_failure(args: ChainArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let Some(scene) = Scene::of(&trace) else {
        let empty =
            object! { "failed_action": (), "failure_time": (), "lookback_ms": args.lookback_ms, "chain": json!([]) };
        return Ok(no_failure(&trace, empty));
    };
    let links = links(&scene, f64::from(args.lookback_ms));
    let item = |back: usize| link(&scene, links[links.len() - 1 - back]);
    let mut chain =
        show::fitting((args.paging.offset..links.len()).take(args.paging.limit).map(item), show::LIST_BYTES - 2000);
    chain.reverse();
    let facts = object! {
        "failed_action": scene.action.map(show::action_type),
        "failure_time": ms(scene.failure.time),
        "lookback_ms": args.lookback_ms,
        "cause": scene.diagnose().cause.map(|cause| finding_json(&cause, 0)),
        "total": links.len(),
    };
    let position = args.paging.position(links.len(), chain.len());
    Ok(answer(&trace, merge(merge(facts, position), object! { "chain": chain })))
}

/// A failing action fails at its end, and its cause often lands while it waits, so the window spans all of it.
fn links(scene: &Scene, lookback: f64) -> Vec<(f64, Link)> {
    let (trace, to) = (scene.trace, scene.failure.time);
    let window = scene.action.map_or(to, |action| action.start) - lookback..=to;
    let mut links = Vec::new();
    for (index, action) in trace.actions.iter().enumerate().filter(|(at, _)| Some(*at) != scene.failure.action) {
        let matters =
            action.is_input() || action.is_navigation() || action.is_api_request() || action.kind == Kind::Expect;
        links.extend((matters && window.contains(&action.start)).then_some((action.start, Link::Action(index))));
    }
    for (index, request) in trace.requests.iter().enumerate().filter(|(_, it)| it.failed() && !is_background(it)) {
        let time = request.end.unwrap_or(request.start).min(to);
        let matters = (!request.is_static() || request.resource_type == "script") && request.start <= to;
        links.extend((matters && window.contains(&time)).then_some((time, Link::FailedRequest(index))));
    }
    let pending = Flights::of(trace, |request| carries_data(request) && !request.failed());
    links.extend(pending.at(to).map(|index| (trace.requests[index].start, Link::PendingRequest(index))));
    for (index, message) in trace.messages.iter().enumerate().filter(|(_, it)| window.contains(&it.time)) {
        let matters = matches!(message.level, Level::Exception | Level::Error) && !message.is_about_request();
        links.extend(matters.then_some((message.time, Link::Message(index))));
    }
    links.push((to, Link::Failure));
    sort_by_number(&mut links, |(time, _)| *time);
    links
}

fn link(scene: &Scene, (time, link): (f64, Link)) -> Value {
    let trace: &Trace = scene.trace;
    let title = |index| show::action_title(trace, index);
    let facts = match link {
        Link::Action(index) => object! {
            "kind": "action",
            "description": show::action_type(&trace.actions[index]),
            "detail": title(index),
            "action_index": index,
        },
        Link::FailedRequest(index) | Link::PendingRequest(index) => {
            let (request, failed) = (&trace.requests[index], matches!(link, Link::FailedRequest(_)));
            let outcome = if failed { show::outcome(request) } else { "unanswered at the failure".into() };
            object! {
                "kind": if failed { "network_error" } else { "network_pending" },
                "description": format!("{} {outcome}", line(&request.method, 16)),
                "detail": line(&request.url, 300),
                "body_snippet": show::body_snippet(trace, &request.response_body, 200).filter(|_| failed),
                "request_index": index,
            }
        }
        Link::Message(index) => object! {
            "kind": "console_error",
            "description": if trace.messages[index].level == Level::Exception { "uncaught exception" } else { "console.error" },
            "detail": clip(&trace.messages[index].text, 400),
        },
        Link::Failure => object! {
            "kind": "failed_action",
            "description": scene.failure.action.map_or("the test threw".into(), title),
            "detail": clip(&scene.failure.message, 800),
            "action_index": scene.failure.action,
        },
    };
    compact(merge(object! { "time": ms(time) }, facts))
}

/// A 12-digit hash of a trace's failure, equal for failures that differ only in ids, ports and timings.
#[tool(read_only)]
pub fn generate_error_signature(args: TracePath) -> Result<Reply> {
    let trace = args.open()?;
    let Some((essence, failure)) = essence(&trace).zip(trace.verdict.failures.first()) else {
        return Ok(no_failure(&trace, object! { "signature": (), "raw_error": () }));
    };
    // Normalising would change a secret past recognition, so it is masked first.
    let normalized = clip(&normalise(&mask(&essence)), 1000);
    let title = trace.title().map(|title| line(title, 300));
    let facts = object! {
        "signature": signature(&essence),
        "test_title": title,
        "normalized_error": normalized,
        "raw_error": clip(&failure.message, 1500),
        "components": object! { "test_title": title, "error_message": normalized },
    };
    Ok(answer(&trace, facts))
}
