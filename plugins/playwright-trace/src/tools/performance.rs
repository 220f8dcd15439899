//! Slow actions.

use tabscope_sdk::prelude::*;

use crate::analysis::performance::{anomalies, durations, percentile, steadily_slowing};
use crate::input::TracePath;
use crate::object::{compact, merge};
use crate::show::{self, Paging, answer, ms};

#[derive(Args)]
pub struct PerformanceArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// An action longer than this is slow.
    #[arg(default = 500)]
    slow_action_threshold_ms: u32,
    /// A longer gap on a blocked page is a dropped frame.
    #[arg(default = 50)]
    frame_drop_threshold_ms: u32,
    #[arg(flatten)]
    paging: Paging,
}

/// A trace's slow actions, slowest first, each with its suspected cause.
///
/// The causes are main_thread_blocked, network_saturation, slow_request, explicit_wait, timeout_or_navigation and
/// unknown. A trace has no memory figures: the leak flag means that a repeated action kept getting slower.
#[tool(read_only)]
pub fn detect_performance_anomalies(args: PerformanceArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let found = anomalies(&trace, args.slow_action_threshold_ms.into(), args.frame_drop_threshold_ms.into());
    let item = |at: usize| {
        let anomaly = &found[at];
        compact(object! {
            "kind": "slow_action",
            "blocked_action_id": format!("{}:{}", anomaly.action, show::action_type(&trace.actions[anomaly.action])),
            "action": show::action_title(&trace, anomaly.action),
            "task_duration_ms": ms(anomaly.duration),
            "threshold_ms": args.slow_action_threshold_ms,
            "concurrent_network_load": anomaly.network_load,
            "frame_drop_count": anomaly.frame_gaps.len(),
            "worst_frame_gap_ms": ms(anomaly.frame_gaps.iter().copied().fold(0.0, f64::max)),
            "suspected_cause": anomaly.cause,
            "unresponsive_ms": anomaly.blocked.map(ms),
            "slowest_request": anomaly.slowest_request.map(|at| show::request_name(&trace, &trace.requests[at])),
        })
    };
    let (durations, slowing) = (durations(&trace), steadily_slowing(&trace));
    let totals = object! {
        "suspected_memory_leak_flag": slowing.is_some(),
        "slowing_action": slowing.map(|at| show::action_title(&trace, at)),
        "p50_action_duration_ms": ms(percentile(&durations, 50)),
        "p95_action_duration_ms": ms(percentile(&durations, 95)),
        "total_frame_drop_count": found.iter().map(|anomaly| anomaly.frame_gaps.len()).sum::<usize>(),
    };
    Ok(answer(&trace, merge(args.paging.page(["total", "anomalies"], found.len(), &item), compact(totals))))
}
