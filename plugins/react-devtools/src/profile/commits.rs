//! A trace, commit by commit.

use serde::Deserialize;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::clip;

use super::trace::Trace;
use crate::agent::React;
use crate::shapes::{Entry, MOST_ITEMS, PRODUCTION_NOTE, counted, fitting, noted, rounded};

#[derive(Args)]
pub struct Overview {
    /// The trace.
    #[arg(positional, rename = "traceName")]
    trace_name: String,
    /// Commits to skip.
    offset: Option<usize>,
}

/// List a React trace's commits, with their times in ms.
#[tool(read_only, max_reply_kib = 128)]
pub fn react_get_trace_overview(tab: &Tab, args: Overview) -> Result<Reply> {
    let commits = commits(&React::new(tab), &args.trace_name)?;
    let offset = args.offset.unwrap_or(0);
    let rows = fitting(commits.iter().enumerate().skip(offset).map(|(index, (_, _, commit))| {
        let mut row = commit.times(json!({ "commit": index }));
        row["componentsChanged"] = commit.components.into();
        row
    }));
    let end = offset + rows.len();
    let reply = Reply::json(&Value::from(rows));
    let rest = Next::again().with("offset", end).note(format!("of {}", counted(commits.len(), "commit")));
    Ok(if end < commits.len() { reply.next(rest) } else { reply })
}

#[derive(Args)]
pub struct Report {
    /// The trace.
    #[arg(positional, rename = "traceName")]
    trace_name: String,
    /// From 0.
    #[arg(positional, rename = "commitIndex")]
    commit_index: i64,
    /// Components to skip.
    offset: Option<usize>,
}

/// List what one React commit rendered, slowest first, each with its reasons.
#[tool(read_only, max_reply_kib = 128)]
pub fn react_get_commit_report(tab: &Tab, args: Report) -> Result<Reply> {
    /// Uid, name, type, time with and without children, and reasons.
    type Rendered = (String, String, String, f64, f64, Vec<String>);

    let react = React::new(tab);
    let commits = commits(&react, &args.trace_name)?;
    let Some((frame, index, commit)) = usize::try_from(args.commit_index).ok().and_then(|index| commits.get(index))
    else {
        let overview =
            Next::tool("react_get_trace_overview").with("target", tab.id()).with("traceName", args.trace_name);
        let has = counted(commits.len(), "commit");
        return Err(Error::not_found(format!("Commit index out of range: the trace has {has}")).next(overview));
    };
    let offset = args.offset.unwrap_or(0);
    let details = json!({ "name": args.trace_name, "index": index, "skip": offset, "take": MOST_ITEMS });
    let rendered: Vec<Rendered> = react.ask(frame, "componentsOf", &details)?.unwrap_or_default();
    let components = fitting(rendered.into_iter().map(|(uid, name, kind, actual, own, reasons)| {
        let mut component = Entry { uid, kind, name }.to_json();
        component["actualDuration"] = commit.render.map(|_| rounded(actual)).into();
        component["selfDuration"] = commit.render.map(|_| rounded(own)).into();
        component["reasons"] = reasons.iter().map(|reason| clip(reason, 200)).collect();
        component
    }));

    let end = offset + components.len();
    let mut report = commit.times(json!({ "priority": commit.priority() }));
    report["components"] = components.into();
    if end < commit.components {
        report["totalCount"] = commit.components.into();
        report["nextOffset"] = end.into();
    }
    let reply = noted(report, commit.render.is_none().then(|| PRODUCTION_NOTE.to_owned()));
    Ok(if end < commit.components { reply.next(Next::again().with("offset", end)) } else { reply })
}

#[derive(Deserialize)]
struct Commit {
    at: f64,
    priority: Option<u8>,
    render: Option<f64>,
    layout: Option<f64>,
    passive: Option<f64>,
    components: usize,
}

impl Commit {
    fn times(&self, mut object: Value) -> Value {
        object["committedAt"] = rounded(self.at).into();
        for (name, time) in
            [("renderDuration", self.render), ("layoutDuration", self.layout), ("passiveDuration", self.passive)]
        {
            object[name] = time.map(rounded).into();
        }
        object
    }

    /// React 17 counts down from 99, and later versions up from 1.
    fn priority(&self) -> &'static str {
        match self.priority {
            Some(1 | 99) => "Sync",
            Some(2 | 98) => "UserBlocking",
            Some(3 | 4 | 96 | 97) => "Normal",
            Some(5 | 95) => "Idle",
            _ => "Unknown",
        }
    }
}

/// The commits of all frames in order of time, each with its frame and its index there.
fn commits<'t>(react: &React<'t>, name: &str) -> Result<Vec<(Frame<'t>, usize, Commit)>> {
    let answers = react.ask_all::<Vec<Commit>>("commitsOf", &json!(name))?;
    if answers.is_empty() {
        return Err(Trace::unknown(react.tab, name)?);
    }
    let mut all: Vec<(Frame, usize, Commit)> = Vec::new();
    for (frame, commits) in answers {
        for (index, commit) in commits.into_iter().enumerate() {
            all.insert(all.partition_point(|earlier| earlier.2.at <= commit.at), (frame.clone(), index, commit));
        }
    }
    Ok(all)
}
