//! Triage as text. Whatever comes from the trace is indented or follows a label, so it cannot pass for a line of ours.

use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets::mask;

use super::case::{Case, Explained, NO_CAUSE};
use super::{Entry, Report, group_size, test_name};
use crate::analysis::run::Run;
use crate::show::{count, line};

/// One trace's answer stays under 4 KB with the host's `Next:` line.
const SINGLE_BYTES: usize = 3600;
const MANY_BYTES: usize = 7000;
pub const MOST_GROUPS: usize = 15;
const TESTS_NAMED: usize = 3;
const FILES_NAMED: usize = 4;

/// Lines up to a number of bytes.
struct Text {
    text: String,
    limit: usize,
}

impl Text {
    /// Adds a line if it fits once masked.
    fn add(&mut self, line: &str) -> bool {
        let line = mask(line);
        let fits = self.text.len() + line.len() < self.limit;
        if fits {
            self.text.extend([&line, "\n"]);
        }
        fits
    }

    /// Adds lines with a prefix, within a share of the limit, and marks a cut.
    fn block<'a>(&mut self, prefix: &str, lines: impl IntoIterator<Item = &'a str>, bytes: usize) {
        let limit = self.limit;
        self.limit = limit.min(self.text.len().saturating_add(bytes)).saturating_sub(8);
        let is_whole = lines.into_iter().all(|line| self.add(&format!("{prefix}{line}")));
        self.limit = limit;
        if !is_whole {
            self.add("  …");
        }
    }
}

fn strs(lines: &[String]) -> impl Iterator<Item = &str> {
    lines.iter().map(String::as_str)
}

pub fn single(case: &Case, path: &InputPath) -> Reply {
    let mut out = Text { text: String::new(), limit: SINGLE_BYTES };
    out.add(&format!("Verdict: {}", case.status));
    out.block("Test: ", case.title.as_deref(), 300);
    out.block("Note: ", strs(&case.notes), 400);
    let Some(failure) = &case.failure else { return Reply::text(out.text.trim_end()) };
    explain(&mut out, failure);
    let reply = Reply::text(out.text.trim_end());
    match failure.cause() {
        Some((_, cause)) if cause.confidence() != "possible" => reply,
        _ => reply.next(Next::tool("get_causal_chain_for_failure").with("trace_path", path.as_str())),
    }
}

fn explain(out: &mut Text, failure: &Explained) {
    out.block("Failed at: ", strs(&failure.positions).take(1), 340);
    out.block("  ", strs(&failure.source), 420);
    out.block("  called from ", strs(&failure.positions).skip(1), 240);
    if let Some((index, title)) = &failure.action {
        let steps =
            if failure.steps.is_empty() { String::new() } else { format!(", in {}", failure.steps.join(" › ")) };
        out.add(&format!("Action {index}: {}", line(&format!("{title}{steps}"), 260)));
    }
    out.block(
        "  ",
        failure.message.lines().map(|text| line(text, 320)).collect::<Vec<_>>().iter().map(String::as_str),
        700,
    );
    match failure.cause() {
        Some((lead, cause)) => {
            out.add(&format!("{lead}: {}", line(&cause.summary, 480)));
            out.block("  - ", strs(&cause.evidence), 900);
        }
        None => _ = out.add(&format!("{NO_CAUSE}.")),
    }
    if let Some(symptom) = &failure.diagnosis.symptom {
        out.block("Symptom: ", [&*symptom.summary], 500);
        out.block("  - ", strs(&symptom.evidence), 300);
    }
    out.block("Also failed, at ", strs(&failure.further), 500);
    out.block("Also seen, perhaps unrelated: ", failure.also_seen(), 500);
    if !failure.page.is_empty() && out.add(&format!("Page: {}", failure.url.as_deref().unwrap_or_default())) {
        out.block("", strs(&failure.page), usize::MAX);
    }
}

