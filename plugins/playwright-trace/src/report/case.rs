//! All that is said about one trace, detached from it.

use tabscope_aria::indent;
use tabscope_sdk::prelude::*;
use trace_model::{Failure, Level, Trace};

use super::finding_json;
use super::timeline::Timeline;
use crate::analysis::diagnosis::{Diagnosis, Finding, Scene};
use crate::analysis::signature::{essence, signature};
use crate::object::merge;
use crate::show::{self, clip, count, line, page_text};

const PAGE_LINES: usize = 24;
/// Of those, how many come before the element.
const LEAD_LINES: usize = 10;
const MESSAGE_LINES: usize = 14;

pub const NO_CAUSE: &str = "The evidence names no cause";

#[derive(Default)]
pub struct Case {
    pub status: &'static str,
    pub title: Option<String>,
    /// What a reader should know about the trace or its verdict.
    pub notes: Vec<String>,
    pub failure: Option<Explained>,
    /// A media type and a picture of the failing page.
    pub picture: Option<(&'static str, Vec<u8>)>,
    pub timeline: Option<Timeline>,
}

pub struct Explained {
    pub signature: String,
    pub message: String,
    /// The failing action's index and title.
    pub action: Option<(usize, String)>,
    /// The steps around it, outermost first.
    pub steps: Vec<String>,
    /// The failing line, then its callers.
    pub positions: Vec<String>,
    pub source: Vec<String>,
    pub diagnosis: Diagnosis,
    /// The test's further failures, each in a line.
    pub further: Vec<String>,
    pub url: Option<String>,
    /// The part of the page's outline around the element.
    pub page: Vec<String>,
}

impl Case {
    /// `illustrated` adds what only the HTML report shows.
    pub fn of(trace: &Trace, illustrated: bool) -> Self {
        let scene = Scene::of(trace);
        let mut notes: Vec<_> = trace.warnings.iter().take(3).map(|warning| line(warning, 160)).collect();
        notes.extend(trace.verdict.caveat.map(str::to_owned));
        notes.extend(
            scene
                .as_ref()
                .and_then(|scene| scene.damage.as_ref())
                .map(|damage| format!("No page is shown: {}.", line(damage, 160))),
        );
        notes.extend(scene.is_none().then(|| what_a_pass_hides(trace)).flatten());
        let picture = trace.final_picture().filter(|_| illustrated).map(|at| &trace.pictures[at]);
        Self {
            status: show::status(trace),
            title: trace.title().map(|title| line(title, 200)),
            notes,
            failure: scene.map(|scene| Explained::of(&scene)),
            picture: picture.and_then(|picture| Some((picture.media_type(), trace.entry(&picture.entry).ok()??))),
            timeline: illustrated.then(|| Timeline::of(trace)),
        }
    }

    pub fn json(&self) -> Value {
        let facts = object! { "status": self.status, "test": self.title, "notes": self.notes };
        let Some(failure) = &self.failure else { return facts };
        let finding = |finding: &Finding| finding_json(finding, usize::MAX);
        let more = object! {
            "signature": failure.signature,
            "error": failure.message,
            "action_index": failure.action.as_ref().map(|(index, _)| index),
            "location": failure.positions.first(),
            "cause": failure.diagnosis.cause.as_ref().map(finding),
            "symptom": failure.diagnosis.symptom.as_ref().map(|symptom| &symptom.summary),
            "also_seen": failure.also_seen().collect::<Value>(),
            "further_failures": failure.further,
            "url": failure.url,
        };
        merge(facts, more)
    }
}

impl Explained {
    fn of(scene: &Scene) -> Self {
        let (trace, failure) = (scene.trace, scene.failure);
        let message = clip(&failure.message, 900);
        let mut lines: Vec<_> = message.lines().filter(|line| !line.trim().is_empty()).collect();
        if lines.len() > MESSAGE_LINES {
            lines.splice(MESSAGE_LINES.., ["…"]);
        }
        // Without a locator, only the log says what the action was waiting for.
        let waiting =
            scene.action.filter(|action| action.selector().is_none()).and_then(|it| it.last_logged("waiting for "));
        let waiting = waiting.map(|what| format!("waiting for {}", line(what, 200)));
        lines.extend(waiting.as_deref());
        let further = |failure: &Failure| {
            let place = failure.stack.first().map(|frame| format!("line {}: ", frame.line)).unwrap_or_default();
            format!("{place}{}", line(&failure.message, 200))
        };
        Self {
            signature: essence(trace).map(|essence| signature(&essence)).unwrap_or_default(),
            message: lines.join("\n"),
            action: failure.action.map(|at| (at, show::action_title(trace, at))),
            steps: failure.action.map(|at| show::steps_around(trace, at)).unwrap_or_default(),
            positions: failure.stack.iter().take(3).map(show::position).collect(),
            source: failure.stack.first().and_then(|frame| show::source_lines(trace, frame, 2, 0)).unwrap_or_default(),
            diagnosis: scene.diagnose(),
            further: trace.verdict.failures.iter().skip(1).take(50).map(further).collect(),
            url: scene.url().map(|address| line(address, 160)),
            page: excerpt(scene),
        }
    }

