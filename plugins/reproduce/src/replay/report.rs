//! The verdict, and what it rests on.

use std::collections::BTreeMap;

use tabscope_aria::{Change, Dom, Tree, diff};
use tabscope_sdk::browser::{Miss, TabChoice, TabOperation};
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, counted, quote};
use tabscope_view::{Snapshot, View, origin_of};

use super::answers::Answer;
use super::judge::{Ending, Finding, is_equal, recorded_value};
use super::recording::Step;
use super::run::{LONGEST_WAIT_MS, Run};
use super::{Network, act, setup};

const LISTED: usize = 5;
const CHANGES_SHOWN: usize = 16;

/// The recorded page beside this one.
#[derive(Default)]
struct Comparison {
    lines: Vec<String>,
    /// They have so little in common that the same failure on both says nothing.
    is_another_page: bool,
}

pub fn write(run: Run, Ending { findings, stop }: Ending) -> Result<Reply> {
    let tab = run.tab();
    let steps = &run.recording.steps;
    let last = stop.as_ref().map(|(step, _)| *step).or(run.plan.items.last().map(|item| item.step));
    run.settle();
    let page = last.map(|step| compare(&run, &tab, step)).transpose()?.unwrap_or_default();

    let has = |is_meant: fn(&Finding) -> bool| findings.iter().any(|(_, finding)| is_meant(finding));
    let is_back = has(|finding| matches!(finding, Finding::Same(_)));
    let verdict = match () {
        () if is_back && !page.is_another_page => "reproduced",
        () if is_back || stop.is_some() || has(|finding| matches!(finding, Finding::Unknown(_))) => "diverged",
        () => "not reproduced",
    };
    let mut lines = vec![format!("Verdict: {verdict}")];
    for (index, finding) in findings.iter().take(LISTED) {
        let step = &steps[*index];
        lines.extend((step.is_assertion || !step.class.is_empty()).then(|| heading(*index, step)));
        lines.push(match finding {
            Finding::Same(how) if page.is_another_page => {
                format!("It fails, but on another page than the recorded one: {how}")
            }
            Finding::Same(how) if step.duration() > LONGEST_WAIT_MS + 1000 => {
                format!("It fails as recorded, for the {} s that it was given here: {how}", LONGEST_WAIT_MS / 1000)
            }
            Finding::Same(how) => format!("It fails as recorded: {how}"),
            Finding::Passes => "It failed in the recording, and passes here.".to_owned(),
            Finding::Unknown(why) => why.clone(),
        });
    }
    lines.extend((findings.len() > LISTED).then(|| format!("And {} more recorded failures.", findings.len() - LISTED)));
    match (&stop, last) {
        (Some((index, why)), _) => lines.extend([heading(*index, &steps[*index]), why.clone()]),
        (None, Some(index)) if run.plan.is_cut => {
            lines.extend([
                heading(index, &steps[index]),
                "Stopped here by `until`; what follows was not tried.".to_owned(),
            ]);
        }
        _ if run.plan.is_cut => lines.push("Stopped by `until` before the first step.".to_owned()),
        _ if findings.is_empty() => {
            lines.push("The recording has no failure, and every step passes here too.".to_owned())
        }
        _ => {}
    }
    let element = last.filter(|_| verdict != "not reproduced").and_then(|step| element_of(&tab, &steps[step]));
    lines.extend(element.as_ref().map(|element| format!("Element: {element}")));
    lines.extend(page.lines);
    let misses = network(&run, &mut lines)?;
    caveats(&run, verdict, &mut lines);

    tab.perform::<()>(&TabOperation::AnswerDialogs(None))?;
    // This makes it the current tab.
    let url = Tab::attach(&TabChoice { target: Some(tab.id().to_owned()), ..TabChoice::default() })?.url();
    lines.push(format!(
        "Repeated {} of {} steps. Tab {} is open at {}",
        run.done.len(),
        run.plan.items.len(),
        tab.id(),
        clip(&url, 200)
    ));
    let done = run
        .done
        .iter()
        .map(|(index, value)| json!({ "action_index": index, "action": steps[*index].shown, "value": value }));
    let data = json!({
        "verdict": verdict, "action_index": last, "element": element, "target": tab.id(), "url": url,
        "steps": Value::from_iter(done), "unrecorded": misses,
    });
    Ok(Reply::text(lines.join("\n")).with_data(&data).next(Next::tool("perceive").with("target", tab.id())))
}

