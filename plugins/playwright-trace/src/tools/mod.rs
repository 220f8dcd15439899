//! The tools. The names of their arguments and fields are those of playwright-trace-decoder-mcp, and more.

pub mod causes;
pub mod compare;
mod copy;
pub mod element;
pub mod inspect;
pub mod network;
pub mod page;
pub mod performance;
pub mod pictures;
pub mod replay;
pub mod scrub;
pub mod search;
pub mod triage;
pub mod trim;

use tabscope_sdk::prelude::*;
use trace_model::Trace;

use crate::input::TracePath;
use crate::object::merge;
use crate::show::{self, Paging};

#[derive(Args)]
pub struct PagedTrace {
    #[arg(flatten)]
    trace: TracePath,
    #[arg(flatten)]
    paging: Paging,
}

/// Refuses an index past the end, where an empty answer would read as "nothing there".
fn checked_index(name: &str, index: usize, total: usize, noun: &str) -> Result<usize> {
    if index < total {
        return Ok(index);
    }
    Err(Error::not_found(format!(
        "{name} {index} is out of range: the trace has {}, counted from 0",
        show::count(total, noun)
    )))
}

fn checked_action(trace: &Trace, path: &TracePath, index: usize) -> Result<usize> {
    let timeline = Next::tool("get_action_timeline").with("trace_path", path.trace_path.as_str());
    checked_index("action_index", index, trace.actions.len(), "action").map_err(|error| error.next(timeline))
}

/// The answer of a tool that needs a failure, for a trace without one.
fn no_failure(trace: &Trace, fields: Value) -> Reply {
    show::answer(
        trace,
        merge(object! { "message": "No failure found in trace", "status": show::status(trace) }, fields),
    )
}
