//! Acting, recording and ranking the causes, in one call.

use tabscope_sdk::browser::SourcePosition;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::quote;
use tabscope_sdk::tools;

use super::trace::{Group, Part, Trace};
use super::{compare, rank, recording};
use crate::agent::React;
use crate::shapes::{counted, inline, rounded, tenths};
use crate::sources::{Site, definitions, file_and_line, resolve};

const REPLY_BYTES: usize = 2900;
/// The costliest groups are explained whatever their reasons; after them, only mistakes and triggers.
const COSTLIEST: usize = 3;
const MOST_EXPLAINED: usize = 14;
const REST_BYTES: usize = 240;

#[derive(Args)]
pub struct Profile {
    /// Steps as for flow: fill #search "a"; press Enter. Without them, traceName is analysed again.
    #[arg(rest)]
    steps: Option<String>,
    /// A name for this trace.
    #[arg(rename = "traceName")]
    trace_name: Option<String>,
    /// An earlier trace, to show before and after.
    compare: Option<String>,
}

/// Find why a React app is slow: perform steps, and rank what rendered by time, with reasons and source lines.
///
/// Recording ends once React is idle. For a later update, such as a debounced one, end with a step that waits.
#[tool(input, destructive)]
pub fn react_profile(tab: &Tab, args: Profile) -> Result<Reply> {
    let react = React::new(tab);
    let before = args.compare.map(|name| Trace::load(tab, &name)).transpose()?;
    let (trace, settled) = match (args.steps, args.trace_name) {
        (Some(steps), name) => record(&react, &steps, name)?,
        (None, Some(name)) => (Trace::load(tab, &name)?, true),
        (None, None) => return Err(Error::invalid("give `steps` to perform, or the `traceName` of a recorded trace")),
    };
    let mut head = vec![headline(&trace)];
    head.extend(before.iter().flat_map(|before| compare::lines(before, &trace)));
    let mut notes = trace.notes();
    notes.extend((!settled).then(|| "React was still rendering when the recording ended.".to_owned()));
    notes.extend(react.left_out());

    let room = REPLY_BYTES.saturating_sub(head.iter().chain(&notes).map(|line| line.len() + 1).sum());
    let (lines, causes) = ranking(&react, &trace, room)?;
    let (commits, renders, time) = (trace.commits(), trace.renders(), trace.time().map(rounded));
    let data =
        json!({ "traceName": trace.name, "commits": commits, "renders": renders, "time": time, "causes": causes });
    Ok(Reply::text([head, lines, notes].concat().join("\n")).with_data(&data))
}

fn record(react: &React, steps: &str, name: Option<String>) -> Result<(Trace, bool)> {
    react.tab.take_turn(None)?;
    recording::start(react, name)?;
    let acted = tools::call("flow", &json!({ "target": react.tab.id(), "steps": steps }));
    // The step's failure is the one to report, whatever ending the recording meets with.
    let settled = acted.and_then(|_| recording::settle(react)).inspect_err(|_| drop(recording::end(react, true)))?;
    Ok((recording::stop(react)?, settled))
}

fn headline(trace: &Trace) -> String {
    let name = quote(&trace.name);
    if trace.commits() == 0 {
        return format!("Trace {name}: React committed nothing.");
    }
    let mut facts = vec![counted(trace.commits(), "commit"), counted(trace.renders(), "component render")];
    facts.extend(trace.time().map(|time| format!("{} ms rendering", tenths(time))));
    let effects: f64 = trace.parts.iter().map(|part| part.effects).sum();
    facts.extend((effects >= 1.0).then(|| format!("{} ms in effects", tenths(effects))));
    format!("Trace {name}: {}.", facts.join(", "))
}

struct Cause<'a> {
    part: &'a Part,
    group: &'a Group,
    /// Its place in the ranking, from 0.
    rank: usize,
}

impl Cause<'_> {
    fn cost(&self) -> String {
        let time = self.part.time.map(|_| format!(", {} ms", tenths(self.group.time))).unwrap_or_default();
        format!("{} ×{}{time}", inline(&self.group.name), self.group.count)
    }
}

