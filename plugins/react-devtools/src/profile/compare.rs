//! Two traces side by side.

use tabscope_sdk::text::quote;

use super::trace::Trace;
use crate::shapes::{inline, tenths};

const MOST_COMPONENTS: usize = 6;

#[derive(Clone, Copy, Default)]
struct Cost {
    renders: usize,
    time: f64,
}

/// The totals, then the components whose cost changed most.
pub fn lines(before: &Trace, after: &Trace) -> Vec<String> {
    let times = before.time().zip(after.time());
    let change = |[before, after]: [Cost; 2]| {
        let time = times.map(|_| format!(", {} → {} ms", tenths(before.time), tenths(after.time))).unwrap_or_default();
        format!("{} → {} renders{time}", before.renders, after.renders)
    };
    let totals = [before, after].map(|trace| Cost { renders: trace.renders(), time: trace.time().unwrap_or(0.0) });
    let commits = format!("{} → {} commits", before.commits(), after.commits());
    let mut lines = vec![format!("Before ({}) → after: {commits}, {}", quote(&before.name), change(totals))];

    let mut costs: Vec<(&str, [Cost; 2])> = Vec::new();
    for (side, trace) in [before, after].into_iter().enumerate() {
        for group in trace.parts.iter().flat_map(|part| &part.groups) {
            let known = costs.iter().position(|(name, _)| *name == group.name).unwrap_or_else(|| {
                costs.push((&group.name, Default::default()));
                costs.len() - 1
            });
            costs[known].1[side].renders += group.count;
            costs[known].1[side].time += group.time;
        }
    }
    // With as many renders, a time that has not doubled or halved is noise.
    costs.retain(|(_, [a, b])| a.renders != b.renders || (a.time - b.time).abs() > a.time.min(b.time).max(2.0));
    let weight = |[a, b]: &[Cost; 2]| (a.time - b.time).abs() + a.renders.abs_diff(b.renders) as f64 / 1000.0;
    super::rank(&mut costs, |(_, sides)| weight(sides));
    lines.extend(
        costs.iter().take(MOST_COMPONENTS).map(|(name, sides)| format!("  {}: {}", inline(name), change(*sides))),
    );
    match costs.len().checked_sub(MOST_COMPONENTS) {
        Some(more @ 1..) => lines.push(format!("  and {more} more")),
        _ if costs.is_empty() => lines.push("  Each component rendered as often as before.".to_owned()),
        _ => {}
    }
    lines
}
