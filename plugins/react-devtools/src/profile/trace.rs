//! What a recording found. It is kept outside the page, so that it outlives the reload that a fix brings.

use serde::Deserialize;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::quote;

use crate::sources::Site;

const KEPT: &str = "traces";
const MOST_TRACES: usize = 8;
/// Of a trace's groups, the costliest that fit in this are kept.
const TRACE_BYTES: usize = 100_000;

/// One frame's part of a trace.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Part {
    pub frame: String,
    pub commits: usize,
    /// Of components; hosts are not counted.
    pub renders: usize,
    /// Rendering time, if the build keeps any.
    pub time: Option<f64>,
    pub effects: f64,
    pub groups: Vec<Group>,
    pub production: bool,
    /// Whether a root was made during the recording, with no hook to tell of it.
    pub missed_roots: bool,
    /// Whether the recording ended at its limit.
    pub full: bool,
    /// Whether this document replaced the one in which the recording began.
    pub reloaded: bool,
}

/// The renders of one component that had the same reasons.
#[derive(Deserialize)]
pub struct Group {
    pub name: String,
    /// One of the instances.
    pub uid: String,
    pub memo: bool,
    pub reasons: Vec<Reason>,
    pub count: usize,
    /// Its own time and its hosts', without other components'.
    pub time: f64,
    pub owner: Option<String>,
    pub site: Option<Site>,
    /// The nearest component above that rendered for a reason of its own.
    pub trigger: Option<String>,
}

#[derive(Deserialize)]
pub struct Reason {
    /// `mount`, `props`, `context`, `state`, `parent` or `forced`.
    pub kind: String,
    #[serde(default)]
    pub name: String,
    /// If the value is new but holds the same: `function`, `object`, `element`, or `recomputed` by a
    /// memo hook. For a needless mount, whether the `key` or the `type` was new.
    pub change: Option<String>,
    /// The provider, or the outermost component that was passed the prop.
    pub origin: Option<Origin>,
}

#[derive(Deserialize)]
pub struct Origin {
    pub owner: Option<String>,
    pub site: Option<Site>,
}

pub struct Trace {
    pub name: String,
    pub parts: Vec<Part>,
}

impl Trace {
    /// Keeps the frames' answers under that name, and forgets the oldest trace if there are too many.
    pub fn keep(tab: &Tab, name: String, mut parts: Vec<Value>) -> Result<Self> {
        let trace = Self::read(name.clone(), &Value::from(parts.clone()).to_string())?;
        let mut room = TRACE_BYTES;
        for groups in parts.iter_mut().filter_map(|part| part["groups"].as_array_mut()) {
            groups.retain(|group| room.checked_sub(group.to_string().len()).map(|left| room = left).is_some());
        }
        let mut names = Self::names(tab)?;
        names.retain(|kept| *kept != name);
        if names.len() >= MOST_TRACES {
            tab.store_bytes(&key(&names.remove(0)), None)?;
        }
        tab.store(&key(&name), &Value::from(parts))?;
        names.push(name);
        tab.store(KEPT, &Value::from(names))?;
        Ok(trace)
    }

    pub fn load(tab: &Tab, name: &str) -> Result<Self> {
        match tab.load_bytes(&key(name))? {
            Some(kept) => Self::read(name.to_owned(), &String::from_utf8_lossy(&kept)),
            None => Err(Self::unknown(tab, name)?),
        }
    }

    /// The failure for a trace whose commits no frame has.
    pub fn unknown(tab: &Tab, name: &str) -> Result<Error> {
        let names = Self::names(tab)?;
        let error = |detail: String| Error::not_found(format!("Unknown trace {}{detail}", quote(name)));
        Ok(if names.iter().any(|kept| kept == name) {
            error(": its commits ended with the page that it was recorded in, and only its causes remain".to_owned())
                .next(Next::tool("react_profile").with("target", tab.id()).with("traceName", name))
        } else if let Some(newest) = names.last() {
            error(format!("; this tab has {}", json!(names)))
                .next(Next::tool("react_profile").with("target", tab.id()).with("traceName", newest.as_str()))
        } else {
            error(String::new()).next(Next::tool("react_start_profiling").with("target", tab.id()))
        })
    }

    fn read(name: String, parts: &str) -> Result<Self> {
        Ok(Self { name, parts: serde_json::from_str(parts)? })
    }

    fn names(tab: &Tab) -> Result<Vec<String>> {
        Ok(tab.load(KEPT)?.unwrap_or_default())
    }

    pub fn commits(&self) -> usize {
        self.parts.iter().map(|part| part.commits).sum()
    }

    pub fn renders(&self) -> usize {
        self.parts.iter().map(|part| part.renders).sum()
    }

    pub fn time(&self) -> Option<f64> {
        self.parts.iter().filter_map(|part| part.time).reduce(|sum, time| sum + time)
    }

    /// Sentences on what the trace lacks.
    pub fn notes(&self) -> Vec<String> {
        let any = |holds: fn(&Part) -> bool| self.parts.iter().any(holds);
        let notes = [
            (self.time().is_none() && any(|part| part.production), crate::shapes::PRODUCTION_NOTE),
            (any(|part| part.reloaded), "The page loaded anew during the recording; commits before that are lost."),
            (any(|part| part.missed_roots), "A root that was created during the recording is not in it."),
            (any(|part| part.full), "The recording reached its limit, and later commits are missing."),
        ];
        notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned()).collect()
    }
}

fn key(name: &str) -> String {
    format!("trace {name}")
}
