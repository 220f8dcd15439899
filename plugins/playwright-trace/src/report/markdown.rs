//! Triage as a CI job summary.

use tabscope_sdk::secrets::mask;

use super::case::NO_CAUSE;
use super::{Entry, MOST_TESTS, Report, group_size, test_name};
use crate::show::count;

/// Text from a trace as a code span, in which Markdown, HTML and mentions are all inert.
fn code(text: &str) -> String {
    let text = trace_model::text::one_line(&printable(text));
    let fence = fence(&text, 1);
    format!("{fence} {text} {fence}")
}

fn block(text: &str) -> String {
    let text = printable(text);
    let fence = fence(&text, 3);
    format!("{fence}text\n{text}\n{fence}")
}

fn printable(text: &str) -> String {
    mask(text).replace(|letter: char| letter.is_control() && letter != '\n', " ")
}

/// More backticks than the text has in a row.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|letter| letter != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

pub fn render(report: &Report) -> String {
    let mut parts = vec![format!("## Playwright triage: {}", report.verdict())];
    report.entries.iter().zip(1..).for_each(|(entry, number)| section(&mut parts, entry, number));
    if report.omitted > 0 {
        parts.push(format!("Not shown: {}.", count(report.omitted, "more group")));
    }
    if let Some(run) = report.run.filter(|run| !run.untraced_flaky.is_empty()) {
        parts.push("### Flaky, with a trace of the passing retry only".into());
        parts.push(bullets(run.untraced_flaky.iter().take(MOST_TESTS).map(|test| code(&test_name(test)))));
    }
    if let Some(run) = report.run.filter(|run| !run.unreadable.is_empty()) {
        parts.push(format!("### {}", count(run.unreadable.len(), "unreadable file")));
        parts.push(bullets(
            run.unreadable.iter().take(MOST_TESTS).map(|(path, reason)| code(&format!("{path} {reason}"))),
        ));
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn section(parts: &mut Vec<String>, Entry { group, case }: &Entry, number: usize) {
    parts.push(match (group, &case.failure) {
        (Some(group), Some(failure)) => format!("### {number}. {}: {}", group_size(group), code(failure.headline())),
        _ => case.title.as_deref().map(|title| format!("### {}", code(title))).unwrap_or_default(),
    });
    parts.push(bullets(case.notes.iter().map(|note| code(note))));
    let Some(failure) = &case.failure else { return };
    match failure.cause() {
        Some((lead, cause)) => {
            parts.push(format!("**{lead}:** {}", code(&cause.summary)));
            parts.push(bullets(cause.evidence.iter().map(|line| code(line))));
        }
        None => parts.push(format!("**{NO_CAUSE}.**")),
    }
    parts.extend(failure.diagnosis.symptom.as_ref().map(|symptom| format!("Symptom: {}", code(&symptom.summary))));
    parts.extend(
        failure
            .positions
            .first()
            .map(|position| format!("Failed at {}, signature `{}`:", code(position), failure.signature)),
    );
    parts.push(block([&failure.source.join("\n"), "", &failure.message].join("\n").trim_start_matches('\n')));
    parts.push(bullets(failure.further.iter().take(5).map(|further| format!("Also failed, at {}", code(further)))));
    if let Some(group) = group {
        let tests = group.tests.iter().take(MOST_TESTS);
        parts.push(format!("<details><summary>{}</summary>", count(group.tests.len(), "test")));
        parts.push(bullets(
            tests.map(|test| format!("{} {}", code(&test_name(test)), if test.flaky { "flaky" } else { "broken" })),
        ));
        parts.extend(group.tests.len().checked_sub(MOST_TESTS + 1).map(|more| format!("and {} more", more + 1)));
        parts.push("</details>".into());
    }
}
