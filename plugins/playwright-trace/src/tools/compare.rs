//! A failing run against a passing one.

use std::collections::HashSet;

use tabscope_sdk::prelude::*;
use trace_model::{Level, Message, Request, Trace};

use crate::analysis::comparison::{Alignment, Endpoint, NOTABLE_MS, align, endpoints};
use crate::analysis::correlation::Delta;
use crate::analysis::signature::normalise;
use crate::input::open;
use crate::object::{compact, merge};
use crate::show::{self, Paging, clip, line, ms, page_text};

#[derive(Args)]
pub struct CompareArgs {
    /// The trace of a run that passed.
    #[arg(positional)]
    passing_trace_path: InputPath,
    /// The trace of a run that failed.
    #[arg(positional)]
    failing_trace_path: InputPath,
    #[arg(flatten)]
    paging: Paging,
}

/// A list of the reply: its length, and how to show an item.
type List<'a> = (usize, &'a dyn Fn(usize) -> Value);

/// How a failing trace differs from a passing one: actions, timing, requests, console and page.
#[tool(read_only)]
pub fn compare_traces(args: CompareArgs) -> Result<Reply> {
    let (passing, failing) = (open(&args.passing_trace_path)?, open(&args.failing_trace_path)?);
    let runs = Runs { passing: &passing, failing: &failing };
    let alignment = align(&passing, &failing);
    let slower: Vec<_> = alignment.pairs.iter().filter(|pair| runs.delta(**pair).abs() > NOTABLE_MS).collect();
    let failed = failing.verdict.failures.first().and_then(|failure| failure.action);
    let diverged = alignment.pairs.iter().find(|(_, at)| Some(*at) == failed).copied();

    let endpoints = endpoints(&passing, &failing);
    let outcomes: Vec<_> = endpoints.iter().filter_map(Endpoint::changed_outcome).collect();
    let timings: Vec<_> = endpoints.iter().filter_map(Endpoint::changed_timing).collect();
    let new: Vec<_> = endpoints.iter().filter(|it| it.passing.is_empty()).map(|it| it.failing[0]).collect();
    let gone: Vec<_> = endpoints.iter().filter(|it| it.failing.is_empty()).map(|it| it.passing[0]).collect();
    let errors = runs.new_errors();
    let page = diverged.and_then(|pair| runs.page_difference(pair)).unwrap_or_default();

    let lists: [List; 10] = [
        (slower.len(), &|at| runs.pair(*slower[at], 100)),
        (alignment.only_passing.len(), &|at| show::action(&passing, alignment.only_passing[at], 100)),
        (alignment.only_failing.len(), &|at| show::action(&failing, alignment.only_failing[at], 100)),
        (outcomes.len(), &|at| runs.requests(outcomes[at])),
        (timings.len(), &|at| runs.requests(timings[at])),
        (new.len(), &|at| line(&new[at].url, 200).into()),
        (gone.len(), &|at| line(&gone[at].url, 200).into()),
        (errors.len(), &|at| line(&errors[at].text, 240).into()),
        (page.added.len(), &|at| clip(&page.added[at].line(&page_text, None), 200).into()),
        (page.removed.len(), &|at| clip(&page.removed[at].line(&page_text, None), 200).into()),
    ];
    // One offset pages all the lists, so they are filled a row at a time.
    let total = lists.iter().map(|(length, _)| *length).max().unwrap_or_default();
    let row = |at: usize| lists.iter().map(|(length, item)| (at < *length).then(|| item(at))).collect::<Value>();
    let rows = show::fitting((args.paging.offset..total).take(args.paging.limit).map(row), show::LIST_BYTES - 2000);
    let list = |at| show::column(&rows, at);
    let title = |trace: &Trace| trace.title().map(|title| line(title, 200));
    let facts = object! {
        "passing_test": title(&passing),
        "failing_test": title(&failing),
        "passing_status": show::status(&passing),
        "failing_status": show::status(&failing),
        "total_actions_passing": passing.actions.len(),
        "total_actions_failing": failing.actions.len(),
        "aligned_count": alignment.pairs.len(),
        "first_structural_divergence": runs.first_divergence(&alignment),
        "error_divergence": diverged.map(|pair| runs.pair(pair, 600)),
        "failing_error": failing.verdict.failures.first().filter(|_| diverged.is_none()).map(|it| clip(&it.message, 600)),
        "timing_anomalies": list(0),
        "only_in_passing": list(1),
        "only_in_failing": list(2),
        "network_summary": object! {
            "passing_requests": passing.requests.len(),
            "failing_requests": failing.requests.len(),
            "status_changes": list(3),
            "timing_changes": list(4),
            "only_in_failing": list(5),
            "only_in_passing": list(6),
        },
        "new_console_errors": list(7),
        "page_at_failure": object! { "only_in_failing": list(8), "only_in_passing": list(9) },
    };
    let warned: &Trace = if failing.warnings.is_empty() { &passing } else { &failing };
    Ok(show::answer(warned, merge(facts, args.paging.position(total, rows.len()))))
}

