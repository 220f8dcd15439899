//! Triage's findings, and their forms: text for a model, HTML for people, Markdown for a CI job.

mod case;
pub mod html;
pub mod markdown;
pub mod text;
mod timeline;

use tabscope_sdk::prelude::*;

pub use self::case::Case;
use crate::analysis::diagnosis::Finding;
use crate::analysis::run::{Attempt, Group, Run};
use crate::input::{Content, Loaded, refusal};
use crate::show::{count, line};

/// Groups in a written report. A CI job's summary may have 1 MiB.
pub const MOST_WRITTEN: usize = 100;
/// Tests that a written report names for each group.
const MOST_TESTS: usize = 30;

pub struct Report<'a> {
    /// The input's path.
    pub source: &'a str,
    /// None for a single trace.
    pub run: Option<&'a Run>,
    pub entries: Vec<Entry<'a>>,
    /// Groups that have no entry.
    pub omitted: usize,
}

/// One failure, which may stand for a group.
pub struct Entry<'a> {
    pub group: Option<&'a Group>,
    pub case: Case,
}

impl<'a> Entry<'a> {
    pub fn of(group: &'a Group, illustrated: bool) -> Result<Self> {
        let place = &group.tests[0].place;
        let Content::Trace(trace) = place.open().map_err(|error| refusal(&place.label, error))? else {
            return Err(Error::new("damaged-trace", format!("{} changed while it was read", place.label)));
        };
        let trace = Loaded::new(*trace);
        trace.secrets.register()?;
        Ok(Self { group: Some(group), case: Case::of(&trace, illustrated) })
    }
}

impl Report<'_> {
    /// Such as `3 broken, 1 flaky, 20 passed`.
    fn verdict(&self) -> String {
        match self.run {
            Some(run) => {
                let undecided =
                    if run.undecided > 0 { format!(", {} without a verdict", run.undecided) } else { String::new() };
                format!("{} broken, {} flaky, {} passed{undecided}", run.broken, run.flaky, run.passed)
            }
            None => self.entries.iter().map(|entry| entry.case.status).collect(),
        }
    }

    pub fn json(&self) -> Option<Value> {
        let run = self.run?;
        let test = |test: &Attempt| object! { "title": test.title, "trace": test.place.label, "flaky": test.flaky };
        let group = |(at, group): (usize, &Group)| {
            let entry =
                self.entries.iter().find(|entry| entry.group.is_some_and(|own| std::ptr::eq(own, &run.groups[at])));
            object! {
                "signature": group.signature,
                "total_tests": group.tests.len(),
                "flaky_tests": group.flaky(),
                "traces": group.traces,
                "tests": group.tests.iter().take(MOST_TESTS).map(test).collect::<Value>(),
                "example": entry.map(|entry| entry.case.json()),
            }
        };
        let unreadable = run.unreadable.iter().map(|(path, reason)| object! { "path": path, "reason": reason });
        Some(object! {
            "traces": run.traces,
            "broken": run.broken,
            "flaky": run.flaky,
            "passed": run.passed,
            "without_verdict": run.undecided,
            "groups": run.groups.iter().enumerate().map(group).collect::<Value>(),
            "flaky_without_failed_trace": run.untraced_flaky.iter().map(test).collect::<Value>(),
            "unreadable": unreadable.collect::<Value>(),
        })
    }
}

/// Such as `3 tests (2 broken, 1 flaky)`.
fn group_size(group: &Group) -> String {
    let (tests, flaky) = (group.tests.len(), group.flaky());
    match flaky {
        0 => count(tests, "broken test"),
        _ if flaky == tests => count(tests, "flaky test"),
        _ => format!("{tests} tests ({} broken, {flaky} flaky)", tests - flaky),
    }
}

fn test_name(test: &Attempt) -> String {
    line(test.title.as_ref().unwrap_or(&test.place.label), 160)
}

/// A finding, with up to that many lines of its evidence.
pub fn finding_json(finding: &Finding, evidence: usize) -> Value {
    let mut facts = object! { "kind": finding.kind, "confidence": finding.confidence(), "summary": finding.summary };
    if evidence > 0 {
        facts["evidence"] = finding.evidence.iter().take(evidence).map(String::as_str).collect();
    }
    facts
}
