//! Triage as one page that needs no script and no network.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tabscope_sdk::secrets::mask;
use trace_model::url;

use super::case::{Explained, NO_CAUSE};
use super::timeline::Timeline;
use super::{Entry, MOST_TESTS, Report, group_size, test_name};
use crate::analysis::run::{Attempt, Run};
use crate::show::{count, span};

/// Masks and escapes a text from a trace.
fn text(text: &str) -> String {
    mask(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Wraps markup in an element, unless it is empty.
fn wrap(tag: &str, class: &str, inner: &str) -> String {
    match (inner, class) {
        ("", _) => String::new(),
        (_, "") => format!("<{tag}>{inner}</{tag}>\n"),
        _ => format!("<{tag} class=\"{class}\">{inner}</{tag}>\n"),
    }
}

fn list<'a>(class: &str, items: impl IntoIterator<Item = &'a str>) -> String {
    wrap("ul", class, &items.into_iter().map(|item| wrap("li", "", &text(item))).collect::<String>())
}

fn titled(title: &str, inner: &str) -> String {
    if inner.is_empty() { String::new() } else { format!("<h3>{title}</h3>\n{inner}") }
}

/// Lines of source or of a page, with the one that starts with `>` marked.
fn marked(lines: &[String]) -> String {
    let line = |line: &String| match line.strip_prefix('>') {
        Some(rest) => format!("<mark> {}</mark>", text(rest)),
        None => format!("{}\n", text(line)),
    };
    wrap("pre", "lines", &lines.iter().map(line).collect::<String>())
}

pub fn render(report: &Report) -> String {
    let sections: String = report.entries.iter().zip(1..).map(|(entry, number)| section(entry, number)).collect();
    let omitted = (report.omitted > 0).then(|| format!("Not shown: {}.", count(report.omitted, "more group")));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n\
         <title>Triage: {verdict}</title>\n<style>\n{style}</style>\n\
         <header><div><h1>Playwright triage</h1><p class=\"quiet\">{source}</p></div>{totals}</header>\n\
         <main>\n{index}{sections}{omitted}{rest}</main>\n</html>\n",
        verdict = report.verdict(),
        style = include_str!("report.css"),
        source = text(url::file_name(report.source.split('?').next().unwrap_or_default())),
        totals = report.run.map(totals).unwrap_or_default(),
        index = if report.entries.len() > 1 { index(&report.entries) } else { String::new() },
        omitted = wrap("p", "quiet", &omitted.unwrap_or_default()),
        rest = report.run.map(remainder).unwrap_or_default(),
    )
}

fn totals(run: &Run) -> String {
    let tiles = [("broken", run.broken), ("flaky", run.flaky), ("passed", run.passed)];
    let tiles = tiles.into_iter().chain((run.undecided > 0).then_some(("undecided", run.undecided)));
    wrap(
        "ul",
        "totals",
        &tiles.map(|(word, number)| wrap("li", word, &format!("<b>{number}</b> {word}"))).collect::<String>(),
    )
}

fn badge(entry: &Entry) -> String {
    match entry.group {
        Some(group) => wrap(
            "span",
            if group.flaky() == group.tests.len() { "badge flaky" } else { "badge broken" },
            &group_size(group),
        ),
        None => {
            wrap("span", if entry.case.failure.is_some() { "badge broken" } else { "badge passed" }, entry.case.status)
        }
    }
}

fn index(entries: &[Entry]) -> String {
    let row = |(entry, number): (&Entry, usize)| {
        let failure = entry.case.failure.as_ref()?;
        let cause = failure.cause().map_or(wrap("span", "quiet", NO_CAUSE), |(lead, cause)| {
            wrap("span", "quiet", &format!("{lead}:")) + &text(&cause.summary)
        });
        let link = format!("<a href=\"#failure-{number}\">{}</a>", text(failure.headline()));
        Some(wrap("tr", "", &[badge(entry), link, cause].map(|cell| wrap("td", "", &cell)).concat()))
    };
    let rows: String = entries.iter().zip(1..).filter_map(row).collect();
    wrap("nav", "", &wrap("table", "", &format!("<tr><th>Tests<th>Failure<th>Why</tr>\n{rows}")))
}