fn heading(index: usize, step: &Step) -> String {
    let place = step.place.as_ref().map(|place| format!(" ({})", clip(place, 80).escape_debug())).unwrap_or_default();
    format!("Step {index}{place}: {}", step.shown)
}

fn element_of(tab: &Tab, step: &Step) -> Option<String> {
    let selector = Some(step.text("selector")).filter(|selector| !matches!(*selector, "" | ":root"))?;
    Some(Element::from_object(&act::only(tab, selector, step).ok()?).ok()?.to_string())
}

fn compare(run: &Run, tab: &Tab, index: usize) -> Result<Comparison> {
    let only = |line: &str| Ok(Comparison { lines: vec![line.to_owned()], is_another_page: false });
    let Some(recorded) = run.recording.outline_after(&run.args.trace_path, index)? else {
        return only("Page: the trace has no snapshot to compare it with");
    };
    tab.refresh()?;
    let Ok(snapshot) = Snapshot::take(tab) else { return only("Page: it does not answer") };
    let live = Tree::of(&View::new(&snapshot, false)?.page, Dom::ROOT).lines(&str::to_owned);
    let changes = diff(&recorded, &live);
    let shared = recorded.len() - changes.iter().filter(|change| matches!(change, Change::Removed(_))).count();

    let (step, url) = (&run.recording.steps[index], tab.url());
    let other_url = step.url_after.as_ref().filter(|recorded| path_shape(recorded) != path_shape(&url));
    let mut lines = Vec::from_iter(
        other_url.map(|recorded| format!("The recorded page was {}", clip(recorded, 200).escape_debug())),
    );
    lines.push(
        if changes.is_empty() { "Page: the same as recorded" } else { "Page, as recorded (-) and now (+):" }.to_owned(),
    );
    lines.extend(changes.iter().take(CHANGES_SHOWN).map(|change| match *change {
        Change::Removed(line) => format!("- {}", clip(&recorded[line], 200)),
        Change::Added(line) => format!("+ {}", clip(&live[line], 200)),
    }));
    lines.extend((changes.len() > CHANGES_SHOWN).then(|| format!("and {} more lines", changes.len() - CHANGES_SHOWN)));
    let shares_little = !recorded.is_empty() && shared * 3 < recorded.len().min(live.len()).max(1);
    Ok(Comparison { lines, is_another_page: other_url.is_some() || shares_little })
}

/// The segments of an address's path that hold no id.
fn path_shape(url: &str) -> Vec<&str> {
    let path = url[origin_of(url).len()..].split(['?', '#']).next().unwrap_or_default();
    path.split('/').filter(|part| !part.is_empty() && !part.contains(|letter: char| letter.is_ascii_digit())).collect()
}

fn listing(label: &str, items: &[String]) -> Option<String> {
    let more = if items.len() > LISTED { format!("; and {} more", items.len() - LISTED) } else { String::new() };
    (!items.is_empty()).then(|| format!("{label}: {}{more}", items[..items.len().min(LISTED)].join("; ")))
}

