//! Finding a text.

use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets::mask;
use trace_model::Trace;
use trace_model::page::Phase;
use trace_model::text::one_line;

use crate::analysis::search::{Corpus, Hit, MOST_HITS, Origin, fold, line_around};
use crate::input::TracePath;
use crate::object::compact;
use crate::secrets::{MASK, Secrets};
use crate::show::{self, Paging, answer, ms};

/// Bytes shown on each side of a match.
const CONTEXT: usize = 70;
/// Bytes that are masked on each side, so that a secret at the edge of what is shown is recognised.
const MARGIN: usize = 2048;

#[derive(Choice, Clone, Copy)]
enum Part {
    Dom,
    Console,
    Network,
    Actions,
}

#[derive(Args)]
pub struct SearchArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// Plain text, in any case.
    #[arg(rest)]
    text: String,
    /// Search only there.
    only: Option<Part>,
    #[arg(flatten)]
    paging: Paging,
}

/// Find text in a trace's pages, console, requests and bodies, with the action at which it appeared.
#[tool(read_only)]
pub fn search_trace(args: SearchArgs) -> Result<Reply> {
    if args.text.trim().is_empty() {
        return Err(Error::invalid("`text` is empty"));
    }
    let trace = args.trace.open()?;
    let wanted = |origin: Origin| match args.only {
        None => true,
        Some(Part::Dom) => matches!(origin, Origin::Snapshot(_)),
        Some(Part::Console) => matches!(origin, Origin::Message(_)),
        Some(Part::Network) => matches!(origin, Origin::Request(_) | Origin::RequestBody(_) | Origin::ResponseBody(_)),
        Some(Part::Actions) => matches!(origin, Origin::Action(_)),
    };
    let hits = trace.corpus.get_or_init(|| Corpus::of(&trace)).find(&args.text, &wanted);
    let texts = std::cell::RefCell::new(None);
    let item = |at: usize| {
        // A snapshot's hits follow one another, and share its text.
        let mut texts = texts.borrow_mut();
        let kept = texts.take().filter(|(origin, _)| *origin == hits[at].origin);
        let (_, text) =
            texts.insert(kept.unwrap_or_else(|| (hits[at].origin, hits[at].origin.text(&trace).unwrap_or_default())));
        hit(&trace, &hits[at], text, &args.text)
    };
    let mut page = args.paging.page(["total", "matches"], hits.len(), &item);
    if hits.len() == MOST_HITS {
        page["total_is_lower_bound"] = true.into();
    }
    Ok(answer(&trace, page))
}

fn hit(trace: &Trace, hit: &Hit, text: &str, needle: &str) -> Value {
    let (request, action) = match hit.origin {
        Origin::Request(at) | Origin::RequestBody(at) | Origin::ResponseBody(at) => {
            (Some(at), trace.action_at(hit.time))
        }
        Origin::Action(at) => (None, Some(at)),
        // What a call found on the page came from the call before it.
        Origin::Snapshot(at) if trace.snapshots.list()[at].phase == Phase::Before => {
            let own = trace.action_at(hit.time);
            (None, own.and_then(|own| trace.actions[..own].iter().rposition(|action| action.call_id.is_some())).or(own))
        }
        Origin::Message(_) | Origin::Snapshot(_) => (None, trace.action_at(hit.time)),
    };
    let offset = text.floor_char_boundary(hit.offset);
    let bounds = if matches!(hit.origin, Origin::Snapshot(_)) { line_around(text, offset) } else { 0..text.len() };
    let near = around(&text[bounds.clone()], offset - bounds.start, needle.len(), MARGIN);
    if request.is_some() {
        // The trace was opened with the same grant, so this cannot be refused.
        let _ = Secrets::in_body(near).register();
    }
    let masked = mask(near);
    let snippet = match memchr::memmem::find(fold(masked.clone()).as_bytes(), fold(needle.to_owned()).as_bytes()) {
        Some(at) => one_line(around(&masked, at, needle.len().min(300), CONTEXT)),
        None => MASK.into(),
    };
    compact(object! {
        "source": hit.origin.name(trace),
        "snippet": snippet,
        "time": ms(hit.time),
        "action_index": action,
        "action": action.map(|at| show::clip(&show::action_title(trace, at), 120)),
        "request_index": request,
        "request": request.filter(|at| hit.origin != Origin::Request(*at)).map(|at| show::request_name(trace, &trace.requests[at])),
    })
}

fn around(text: &str, offset: usize, length: usize, reach: usize) -> &str {
    &text[text.floor_char_boundary(offset.saturating_sub(reach))..text.floor_char_boundary(offset + length + reach)]
}