fn section(entry: &Entry, number: usize) -> String {
    let case = &entry.case;
    let heading = case.failure.as_ref().map(Explained::headline).or(case.title.as_deref()).unwrap_or("Trace");
    let signature = case.failure.as_ref().map_or(String::new(), |failure| wrap("code", "quiet", &failure.signature));
    let picture = case.picture.as_ref().map(|(media_type, bytes)| {
        format!("<img alt=\"The page at the end\" src=\"data:{media_type};base64,{}\">", STANDARD.encode(bytes))
    });
    let page = case.failure.as_ref().filter(|failure| !failure.page.is_empty()).map(|failure| {
        let outline = format!(
            "<details{}><summary>Page outline</summary>{}</details>",
            if picture.is_some() { "" } else { " open" },
            marked(&failure.page)
        );
        wrap("p", "quiet", &text(failure.url.as_deref().unwrap_or_default())) + &outline
    });
    let tests = match entry.group {
        Some(group) => tests(&group.tests),
        None => list("tests", case.title.as_deref()),
    };
    let story = [
        list("notes", case.notes.iter().map(String::as_str)),
        case.failure.as_ref().map(explanation).unwrap_or_default(),
        titled("Tests", &tests),
    ];
    let columns = wrap("div", "", &story.concat())
        + &wrap("aside", "", &(picture.unwrap_or_default() + &page.unwrap_or_default()));
    format!(
        "<section id=\"failure-{number}\">\n<div class=\"head\">{}<h2>{}</h2>{signature}</div>\n{}{}</section>\n",
        badge(entry),
        text(heading),
        wrap("div", "columns", &columns),
        titled("Timeline", &case.timeline.as_ref().map(timeline).unwrap_or_default()),
    )
}

fn explanation(failure: &Explained) -> String {
    let cause = match failure.cause() {
        Some((lead, cause)) => {
            let evidence = list("", cause.evidence.iter().map(String::as_str));
            wrap("div", "cause", &format!("<p><b>{lead}:</b> {}</p>{evidence}", text(&cause.summary)))
        }
        None => wrap("div", "cause none", &format!("<p><b>{NO_CAUSE}.</b></p>")),
    };
    let place = [failure.positions.first().cloned(), Some(failure.steps.join(" › ")).filter(|steps| !steps.is_empty())];
    let place = wrap("p", "quiet", &text(&place.into_iter().flatten().collect::<Vec<_>>().join(", in ")));
    let parts = [
        cause,
        titled(
            "Symptom",
            &wrap("p", "", &text(failure.diagnosis.symptom.as_ref().map_or("", |symptom| &symptom.summary))),
        ),
        titled("Failure", &[place, marked(&failure.source), wrap("pre", "", &text(&failure.message))].concat()),
        titled("Also failed", &list("", failure.further.iter().map(String::as_str))),
        titled("Also seen, perhaps unrelated", &list("", failure.also_seen())),
    ];
    parts.concat()
}

fn tests(tests: &[Attempt]) -> String {
    let item = |test: &Attempt| {
        let flaky = wrap("span", "badge flaky", if test.flaky { "flaky" } else { "" });
        wrap(
            "li",
            "",
            &format!("{} {flaky}{}", text(&test_name(test)), wrap("small", "quiet", &text(&test.place.label))),
        )
    };
    let more =
        (tests.len() > MOST_TESTS).then(|| wrap("li", "quiet", &format!("and {} more", tests.len() - MOST_TESTS)));
    wrap("ul", "tests", &tests.iter().take(MOST_TESTS).map(item).chain(more).collect::<String>())
}

fn timeline(timeline: &Timeline) -> String {
    if timeline.rows.is_empty() {
        return String::new();
    }
    let failure =
        timeline.failure.map(|time| format!("<u style=\"left:{}\"></u>", timeline.offset(time))).unwrap_or_default();
    let rows = timeline.rows.iter().map(|row| {
        let (label, left, right) = (text(&row.label), timeline.offset(row.start), timeline.offset(row.end));
        let bar = format!("<i style=\"left:{left};width:calc({right} - {left})\"></i>{failure}");
        let cells =
            format!("<span title=\"{label}\">{label}</span><small>{}</small><div>{bar}</div>", text(&row.outcome));
        wrap("div", &format!("row {}{}", row.lane, if row.is_bad { " bad" } else { "" }), &cells)
    });
    let omitted = if timeline.omitted > 0 {
        format!(" · {} not drawn", count(timeline.omitted, "request"))
    } else {
        String::new()
    };
    let legend = format!(
        "<span><b class=\"action\">actions</b> · <b class=\"request\">requests</b> · <b class=\"bad\">faults</b>{omitted}</span>\
         <small></small><div><span>{}</span><span>{}</span></div>",
        span(timeline.from),
        span(timeline.to),
    );
    wrap("div", "timeline", &(rows.collect::<String>() + &wrap("div", "row axis quiet", &legend)))
}

/// What belongs to no group.
fn remainder(run: &Run) -> String {
    let reasons: Vec<_> =
        run.unreadable.iter().take(MOST_TESTS).map(|(path, reason)| format!("{path} {reason}")).collect();
    let parts = [
        titled("Flaky, with a trace of the passing retry only", &tests(&run.untraced_flaky)),
        titled(&count(run.unreadable.len(), "unreadable file"), &list("", reasons.iter().map(String::as_str))),
    ];
    wrap("section", "", &parts.concat())
}