/// The lines that fit in `room`, and the facts behind them.
fn ranking(react: &React, trace: &Trace, room: usize) -> Result<(Vec<String>, Vec<Value>)> {
    let groups =
        trace.parts.iter().flat_map(|part| part.groups.iter().map(move |group| Cause { part, group, rank: 0 }));
    let mut causes: Vec<_> = groups.collect();
    rank(&mut causes, |cause| cause.group.time + cause.group.count as f64 / 1e6);
    causes.iter_mut().zip(0..).for_each(|(cause, rank)| cause.rank = rank);

    // Room goes first to the costliest, then to mistakes, then to where the renders began, then to other real costs.
    let noticeable = trace.time().unwrap_or(f64::INFINITY) / 20.0;
    let claims: [&dyn Fn(&Cause) -> bool; 4] = [
        &|cause| cause.rank < COSTLIEST,
        &|cause| cause.group.is_mistake(),
        &|cause| cause.group.is_trigger(),
        &|cause| cause.group.time > noticeable.max(1.0),
    ];
    let mut chosen: Vec<&Cause> = Vec::new();
    for cause in claims.iter().flat_map(|claim| causes.iter().filter(move |cause| claim(cause))) {
        if chosen.len() < MOST_EXPLAINED && chosen.iter().all(|earlier| earlier.rank != cause.rank) {
            chosen.push(cause);
        }
    }

    let sites: Vec<&Site> = chosen.iter().flat_map(|cause| cause.group.sites()).collect();
    let places = resolve(react.tab, &sites.iter().copied().map(Some).collect::<Vec<_>>())?;
    let defined = defined(react, trace, &chosen)?;
    let folder = shared_folder(places.iter().chain(&defined).flatten());
    let short = |place: &SourcePosition| file_and_line(place).replacen(folder, "", 1);
    let place = |site: &Site| places[sites.iter().position(|known| std::ptr::eq(*known, site))?].as_ref().map(short);

    let mut room = room.saturating_sub(REST_BYTES + folder.len() + 20);
    let mut explained = vec![None; causes.len()];
    for (cause, definition) in chosen.iter().zip(&defined) {
        let Group { name, uid, count, time, .. } = cause.group;
        let why = cause.group.explain(&place);
        let at = definition.as_ref().map(|place| format!(", {}", short(place))).unwrap_or_default();
        let line = format!("{}: {why} ({}{at})", cause.cost(), inline(uid));
        if let Some(left) = room.checked_sub(line.len() + "10. \n".len()) {
            room = left;
            let (time, needless) = (cause.part.time.map(|_| rounded(*time)), cause.group.is_needless());
            let facts = json!({ "name": name, "uid": uid, "count": count, "time": time, "needless": needless, "why": why, "definition": definition });
            explained[cause.rank] = Some((line, facts));
        }
    }

    let rest: Vec<_> = causes.iter().filter(|cause| explained[cause.rank].is_none()).collect();
    let (lines, facts): (Vec<_>, _) = explained.into_iter().flatten().unzip();
    let mut lines: Vec<_> = lines.iter().zip(1..).map(|(line, number)| format!("{number}. {line}")).collect();
    lines.extend(summary(&rest));
    lines.extend((!folder.is_empty()).then(|| format!("Files are in {}", folder.replace(char::is_control, " "))));
    Ok((lines, facts))
}

/// Where each cause's component is defined, while its document and one of its instances last.
fn defined(react: &React, trace: &Trace, causes: &[&Cause]) -> Result<Vec<Option<SourcePosition>>> {
    let mut places = vec![None; causes.len()];
    for part in &trace.parts {
        let own = causes.iter().enumerate().filter(|(_, cause)| cause.part.frame == part.frame);
        let (indexes, uids): (Vec<_>, Vec<_>) = own.map(|(index, cause)| (index, cause.group.uid.as_str())).unzip();
        let Some(frame) = react.tab.frame(&part.frame).filter(|_| !uids.is_empty()) else { continue };
        for (index, definition) in indexes.into_iter().zip(definitions(react, &frame, &uids)?) {
            places[index] = definition.map(|definition| definition.best());
        }
    }
    Ok(places)
}

/// The folder that all these files are in, if it is long enough to be worth saying only once.
fn shared_folder<'a>(mut places: impl Iterator<Item = &'a SourcePosition>) -> &'a str {
    let parent = |path: &'a str| &path[..path.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1)];
    let mut folder = places.next().map_or("", |first| parent(&first.file));
    for place in places {
        while !place.file.starts_with(folder) {
            folder = parent(folder);
        }
    }
    if (12..200).contains(&folder.len()) { folder } else { "" }
}

/// One line for the causes that are not explained.
fn summary(rest: &[&Cause]) -> Option<String> {
    let mistakes = rest.iter().filter(|cause| cause.group.is_mistake()).count();
    let mut bytes = 0;
    let mentions = rest.iter().map(|cause| format!("{} ×{}", inline(&cause.group.name), cause.group.count));
    let mut mentions: Vec<_> = mentions
        .take_while(|mention| {
            bytes += mention.len() + 2;
            bytes < REST_BYTES - 100
        })
        .collect();
    mentions.extend((rest.len() > mentions.len()).then(|| format!("{} more", rest.len() - mentions.len())));
    let time = rest
        .first()?
        .part
        .time
        .map(|_| format!(", {} ms in all", tenths(rest.iter().map(|cause| cause.group.time).sum())));
    let mistakes = (mistakes > 0).then(|| format!("; {mistakes} of them by needlessly new values"));
    Some(format!("Also rendered{}: {}{}", time.unwrap_or_default(), mentions.join(", "), mistakes.unwrap_or_default()))
}