    /// The words that lead the cause, and the cause.
    pub fn cause(&self) -> Option<(&'static str, &Finding)> {
        let cause = self.diagnosis.cause.as_ref()?;
        let lead = match cause.confidence() {
            "certain" => "Cause",
            "likely" => "Likely cause",
            _ => "Possible cause",
        };
        Some((lead, cause))
    }

    /// The other findings, but for those that the cause's evidence already tells.
    pub fn also_seen(&self) -> impl Iterator<Item = &str> {
        let told = |summary: &str| {
            self.diagnosis.cause.iter().flat_map(|cause| &cause.evidence).any(|it| it.ends_with(summary))
        };
        self.diagnosis.others.iter().map(|finding| &*finding.summary).filter(move |summary| !told(summary)).take(3)
    }

    /// The failing action, or the first line of the message.
    pub fn headline(&self) -> &str {
        self.action.as_ref().map_or(trace_model::text::headline(&self.message), |(_, title)| title)
    }
}

fn what_a_pass_hides(trace: &Trace) -> Option<String> {
    let counts = [
        (trace.actions.iter().filter(|action| action.error.is_some()).count(), "caught or retried error"),
        (trace.messages.iter().filter(|message| message.level == Level::Exception).count(), "uncaught page exception"),
        (trace.requests.iter().filter(|request| request.failed() && !request.is_static()).count(), "failed request"),
    ];
    let seen: Vec<_> =
        counts.into_iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(number, noun)).collect();
    (!seen.is_empty()).then(|| format!("Along the way: {}.", seen.join(", ")))
}

/// The outline around the element in question, or else around a dialog or an alert, or else from the main content.
fn excerpt(scene: &Scene) -> Vec<String> {
    let nodes = &scene.outline.nodes;
    let marked = scene.focus().zip(scene.resolved.as_ref()).and_then(|(focus, resolved)| {
        let dom = resolved.page.dom();
        // An element that has no line of its own is told by the first one inside it.
        let last = dom.subtree(focus).last().unwrap_or(focus);
        nodes.iter().position(|node| node.source.is_some_and(|source| (focus..=last).contains(&source)))
    });
    let with_role = |roles: &[&str]| nodes.iter().position(|node| roles.contains(&&*node.role));
    let anchor = marked.or_else(|| with_role(&["alertdialog", "dialog", "alert"]));
    let start = anchor.map(|at| at.saturating_sub(LEAD_LINES)).or_else(|| with_role(&["main"])).unwrap_or(0);
    let start = start.min(nodes.len().saturating_sub(PAGE_LINES));
    let shown = start..nodes.len().min(start + PAGE_LINES);
    let depth = nodes[shown.clone()].iter().map(|node| node.depth).min().unwrap_or(0);
    let show = |at: usize| {
        let text = clip(&nodes[at].line(&page_text, None), 140);
        format!("{} {}{text}", if Some(at) == marked { '>' } else { ' ' }, indent(nodes[at].depth - depth))
    };
    let gap = |lines: usize| (lines > 0).then(|| format!("  … {}", count(lines, "more line")));
    gap(start).into_iter().chain(shown.clone().map(show)).chain(gap(nodes.len() - shown.end)).collect()
}
