//! Finding a text anywhere in a trace.

use std::collections::HashSet;

use memchr::memmem::Finder;
use trace_model::sort_by_number;
use trace_model::{Body, Level, Trace};

use super::requests::readable_body;

/// Counting stops here, so that a single letter costs no more than a word.
pub const MOST_HITS: usize = 2000;

/// Where a text lies.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Origin {
    Snapshot(usize),
    Message(usize),
    /// A request's method, URL and status.
    Request(usize),
    RequestBody(usize),
    ResponseBody(usize),
    /// An action's title, parameters and error.
    Action(usize),
}

struct Document {
    origin: Origin,
    time: f64,
    folded: String,
}

/// All of a trace's texts in lower case, in order of time.
pub struct Corpus(Vec<Document>);

pub struct Hit {
    pub origin: Origin,
    pub time: f64,
    /// Where the match is in the origin's text.
    pub offset: usize,
}

impl Origin {
    pub fn name(self, trace: &Trace) -> &'static str {
        match self {
            Self::Snapshot(_) => "dom",
            Self::Message(at) if trace.messages[at].level == Level::Output => "stdout",
            Self::Message(_) => "console",
            Self::Request(_) => "request",
            Self::RequestBody(_) => "request_body",
            Self::ResponseBody(_) => "response_body",
            Self::Action(_) => "action",
        }
    }

    pub fn text(self, trace: &Trace) -> Option<String> {
        match self {
            Self::Snapshot(at) => trace.new_texts(at).ok(),
            Self::Message(at) => {
                let message = &trace.messages[at];
                Some(
                    [Some(&*message.text), message.stack.as_deref()]
                        .into_iter()
                        .flatten()
                        .collect::<Vec<_>>()
                        .join("\n"),
                )
            }
            Self::Request(at) => {
                let request = &trace.requests[at];
                Some(format!(
                    "{} {} {}",
                    request.method,
                    request.url,
                    request.failure.clone().unwrap_or(request.status.to_string())
                ))
            }
            Self::RequestBody(at) => readable_body(trace, &trace.requests[at].request_body),
            Self::ResponseBody(at) => readable_body(trace, &trace.requests[at].response_body),
            Self::Action(at) => {
                let action = &trace.actions[at];
                let parts = [Some(&*action.title), action.locator(), action.param("url"), action.error.as_deref()];
                Some(parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
            }
        }
    }
}

impl Corpus {
    pub fn of(trace: &Trace) -> Self {
        let mut origins = Vec::new();
        let snapshots = trace.snapshots.list().iter().enumerate();
        origins.extend(snapshots.map(|(at, snapshot)| (Origin::Snapshot(at), snapshot.time)));
        origins.extend(trace.messages.iter().enumerate().map(|(at, message)| (Origin::Message(at), message.time)));
        origins.extend(trace.actions.iter().enumerate().map(|(at, action)| (Origin::Action(at), action.start)));
        let mut seen_assets = HashSet::new();
        for (at, request) in trace.requests.iter().enumerate() {
            origins.extend([(Origin::Request(at), request.start), (Origin::RequestBody(at), request.start)]);
            let is_binary = matches!(&*request.resource_type, "image" | "font" | "media");
            let repeats = matches!(&request.response_body, Body::Entry(entry) if request.is_static() && !seen_assets.insert(entry));
            if !is_binary && !repeats {
                origins.push((Origin::ResponseBody(at), request.end.unwrap_or(request.start)));
            }
        }
        let read = |(origin, time): (Origin, f64)| Some(Document { origin, time, folded: fold(origin.text(trace)?) });
        let mut documents: Vec<_> = origins.into_iter().filter_map(read).collect();
        sort_by_number(&mut documents, |document| document.time);
        Self(documents)
    }

    pub fn weight(&self) -> usize {
        self.0.iter().map(|document| document.folded.capacity() + size_of::<Document>()).sum()
    }

    /// One hit for each message, request and body, and one for each line of a page when it first appears.
    pub fn find(&self, text: &str, wanted: &dyn Fn(Origin) -> bool) -> Vec<Hit> {
        let needle = fold(text.to_owned());
        let finder = Finder::new(&needle);
        let mut seen_lines = HashSet::new();
        let mut hits = Vec::new();
        for Document { origin, time, folded } in self.0.iter().filter(|document| wanted(document.origin)) {
            let mut from = 0;
            while let Some(offset) = finder.find(&folded.as_bytes()[from..]).map(|gap| from + gap) {
                let is_page = matches!(origin, Origin::Snapshot(_));
                let line = if is_page { line_around(folded, offset) } else { 0..folded.len() };
                from = line.end.max(offset + needle.len());
                if !is_page || seen_lines.insert(&folded[line]) {
                    hits.push(Hit { origin: *origin, time: *time, offset });
                }
                if hits.len() == MOST_HITS {
                    return hits;
                }
            }
        }
        hits
    }
}

pub fn line_around(text: &str, offset: usize) -> std::ops::Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset);
    memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)..offset + memchr::memchr(b'\n', after).unwrap_or(after.len())
}

/// Lower case that keeps every offset.
pub fn fold(mut text: String) -> String {
    if text.is_ascii() {
        text.make_ascii_lowercase();
        return text;
    }
    let lower =
        |letter: char| letter.to_lowercase().next().filter(|it| it.len_utf8() == letter.len_utf8()).unwrap_or(letter);
    text.chars().map(lower).collect()
}
