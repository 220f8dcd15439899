//! The likely cause of a failure, and the evidence for it.
//!
//! Each source of evidence yields findings with a weight. The weights only order findings and decide how surely the
//! best one is put; whatever the wording, a finding states only what the trace recorded.

mod element;
mod surroundings;

use tabscope_aria::{Dom, NodeId, Tree};
use trace_model::page::Resolved;
use trace_model::sort_by_number;
use trace_model::{Action, Failure, Trace};

use super::blocker::Blocker;
use super::near_match::{Candidate, Wanted};

const CERTAIN: i32 = 120;
const LIKELY: i32 = 70;
const POSSIBLE: i32 = 55;
/// Below this, a finding is not worth the reader's time.
const NOTABLE: i32 = 35;

pub struct Finding {
    /// A stable word, such as `failed_request`.
    pub kind: &'static str,
    pub summary: String,
    pub evidence: Vec<String>,
    weight: i32,
}

pub struct Diagnosis {
    pub cause: Option<Finding>,
    /// What stopped the action, where that is not the cause itself.
    pub symptom: Option<Finding>,
    /// Other findings, weightiest first.
    pub others: Vec<Finding>,
}

/// A failure, and the page as it was then.
pub struct Scene<'a> {
    pub trace: &'a Trace,
    pub failure: &'a Failure,
    pub action: Option<&'a Action>,
    pub blocker: Option<Blocker<'a>>,
    pub snapshot: Option<usize>,
    pub resolved: Option<Resolved<'a>>,
    pub outline: Tree,
    /// Why the snapshot could not be read.
    pub damage: Option<String>,
    /// What the locator asked for and what there is instead, if it found nothing.
    pub missing: Option<(Wanted, Vec<Candidate>)>,
}

impl Finding {
    fn new(kind: &'static str, weight: i32, summary: String) -> Self {
        Self { kind, summary, evidence: Vec::new(), weight }
    }

    fn with(mut self, evidence: impl IntoIterator<Item = String>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    /// How surely it is the cause.
    pub fn confidence(&self) -> &'static str {
        match self.weight {
            CERTAIN.. => "certain",
            LIKELY.. => "likely",
            _ => "possible",
        }
    }
}

impl<'a> Scene<'a> {
    /// The first failure's. None if nothing failed.
    pub fn of(trace: &'a Trace) -> Option<Self> {
        let failure = trace.verdict.failures.first()?;
        let action = failure.action.map(|at| &trace.actions[at]);
        let blocker = action.and_then(|action| Blocker::of(action, failure));
        let snapshot = trace.final_snapshot();
        let read = |snapshot| match trace.page(snapshot)? {
            Some(resolved) => Ok((Tree::of(&resolved.page, Dom::ROOT), Some(resolved))),
            None => trace.outline(snapshot).map(|outline| (outline, None)),
        };
        let ((outline, resolved), damage) = match snapshot.map(read).transpose() {
            Ok(page) => (page.unwrap_or_default(), None),
            Err(error) => (Default::default(), Some(format!("the trace {error}"))),
        };
        let wanted =
            action.and_then(Action::selector).filter(|_| blocker == Some(Blocker::NotFound)).and_then(Wanted::of);
        let missing = wanted.map(|wanted| {
            let candidates = wanted.candidates(&outline, resolved.as_ref().map(|resolved| &resolved.page));
            (wanted, candidates)
        });
        Some(Self { trace, failure, action, blocker, snapshot, resolved, outline, damage, missing })
    }

    /// The element that the failing call matched. A marker in another call's snapshot is that call's.
    pub fn target(&self) -> Option<NodeId> {
        let own = self.action?.call_id.as_ref() == Some(&self.trace.snapshots.list()[self.snapshot?].call_id);
        self.resolved.as_ref()?.target.filter(|_| own && self.blocker != Some(Blocker::NotFound))
    }

    /// The element that a reader should look at.
    pub fn focus(&self) -> Option<NodeId> {
        self.target().or_else(|| self.missing.as_ref()?.1.first()?.source)
    }

    pub fn url(&self) -> Option<&'a str> {
        self.trace.snapshots.list()[self.snapshot?].url.as_deref()
    }

    pub fn diagnose(&self) -> Diagnosis {
        let mut others = surroundings::findings(self);
        sort_by_number(&mut others, |finding| f64::from(-finding.weight));
        // Of several alike, the weightiest speaks for all.
        let mut told = std::collections::BTreeSet::new();
        others.retain(|finding| finding.weight >= NOTABLE && told.insert(finding.summary.clone()));
        let rival = others.first().map_or(0, |finding| finding.weight);
        match element::finding(self, rival >= POSSIBLE) {
            Some(own) if own.weight >= POSSIBLE.max(rival) => Diagnosis { cause: Some(own), symptom: None, others },
            symptom => Diagnosis { cause: (rival >= POSSIBLE).then(|| others.remove(0)), symptom, others },
        }
    }
}