struct Runs<'a> {
    passing: &'a Trace,
    failing: &'a Trace,
}

fn duration(trace: &Trace, index: usize) -> f64 {
    trace.end_of(&trace.actions[index]) - trace.actions[index].start
}

impl Runs<'_> {
    fn delta(&self, (passing, failing): (usize, usize)) -> f64 {
        duration(self.failing, failing) - duration(self.passing, passing)
    }

    fn pair(&self, (passing, failing): (usize, usize), error_bytes: usize) -> Value {
        let error = |trace: &Trace, index: usize| {
            let fatal = trace.verdict.failures.iter().find(|failure| failure.action == Some(index));
            fatal
                .map(|failure| &failure.message)
                .or(trace.actions[index].error.as_ref())
                .map(|error| clip(error, error_bytes))
        };
        let delta = self.delta((passing, failing));
        object! {
            "passing_index": passing,
            "failing_index": failing,
            "type": show::action_type(&self.failing.actions[failing]),
            "title": show::action_title(self.failing, failing),
            "passing_duration_ms": ms(duration(self.passing, passing)),
            "failing_duration_ms": ms(duration(self.failing, failing)),
            "delta_ms": ms(delta),
            "passing_error": error(self.passing, passing),
            "failing_error": error(self.failing, failing),
            "is_timing_anomaly": delta.abs() > NOTABLE_MS,
        }
    }

    fn requests(&self, (passing, failing): (&Request, &Request)) -> Value {
        compact(object! {
            "request": show::request_name(self.failing, failing),
            "passing_status": show::outcome(passing),
            "failing_status": show::outcome(failing),
            "passing_duration_ms": passing.duration().map(ms),
            "failing_duration_ms": failing.duration().map(ms),
            "failing_body_snippet": show::body_snippet(self.failing, &failing.response_body, 200).filter(|_| failing.failed()),
        })
    }

    /// The last pair before either run does something that the other does not.
    fn first_divergence(&self, alignment: &Alignment) -> Option<Value> {
        let (left, right) = (alignment.only_passing.first().copied(), alignment.only_failing.first().copied());
        left.or(right)?;
        let is_before =
            |(one, other): &&(usize, usize)| left.is_none_or(|at| *one < at) && right.is_none_or(|at| *other < at);
        let last = alignment.pairs.iter().take_while(is_before).last();
        let goes_on = |trace: &Trace, own: Option<usize>| {
            own.map_or("nothing of its own".into(), |at| show::action_title(trace, at))
        };
        let start =
            last.map_or("from the start".into(), |(_, at)| format!("after {}", show::action_title(self.failing, *at)));
        Some(object! {
            "passing_index": last.map(|pair| pair.0),
            "failing_index": last.map(|pair| pair.1),
            "description": format!("{start}, the passing run has {}, and the failing run {}", goes_on(self.passing, left), goes_on(self.failing, right)),
        })
    }

    fn new_errors(&self) -> Vec<&Message> {
        let is_error = |it: &&Message| matches!(it.level, Level::Exception | Level::Error) && !it.is_about_request();
        let mut seen: HashSet<_> =
            self.passing.messages.iter().filter(is_error).map(|it| normalise(&it.text)).collect();
        self.failing.messages.iter().filter(is_error).filter(|message| seen.insert(normalise(&message.text))).collect()
    }

    fn page_difference(&self, (passing, failing): (usize, usize)) -> Option<Delta> {
        let outline = |trace: &Trace, index| trace.outline(trace.snapshot_after(index)?).ok();
        Some(Delta::between(&outline(self.passing, passing)?, &outline(self.failing, failing)?))
    }
}
