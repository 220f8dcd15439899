//! Why actions were slow.

use std::collections::BTreeMap;

use trace_model::sort_by_number;
use trace_model::{Action, Kind, Request, Trace};

use super::requests::{Flights, is_background};

/// This many requests at once are more than a browser sends to one origin without queueing the next.
const SATURATED: usize = 5;
const HARD_WAIT_MS: f64 = 3000.0;
/// Playwright checks an assertion at least once a second.
const LONGEST_POLL_MS: f64 = 1000.0;
const REPEATS_FOR_TREND: usize = 6;

pub struct Anomaly {
    pub action: usize,
    pub duration: f64,
    pub cause: &'static str,
    /// The most requests that were under way at once.
    pub network_load: usize,
    pub slowest_request: Option<usize>,
    /// How long the main thread did not answer.
    pub blocked: Option<f64>,
    /// Gaps between frames while it did not.
    pub frame_gaps: Vec<f64>,
}

/// Whether an action is a call on a page or to a server, and not the runner's own work.
pub fn is_timed(action: &Action) -> bool {
    let opens_or_closes = matches!(&*action.method, "newPage" | "close" | "dispose");
    action.call_id.is_some() && action.kind != Kind::Step && !opens_or_closes
}

/// The longest time for which the page did not answer an action, if that is at least `threshold`.
///
/// Frames cannot tell: a still page sends none either. The log can, because input is acknowledged by the main thread.
pub fn blocked_span(trace: &Trace, action: &Action, threshold: f64) -> Option<(f64, f64)> {
    let next_times = action.log.iter().skip(1).map(|line| line.time).chain([Some(trace.end_of(action))]);
    let spans = action.log.iter().zip(next_times).filter_map(|(line, next)| {
        let expected = match &line.text {
            text if text.starts_with("performing ") => 0.0,
            text if text.starts_with("unexpected value") => LONGEST_POLL_MS,
            _ => return None,
        };
        Some((line.time? + expected, next?))
    });
    spans
        .filter(|(from, to)| to - from >= threshold)
        .max_by(|one, other| (one.1 - one.0).total_cmp(&(other.1 - other.0)))
}

/// The slow actions, slowest first.
pub fn anomalies(trace: &Trace, slow_ms: f64, frame_gap_ms: f64) -> Vec<Anomaly> {
    let flights = Flights::of(trace, |request: &Request| !is_background(request));
    let mut anomalies = Vec::new();
    for (index, action) in trace.actions.iter().enumerate().filter(|(_, action)| is_timed(action)) {
        let (start, end) = (action.start, trace.end_of(action));
        let duration = end - start;
        if duration <= slow_ms {
            continue;
        }
        let on_page = |at: usize| action.page.is_none() || trace.requests[at].page == action.page;
        let overlaps = flights.during(start, end).filter(|(at, ..)| on_page(*at));
        let overlaps: Vec<_> = overlaps.map(|(at, from, to)| (at, from.max(start), to.min(end))).collect();
        let (network_load, saturated_for) = load(&overlaps);
        let slowest = overlaps.iter().max_by(|one, other| (one.2 - one.1).total_cmp(&(other.2 - other.1)));
        let slowest_request = slowest.filter(|(_, from, to)| to - from >= duration / 2.0).map(|(at, ..)| *at);
        let blocked = blocked_span(trace, action, (duration / 3.0).min(slow_ms.max(250.0)).max(100.0));
        let cause = match blocked {
            Some(_) => "main_thread_blocked",
            None if action.method == "waitForTimeout" => "explicit_wait",
            None if saturated_for >= duration / 3.0 => "network_saturation",
            None if slowest_request.is_some() => "slow_request",
            None if action.error.is_some() || action.is_navigation() || duration > HARD_WAIT_MS => {
                "timeout_or_navigation"
            }
            None => "unknown",
        };
        anomalies.push(Anomaly {
            action: index,
            duration,
            cause,
            network_load,
            slowest_request,
            blocked: blocked.map(|(from, to)| to - from),
            frame_gaps: blocked.map(|span| frame_gaps(trace, action, span, frame_gap_ms)).unwrap_or_default(),
        });
    }
    sort_by_number(&mut anomalies, |anomaly| -anomaly.duration);
    anomalies
}

/// The most flights at once, and for how long there were enough to saturate.
fn load(flights: &[(usize, f64, f64)]) -> (usize, f64) {
    let mut changes: Vec<_> = flights.iter().flat_map(|(_, from, to)| [(*from, 1), (*to, -1)]).collect();
    sort_by_number(&mut changes, |(time, _)| *time);
    let (mut now, mut most, mut saturated_for) = (0usize, 0, 0.0);
    for pair in changes.windows(2) {
        now = now.saturating_add_signed(pair[0].1);
        most = most.max(now);
        saturated_for += if now >= SATURATED { pair[1].0 - pair[0].0 } else { 0.0 };
    }
    (most, saturated_for)
}

fn frame_gaps(trace: &Trace, action: &Action, (from, to): (f64, f64), threshold: f64) -> Vec<f64> {
    if trace.pictures.is_empty() {
        return Vec::new();
    }
    let within = trace.pictures[trace.pictures.partition_point(|picture| picture.time <= from)..].iter();
    let within = within.take_while(|picture| picture.time < to).filter(|picture| picture.page == action.page);
    let times: Vec<_> = [from].into_iter().chain(within.map(|picture| picture.time)).chain([to]).collect();
    times.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > threshold).collect()
}

/// The durations of the timed actions, shortest first.
pub fn durations(trace: &Trace) -> Vec<f64> {
    sorted(
        trace
            .actions
            .iter()
            .filter(|action| is_timed(action))
            .map(|action| trace.end_of(action) - action.start)
            .collect(),
    )
}

pub fn percentile(sorted: &[f64], percent: usize) -> f64 {
    sorted.get((sorted.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or_default()
}

/// An action that is repeated and keeps getting slower. A trace has no memory figures, so this is all that hints at a leak.
pub fn steadily_slowing(trace: &Trace) -> Option<usize> {
    let mut repeats: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (index, action) in trace.actions.iter().enumerate().filter(|(_, it)| it.is_input() && it.error.is_none()) {
        repeats.entry((&action.method, action.selector())).or_default().push(index);
    }
    let median = |part: &[usize]| {
        percentile(
            &sorted(part.iter().map(|at| trace.end_of(&trace.actions[*at]) - trace.actions[*at].start).collect()),
            50,
        )
    };
    repeats.into_values().filter(|all| all.len() >= REPEATS_FOR_TREND).find_map(|all| {
        let (third, last_third) = (all.len() / 3, all.len() - all.len() / 3);
        let [early, middle, late] = [&all[..third], &all[third..last_third], &all[last_third..]].map(median);
        (early < middle && middle < late && late > 2.0 * early + 100.0).then_some(all[0])
    })
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    sort_by_number(&mut values, |value| *value);
    values
}