pub fn many(report: &Report, run: &Run, offset: usize, is_folder: bool) -> Reply {
    let mut out = Text { text: String::new(), limit: MANY_BYTES };
    let unreadable =
        if run.unreadable.is_empty() { String::new() } else { format!("; {} unreadable", run.unreadable.len()) };
    let (traces, groups) = (count(run.traces, "trace"), count(run.groups.len(), "distinct failure"));
    out.add(&format!("Verdict: {} ({traces}, {groups}{unreadable})", report.verdict()));

    let mut shown = 0;
    for (entry, number) in report.entries.iter().take(MOST_GROUPS).zip(offset + 1..) {
        let text = group(entry, number, run.groups.len() == 1);
        if shown > 0 && out.text.len() + text.len() > MANY_BYTES {
            break;
        }
        out.text.extend(["\n", &text]);
        shown += 1;
    }
    out.limit = out.text.len() + 2000;
    let flaky: Vec<_> = run.untraced_flaky.iter().map(test_name).collect();
    list(&mut out, "Flaky, with a trace of the passing retry only", &flaky);
    let reasons: Vec<_> = run.unreadable.iter().map(|(path, reason)| line(&format!("{path} {reason}"), 240)).collect();
    list(&mut out, "Unreadable", &reasons);

    let reply = Reply::text(out.text.trim_end());
    let rest = run.groups.len().saturating_sub(offset.saturating_add(shown));
    let first = report.entries.first().and_then(|entry| entry.group).map(|group| &group.tests[0].place);
    match first {
        _ if rest > 0 => {
            let again =
                Next::again().with("offset", offset + shown).with("html", Value::Null).with("markdown", Value::Null);
            reply.next(again.note(count(rest, "more group")))
        }
        // A trace inside an archive has no path to name.
        Some(place) if is_folder && run.groups.len() > 1 && !place.label.contains(".zip/") => {
            reply.next(Next::tool("triage").with("trace_path", format!("{}/{}", report.source, place.label)))
        }
        _ => reply,
    }
}

fn group(entry: &Entry, number: usize, in_full: bool) -> String {
    let mut out = Text { text: String::new(), limit: SINGLE_BYTES + 1000 };
    let Some((group, failure)) = entry.group.zip(entry.case.failure.as_ref()) else { return out.text };
    out.add(&format!("{number}. {}, signature {}", group_size(group), group.signature));
    for test in group.tests.iter().take(TESTS_NAMED) {
        let mark = if test.flaky && group.flaky() < group.tests.len() { " (flaky)" } else { "" };
        out.add(&format!("  - {}{mark}", test_name(test)));
    }
    if group.tests.len() > TESTS_NAMED {
        out.add(&format!("  - and {} more", group.tests.len() - TESTS_NAMED));
    }
    out.add(&format!("  Trace: {}", line(&group.tests[0].place.label, 200)));
    if in_full {
        out.block("Note: ", strs(&entry.case.notes), 400);
        explain(&mut out, failure);
        return out.text;
    }
    out.block("  Failed at: ", strs(&failure.positions).take(1), 340);
    out.block("  Action: ", failure.action.as_ref().map(|(_, title)| &**title), 500);
    out.add(&format!("  Message: {}", line(&failure.message, 200)));
    match (failure.cause(), &failure.diagnosis.symptom) {
        (Some((lead, cause)), _) => {
            out.add(&format!("  {lead}: {}", line(&cause.summary, 300)));
            out.block("    ", strs(&cause.evidence).take(1), 400);
        }
        (None, Some(symptom)) => _ = out.add(&format!("  {NO_CAUSE}; {}", line(&symptom.summary, 300))),
        (None, None) => _ = out.add(&format!("  {NO_CAUSE}.")),
    }
    out.text
}

fn list(out: &mut Text, title: &str, items: &[String]) {
    if !items.is_empty() {
        out.add(&format!("\n{title}:"));
        out.block("  - ", strs(items).take(FILES_NAMED), 1000);
    }
    if items.len() > FILES_NAMED {
        out.add(&format!("  - and {} more", items.len() - FILES_NAMED));
    }
}
