//! What pages held, and how that changed.

use tabscope_aria::{Node, indent};
use tabscope_sdk::prelude::*;
use trace_model::Trace;
use trace_model::page::Phase;

use super::{PagedTrace, checked_action};
use crate::analysis::correlation::{Correlation, Delta, correlate};
use crate::input::TracePath;
use crate::object::{compact, merge};
use crate::show::{self, LIST_BYTES, Paging, answer, clip, line, ms, page_text};

fn no_snapshot(trace: &Trace, path: &TracePath) -> Error {
    let (reason, tool) = match trace.snapshots.list() {
        [] => ("the trace was recorded without snapshots", "triage"),
        _ => ("no snapshot was taken by the time of that action", "get_action_timeline"),
    };
    Error::not_found(reason).next(Next::tool(tool).with("trace_path", path.trace_path.as_str()))
}

fn node_line(node: &Node) -> String {
    node.line(&page_text, None)
}

#[derive(Args)]
pub struct TreeArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// The page after this action. Default: at the failure.
    action_index: Option<usize>,
    /// Lines to skip.
    #[arg(default = 0)]
    offset: usize,
}

/// A traced page as an accessibility tree in YAML, with its frames and shadow DOM.
#[tool(read_only)]
pub fn get_aria_accessibility_tree(args: TreeArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let index = match args.action_index {
        Some(index) => trace.snapshot_after(checked_action(&trace, &args.trace, index)?),
        None => trace.final_snapshot(),
    };
    let index = index.ok_or_else(|| no_snapshot(&trace, &args.trace))?;
    let (snapshot, nodes) = (&trace.snapshots.list()[index], trace.check(trace.outline(index))?.nodes);
    let yaml = |at: usize| {
        let has_children = nodes.get(at + 1).is_some_and(|next| next.depth > nodes[at].depth);
        format!("{}- {}{}", indent(nodes[at].depth), node_line(&nodes[at]), if has_children { ":" } else { "" }).into()
    };
    let lines = show::fitting((args.offset..nodes.len()).map(yaml), LIST_BYTES);
    let end = args.offset.saturating_add(lines.len());
    let facts = object! {
        "snapshot_name": line(&snapshot.name(), 80),
        "frame_url": snapshot.url.as_ref().map(|address| line(address, 300)),
        "timestamp": ms(snapshot.time),
        "total_lines": nodes.len(),
        "has_more": end < nodes.len(),
        "next_offset": (end < nodes.len()).then_some(end),
        "aria_tree": lines.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("\n"),
    };
    Ok(answer(&trace, compact(facts)))
}

#[derive(Args)]
pub struct DeltaArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// From get_action_timeline.
    #[arg(positional)]
    action_index: usize,
    #[arg(flatten)]
    paging: Paging,
}

/// The lines of the accessibility tree that one action or step of a trace added and removed.
#[tool(read_only)]
pub fn get_dom_mutation_delta(args: DeltaArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let index = checked_action(&trace, &args.trace, args.action_index)?;
    let action = &trace.actions[index];
    let after = trace.snapshot_after(index).ok_or_else(|| no_snapshot(&trace, &args.trace))?;
    let snapshots = trace.snapshots.list();
    let before = trace
        .snapshot_of(index, Phase::Before)
        .or_else(|| trace.snapshot_at(Some(&snapshots[after].page), action.start));
    if action.call_id.is_some() && before == Some(after) {
        return Err(Error::not_found("no snapshot was taken after that action began, so what it changed is not known"));
    }
    let old = trace.check(before.map(|before| trace.outline(before)).transpose())?.unwrap_or_default();
    let delta = Delta::between(&old, &trace.check(trace.outline(after))?);

    let total = delta.added.len().max(delta.removed.len());
    let rows = args
        .paging
        .items(total, &|at| json!([delta.added.get(at).map(node_line), delta.removed.get(at).map(node_line)]));
    let facts = object! {
        "action_index": index,
        "action_type": show::action_type(action),
        "before_snapshot": before.map(|before| line(&snapshots[before].name(), 80)),
        "after_snapshot": line(&snapshots[after].name(), 80),
        "total_added": delta.added.len(),
        "total_removed": delta.removed.len(),
        "unchanged_count": delta.unchanged,
        "added": show::column(&rows, 0),
        "removed": show::column(&rows, 1),
    };
    Ok(answer(&trace, merge(facts, args.paging.position(total, rows.len()))))
}

/// Each fetch in a trace that was followed by a change of the page, with its body and the change.
///
/// A trace has snapshots only around actions, so the time to the change is an upper bound.
#[tool(read_only)]
pub fn correlate_dom_and_network(args: PagedTrace) -> Result<Reply> {
    let trace = args.trace.open()?;
    let correlations = match trace.correlations.get() {
        Some(known) => known,
        None => {
            let found = trace.check(correlate(&trace))?;
            trace.correlations.get_or_init(|| found)
        }
    };
    let page = args
        .paging
        .page(["total_correlations", "correlations"], correlations.len(), &|at| correlation(&trace, &correlations[at]));
    Ok(answer(&trace, page))
}

fn correlation(trace: &Trace, found: &Correlation) -> Value {
    let (request, snapshot) = (&trace.requests[found.request], &trace.snapshots.list()[found.snapshot]);
    let action = trace.actions.iter().position(|action| action.call_id.as_ref() == Some(&snapshot.call_id));
    let change = |kind: &str, node: &Node| object! { "type": kind, "selector": clip(&node_line(node), 200) };
    let added = found.changes.added.iter().map(|node| change("added", node));
    object! {
        "action_id": action.map(|at| format!("{at}:{}", show::action_type(&trace.actions[at]))),
        "request_index": found.request,
        "triggering_request_url": line(&request.url, 300),
        "response_status_code": request.status,
        "response_body_snippet": show::body_snippet(trace, &request.response_body, 200).unwrap_or_default(),
        "time_to_dom_mutation_ms": ms((snapshot.time - request.end.unwrap_or(request.start)).max(0.0)),
        "other_requests": found.other_requests,
        "total_mutations": found.total_changes,
        "resulting_dom_mutations": added.chain(found.changes.removed.iter().map(|node| change("removed", node))).collect::<Value>(),
    }
}
