//! What pages looked like.

use tabscope_sdk::prelude::*;
use trace_model::Picture;

use super::checked_index;
use crate::input::{Opened, TracePath};
use crate::show::{self, answer, ms};

/// More pictures than this would crowd all else out of a model's context.
const MOST_FRAMES: usize = 20;

fn no_pictures(path: &TracePath) -> Error {
    let tree = Next::tool("get_aria_accessibility_tree").with("trace_path", path.trace_path.as_str());
    Error::not_found("the trace has no screenshots of that page").next(tree)
}

fn attach(reply: Reply, trace: &Opened, picture: &Picture) -> Result<Reply> {
    Ok(reply.and_image(picture.media_type(), trace.check(trace.entry(&picture.entry))?.unwrap_or_default()))
}

#[derive(Args)]
pub struct ScreenshotArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// Another of the trace's screenshots, from 0.
    screenshot_index: Option<usize>,
}

/// A picture of the traced page at the failure.
#[tool(read_only)]
pub fn get_screenshot_at_failure(args: ScreenshotArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let index = match args.screenshot_index {
        Some(index) => checked_index("screenshot_index", index, trace.pictures.len(), "screenshot")?,
        None => trace.final_picture().ok_or_else(|| no_pictures(&args.trace))?,
    };
    let picture = &trace.pictures[index];
    let failure_time = trace.verdict.failures.first().map(|failure| failure.time);
    let facts = object! {
        "snapshot_timestamp": ms(picture.time),
        "failure_time": failure_time.map(ms),
        "delta_ms": failure_time.map(|time| ms(time - picture.time)),
        "total_screenshots": trace.pictures.len(),
        "screenshot_index": index,
        "mime_type": picture.media_type(),
    };
    attach(answer(&trace, facts), &trace, picture)
}

#[derive(Args)]
pub struct FramesArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// Time before the failure.
    #[arg(default = 5000)]
    lookback_ms: u32,
    /// Time after it.
    #[arg(default = 1000)]
    lookforward_ms: u32,
    /// Most pictures; 20 at most are sent.
    #[arg(default = 5, min = 1, max = 500)]
    limit: usize,
}

/// Pictures of the traced page spread around the failure, each with its step.
#[tool(read_only)]
pub fn extract_critical_frames(args: FramesArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let at_failure = trace.final_picture().ok_or_else(|| no_pictures(&args.trace))?;
    let (moment, page) = (trace.last_moment(), &trace.pictures[at_failure].page);
    // The frame that was showing when the window opened belongs to it, however old.
    let first = trace.picture_at(page.as_ref(), moment - f64::from(args.lookback_ms)).unwrap_or(at_failure);
    let in_window = |at: &usize| {
        trace.pictures[*at].page == *page && trace.pictures[*at].time <= moment + f64::from(args.lookforward_ms)
    };
    let others: Vec<_> = (first..trace.pictures.len()).filter(|at| *at != at_failure).filter(in_window).collect();
    let wanted = (args.limit.min(MOST_FRAMES) - 1).min(others.len());
    let mut chosen: Vec<_> = (0..wanted).map(|at| others[at * others.len() / wanted]).collect();
    chosen.insert(chosen.partition_point(|at| *at < at_failure), at_failure);

    let describe = |index: &usize| {
        let picture = &trace.pictures[*index];
        object! {
            "timestamp": ms(trace.wall_time + picture.time),
            "time": ms(picture.time),
            "mime_type": picture.media_type(),
            "step_title": trace.action_at(picture.time).map(|at| show::clip(&show::action_title(&trace, at), 200)),
            "screenshot_index": index,
            "at_failure": *index == at_failure && !trace.verdict.failures.is_empty(),
            "has_more": wanted < others.len(),
        }
    };
    let mut reply = Reply::json(&chosen.iter().map(describe).collect::<Value>());
    // This reply is a bare list, which has no place for warnings.
    if let Some(warning) = trace.warnings.first() {
        reply = reply.and_text(show::clip(warning, 200));
    }
    chosen.into_iter().try_fold(reply, |reply, index| attach(reply, &trace, &trace.pictures[index]))
}
