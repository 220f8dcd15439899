//! Which response was followed by which change of the page.

use std::collections::BTreeMap;

use tabscope_aria::{Change, Node, Tree, diff};
use trace_model::sort_by_number;
use trace_model::{Request, Result, Trace, json};

use super::requests::carries_data;

/// How long after a response a page may take to show it.
const RENDER_MS: f64 = 100.0;
const KEPT_CHANGES: usize = 10;
const ECHO_REQUESTS: usize = 20;
const ECHO_TEXTS: usize = 50;

pub struct Correlation {
    /// The snapshot that first shows the change.
    pub snapshot: usize,
    /// The request most likely to have caused it.
    pub request: usize,
    /// How many others ended between the same two snapshots.
    pub other_requests: usize,
    /// The first few changes.
    pub changes: Delta,
    pub total_changes: usize,
}

/// What changed between two outlines. Nodes are compared whole, before any text is clipped.
#[derive(Default)]
pub struct Delta {
    pub added: Vec<Node>,
    pub removed: Vec<Node>,
    pub unchanged: usize,
}

impl Delta {
    pub fn between(before: &Tree, after: &Tree) -> Self {
        let [old, new]: [Vec<_>; 2] = [before, after]
            .map(|tree| tree.nodes.iter().map(|node| (&node.role, &node.name, &node.value, &node.states)).collect());
        let mut delta = Self::default();
        for change in diff(&old, &new) {
            match change {
                Change::Added(at) => delta.added.push(after.nodes[at].clone()),
                Change::Removed(at) => delta.removed.push(before.nodes[at].clone()),
            }
        }
        delta.unchanged = after.nodes.len() - delta.added.len();
        delta
    }

    pub fn len(&self) -> usize {
        self.added.len() + self.removed.len()
    }
}

/// In order of time.
pub fn correlate(trace: &Trace) -> Result<Vec<Correlation>> {
    let snapshots = trace.snapshots.list();
    let mut by_page: BTreeMap<&str, (Vec<usize>, Vec<usize>)> = BTreeMap::new();
    for (index, snapshot) in trace.snapshots.main_frames() {
        by_page.entry(&snapshot.page).or_default().0.push(index);
    }
    for (index, request) in trace.requests.iter().enumerate().filter(|(_, it)| carries_data(it) && it.end.is_some()) {
        if let Some((_, requests)) = request.page.as_deref().and_then(|page| by_page.get_mut(page)) {
            requests.push(index);
        }
    }
    let mut correlations = Vec::new();
    for (series, requests) in by_page.into_values() {
        correlate_page(trace, &series, requests, &mut correlations)?;
    }
    sort_by_number(&mut correlations, |found| snapshots[found.snapshot].time);
    Ok(correlations)
}

/// The earliest that a page can have had a response. The recorded end lags behind it.
fn arrival(request: &Request) -> f64 {
    request.start + request.queued + request.wait
}

fn correlate_page(
    trace: &Trace,
    series: &[usize],
    mut waiting: Vec<usize>,
    found: &mut Vec<Correlation>,
) -> Result<()> {
    let (snapshots, requests) = (trace.snapshots.list(), &trace.requests);
    sort_by_number(&mut waiting, |at| -arrival(&requests[*at]));
    let mut arrived: Vec<usize> = Vec::new();
    let mut latest: Option<(usize, Tree)> = None;
    for pair in series.windows(2) {
        let (earlier, later) = (pair[0], pair[1]);
        while let Some(request) = waiting.pop_if(|next| arrival(&requests[*next]) <= snapshots[later].time) {
            arrived.push(request);
        }
        // A dropped request has no recorded end, so it waits for the page's next change.
        let is_fresh = |request: &Request| {
            request.status <= 0 || request.end.is_some_and(|end| end + RENDER_MS >= snapshots[earlier].time)
        };
        arrived.retain(|at| is_fresh(&requests[*at]));
        let Some(&(mut request)) = arrived.iter().max_by_key(|at| requests[**at].failed()) else { continue };

        let before = match latest.take() {
            Some((index, outline)) if index == earlier => outline,
            _ => trace.outline(earlier)?,
        };
        let after = trace.outline(later)?;
        let mut changes = Delta::between(&before, &after);
        latest = Some((later, after));
        if loads_document(trace, earlier, later) {
            // All of a new page is a change, so only what a response's own words show can be credited to it.
            let echoes =
                arrived.iter().take(ECHO_REQUESTS).map(|at| (*at, echoed(trace, &requests[*at], &changes.added)));
            let (echoing, added) = echoes.max_by_key(|(_, added)| added.len()).unwrap_or_default();
            (request, changes) = (echoing, Delta { added, ..Delta::default() });
        }
        let total_changes = changes.len();
        if total_changes > 0 {
            changes.added.truncate(KEPT_CHANGES - changes.removed.len().min(KEPT_CHANGES / 3));
            changes.removed.truncate(KEPT_CHANGES - changes.added.len());
            changes.added.shrink_to_fit();
            changes.removed.shrink_to_fit();
            found.push(Correlation {
                snapshot: later,
                request,
                other_requests: arrived.len() - 1,
                changes,
                total_changes,
            });
            arrived.clear();
        }
    }
    Ok(())
}

fn loads_document(trace: &Trace, earlier: usize, later: usize) -> bool {
    let [earlier, later] = [earlier, later].map(|at| &trace.snapshots.list()[at]);
    let since = &trace.requests[trace.requests.partition_point(|request| request.start < earlier.time)..];
    let mut between = since.iter().take_while(|request| request.start <= later.time);
    between.any(|request| request.is_document() && request.frame.as_ref().is_none_or(|frame| *frame == later.frame))
}

/// The nodes that show one of a response's texts, or that announce its failure.
fn echoed(trace: &Trace, request: &Request, nodes: &[Node]) -> Vec<Node> {
    let body = trace.body_text(&request.response_body).unwrap_or_default();
    let texts = json::string_values(&body).map(|value| json::unquote(value.literal));
    let texts: Vec<_> = texts.filter(|text| text.len() >= 4).take(ECHO_TEXTS).collect();
    let shows = |node: &&Node| {
        texts.iter().any(|text| node.name.contains(&**text)) || (request.failed() && node.role == "alert")
    };
    nodes.iter().filter(shows).cloned().collect()
}
