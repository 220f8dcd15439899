//! Where a failing run left the path of a passing one.

use std::collections::BTreeMap;

use tabscope_aria::{Change, diff};
use trace_model::{Action, Kind, Request, Trace, url};

use super::requests::{home_origin, is_background};
use super::signature::normalise;

/// A difference in duration that is worth naming.
pub const NOTABLE_MS: f64 = 500.0;

/// Indexes of actions.
#[derive(Default)]
pub struct Alignment {
    pub pairs: Vec<(usize, usize)>,
    pub only_passing: Vec<usize>,
    pub only_failing: Vec<usize>,
}

/// Pairs the actions that the two runs share. The runner's own differ with the worker, and are left out.
pub fn align(passing: &Trace, failing: &Trace) -> Alignment {
    let own = |trace: &Trace| -> (Vec<usize>, Vec<String>) {
        let is_own = |action: &Action| match action.kind {
            Kind::Setup | Kind::Attach => false,
            Kind::Call => action.call_id.is_some() && !matches!(&*action.method, "newPage" | "close" | "dispose"),
            Kind::Step | Kind::Expect => true,
        };
        trace
            .actions
            .iter()
            .enumerate()
            .filter(|(_, action)| is_own(action))
            .map(|(at, action)| (at, key(action)))
            .unzip()
    };
    let ((left, left_keys), (right, right_keys)) = (own(passing), own(failing));
    let mut alignment = Alignment::default();
    for change in diff(&left_keys, &right_keys) {
        match change {
            Change::Removed(at) => alignment.only_passing.push(left[at]),
            Change::Added(at) => alignment.only_failing.push(right[at]),
        }
    }
    let left = left.into_iter().filter(|at| alignment.only_passing.binary_search(at).is_err());
    alignment.pairs =
        left.zip(right.into_iter().filter(|at| alignment.only_failing.binary_search(at).is_err())).collect();
    alignment
}

fn key(action: &Action) -> String {
    let verb = if action.method.is_empty() { &action.title } else { &action.method };
    let subject = action.selector().or(action.param("url").map(url::path)).unwrap_or_default();
    normalise(&format!("{verb} {} {subject}", action.param("expression").unwrap_or_default()))
}

/// The same endpoint in the two runs.
#[derive(Default)]
pub struct Endpoint<'a> {
    pub passing: Vec<&'a Request>,
    pub failing: Vec<&'a Request>,
}

/// Groups requests by method and path, whatever the port, the deployment and the ids.
pub fn endpoints<'a>(passing: &'a Trace, failing: &'a Trace) -> Vec<Endpoint<'a>> {
    let mut endpoints: BTreeMap<String, Endpoint> = BTreeMap::new();
    for (trace, is_passing) in [(passing, true), (failing, false)] {
        let home = home_origin(trace);
        for request in trace.requests.iter().filter(|request| !is_background(request)) {
            let host = if url::origin(&request.url) == home { "" } else { url::host(&request.url) };
            let endpoint = endpoints
                .entry(format!("{} {host}{}", request.method, normalise(url::path(&request.url))))
                .or_default();
            if is_passing { &mut endpoint.passing } else { &mut endpoint.failing }.push(request);
        }
    }
    endpoints.into_values().collect()
}

impl<'a> Endpoint<'a> {
    /// A request of the failing run that ended as none of the passing run did, with one of those.
    pub fn changed_outcome(&self) -> Option<(&'a Request, &'a Request)> {
        // A cache's 304 is as good as a 200.
        let outcome = |request: &Request| (if request.status == 304 { 200 } else { request.status }, request.failed());
        let usual: Vec<_> = self.passing.iter().map(|request| outcome(request)).collect();
        let odd = self.failing.iter().find(|request| !usual.contains(&outcome(request)))?;
        Some((self.passing.first()?, odd))
    }

    /// The slowest request of each run, if they differ notably.
    pub fn changed_timing(&self) -> Option<(&'a Request, &'a Request)> {
        let slowest = |requests: &[&'a Request]| {
            requests
                .iter()
                .filter_map(|request| Some((*request, request.duration()?)))
                .max_by(|one, other| one.1.total_cmp(&other.1))
        };
        let ((passing, usual), (failing, now)) = (slowest(&self.passing)?, slowest(&self.failing)?);
        ((now - usual).abs() > NOTABLE_MS).then_some((passing, failing))
    }
}
