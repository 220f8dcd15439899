//! Recording commits, and telling what rendered and why.

mod causes;
mod commits;
mod compare;
mod recording;
mod report;
mod trace;

pub use commits::{react_get_commit_report, react_get_trace_overview};
pub use recording::{react_start_profiling, react_stop_profiling};
pub use report::react_profile;

/// Puts the heaviest first.
fn rank<T>(items: &mut [T], weight: impl Fn(&T) -> f64) {
    items.sort_unstable_by(|a, b| weight(b).total_cmp(&weight(a)));
}
