//! A smaller copy of a trace.

use std::collections::HashSet;

use tabscope_sdk::prelude::*;
use trace_model::Trace;

use super::copy::{CopyArgs, edit_events, entries, holds_events, pictured_entry};
use crate::show::answer;

const BEFORE_MS: f64 = 5000.0;
const AFTER_MS: f64 = 1000.0;

#[derive(Args)]
pub struct TrimArgs {
    #[arg(flatten)]
    copy: CopyArgs,
    /// False also keeps a screenshot of each action.
    #[arg(default = true)]
    divergence_only: bool,
}

/// Write a smaller copy of a trace, without the screenshots outside 5 s before to 1 s after its failure.
#[tool(write)]
pub fn trim_trace_archive(args: TrimArgs) -> Result<Reply> {
    let trace = args.copy.trace.open()?;
    let kept = kept_pictures(&trace, args.divergence_only);
    let dropped: HashSet<&str> =
        trace.pictures.iter().map(|picture| &*picture.entry).filter(|it| !kept.contains(it)).collect();
    let (path, size) = args.copy.write(&trace, "trimmed", &mut |writer| {
        for (full, name) in entries(&trace).filter(|(_, name)| !dropped.contains(name)) {
            if !holds_events(name) {
                writer.copy(trace.archive(), full, name)?;
                continue;
            }
            edit_events(&trace, (full, name), writer, &mut |line, out| {
                let shows_dropped = pictured_entry(line).is_some_and(|entry| !kept.contains(&*entry));
                if shows_dropped { Ok(()) } else { writeln!(out, "{line}") }
            })?;
        }
        Ok(())
    })?;
    let facts = object! {
        "original_size_bytes": trace.size,
        "trimmed_size_bytes": size,
        "compression_ratio_percent": crate::show::ms(100.0 - 100.0 * size as f64 / trace.size as f64),
        "trimmed_trace_path": path,
        "screenshots_removed": dropped.len(),
        "screenshots_kept": kept.len(),
    };
    Ok(answer(&trace, facts))
}

fn kept_pictures(trace: &Trace, divergence_only: bool) -> HashSet<&str> {
    let mut moments: Vec<_> = trace.verdict.failures.iter().map(|failure| failure.time).collect();
    moments.push(trace.last_moment());
    let pages: HashSet<_> = trace.pictures.iter().map(|picture| picture.page.as_ref()).collect();
    let mut kept = Vec::new();
    for moment in moments {
        let window = moment - BEFORE_MS..=moment + AFTER_MS;
        kept.extend((0..trace.pictures.len()).filter(|at| window.contains(&trace.pictures[*at].time)));
        // A still page sends no frames, so what it showed in the window may be far older.
        kept.extend(pages.iter().filter_map(|page| trace.picture_at(*page, *window.start())));
    }
    let on_pages = trace.actions.iter().filter(|action| !divergence_only && action.page.is_some());
    kept.extend(on_pages.filter_map(|action| trace.picture_at(action.page.as_ref(), trace.end_of(action))));
    kept.into_iter().map(|at| &*trace.pictures[at].entry).collect()
}