/// Says how the app's calls were answered, and gives those that had no recording.
fn network(run: &Run, lines: &mut Vec<String>) -> Result<Vec<Miss>> {
    if run.args.network == Network::Live {
        lines.push("Network: live".to_owned());
        return Ok(Vec::new());
    }
    let origin = &run.recording.origin;
    let call = |method: &str, url: &str| {
        let short = if origin_of(url) == origin { &url[origin.len()..] } else { url };
        format!("{} {}", clip(method, 20), clip(short, 120)).escape_debug().to_string()
    };
    let (mut answered, mut notable, mut misses) = (0, Vec::new(), Vec::new());
    for context in &run.contexts {
        let report = context.report()?;
        answered += report.rules.iter().map(|(hits, _)| hits).sum::<u32>();
        let used: Vec<_> =
            context.answers.iter().zip(report.rules).filter(|(_, (hits, _))| *hits > 0).map(|(it, _)| it).collect();
        for (index, answer) in used.iter().enumerate() {
            let overtaker = used[index + 1..].iter().take(LISTED).find(|later| overtakes(later, answer));
            let what = match (&answer.request.failure, overtaker) {
                _ if answer.end.is_none() => "is never answered".to_owned(),
                (Some(failure), _) if answer.is_bad() => format!("fails with {}", clip(failure, 60).escape_debug()),
                _ if answer.is_bad() => format!("gets {}", answer.request.status),
                (_, Some(later)) => format!("is answered after {}", call(&later.request.method, &later.request.url)),
                _ => continue,
            };
            notable.push(format!("{} {what}", call(&answer.request.method, &answer.request.url)));
        }
        misses.extend(report.misses.into_iter().filter(|miss| miss.blocked || miss.resource_type != "Document"));
    }
    notable.dedup();
    let head = format!("Network: {} answered from the trace", counted(answered as usize, "call"));
    lines.push(listing(&head, &notable).unwrap_or(head));
    for (blocked, label) in
        [(false, "No recording, so sent to the app"), (true, "No recording, and blocked as not the app's")]
    {
        let calls: Vec<_> =
            misses.iter().filter(|miss| miss.blocked == blocked).map(|miss| call(&miss.method, &miss.url)).collect();
        lines.extend(listing(label, &calls));
    }
    Ok(misses)
}

/// Whether a later call to the same path, for something else, was answered first.
fn overtakes(later: &Answer, earlier: &Answer) -> bool {
    let [one, other] = [later, earlier].map(|answer| answer.request.url.split('?').next());
    let differs = later.request.url != earlier.request.url || later.request.body != earlier.request.body;
    one == other && differs && later.end.is_some() && later.end < earlier.end
}

/// What was not as in the recording, so that nothing is passed over in silence.
fn caveats(run: &Run, verdict: &str, lines: &mut Vec<String>) {
    let (recording, steps) = (run.recording, &run.recording.steps);
    let read = run.done.iter().filter_map(|(index, now)| Some((index, recorded_value(&steps[*index])?, now.as_ref()?)));
    let brief = |value: &Value| clip(&value.to_string(), 80);
    let differing = read.filter(|(_, then, now)| !is_equal(then, now));
    let differing: Vec<_> =
        differing.map(|(index, then, now)| format!("step {index} read {}, not {}", brief(now), brief(&then))).collect();
    lines.extend(listing("Other values than recorded", &differing));

    let reached = run.marks.last().map_or(0.0, |(start, ..)| *start);
    let mut aside = BTreeMap::new();
    for step in
        run.plan.aside.iter().map(|index| &steps[*index]).filter(|step| step.start <= reached || verdict != "diverged")
    {
        let name = match (step.class.as_str(), step.method.as_str()) {
            ("", _) => "assertions in the test's own code".to_owned(),
            ("Route", _) | (_, "setNetworkInterceptionPatterns") => "the test's routes".to_owned(),
            ("APIRequestContext", _) => "the test's own requests".to_owned(),
            (class, method) => clip(&format!("{class}.{method}"), 60).escape_debug().to_string(),
        };
        *aside.entry(name).or_insert(0) += 1;
    }
    let aside: Vec<_> = aside.iter().map(|(name, count)| format!("{name} ({count})")).collect();
    lines.extend((!aside.is_empty()).then(|| format!("Not repeated: {}", aside.join("; "))));

    let options = recording.contexts.get(run.context().recorded).unwrap_or(&Value::Null);
    lines.extend(listing("Options not applied", &setup::unapplied(options).map(str::to_owned).collect::<Vec<_>>()));
    if verdict != "reproduced" && run.args.timezone.is_none() && options["timezoneId"].is_null() {
        lines.push("The trace names no time zone, so this machine's was used; `timezone` sets one.".to_owned());
    }
    if !matches!(recording.browser.as_str(), "" | "chromium") {
        lines.push(format!("The trace was recorded in {}.", quote(&clip(&recording.browser, 20))));
    }
    lines.extend(recording.warnings.iter().take(2).map(|warning| format!("The trace: {}", quote(&clip(warning, 300)))));
}
