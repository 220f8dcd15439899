//! A whole trace.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::page::Snapshots;
use crate::{Action, Archive, Body, Header, Request, Result, Verdict, limits};

pub struct Trace {
    pub(crate) archive: Rc<Archive>,
    pub(crate) root: String,
    /// One for each event file, the runner's among them.
    pub contexts: Vec<Context>,
    /// The Unix time of the trace's time 0, in milliseconds.
    pub wall_time: f64,
    /// The time of the last event.
    pub duration: f64,
    /// In order of their start, as are the other lists.
    pub actions: Vec<Action>,
    pub requests: Vec<Request>,
    pub messages: Vec<Message>,
    pub pictures: Vec<Picture>,
    pub snapshots: Snapshots,
    pub attachments: Vec<Attachment>,
    pub verdict: Verdict,
    /// What a reader should know about damage, or about a format that is too new.
    pub warnings: Vec<String>,
    /// Each different list of headers, once.
    pub(crate) header_lists: Vec<Rc<str>>,
}

/// The header of one event file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Context {
    #[serde(skip)]
    pub file: String,
    #[serde(skip)]
    pub is_runner: bool,
    /// None for the runner's file before format 7.
    pub version: Option<u32>,
    pub browser_name: String,
    pub platform: Option<String>,
    pub playwright_version: Option<String>,
    pub sdk_language: Option<String>,
    pub test_id_attribute_name: Option<String>,
    pub title: Option<String>,
    /// The browser context's options: `viewport`, `baseURL`, `locale` and so on.
    pub options: Value,
    pub(crate) annotations: Vec<Value>,
    pub(crate) origin: String,
    pub(crate) wall_time: Option<f64>,
    pub(crate) monotonic_time: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Viewport {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Level {
    /// An uncaught exception or rejection.
    Exception,
    Error,
    Warning,
    Log,
    /// What the test itself printed.
    Output,
}

/// A console message, an exception, or a piece of the test's output.
#[derive(Debug)]
pub struct Message {
    pub level: Level,
    pub time: f64,
    pub text: String,
    /// An exception's frames, one a line.
    pub stack: Option<String>,
    pub url: Option<String>,
    /// Counted from 1.
    pub line: Option<u64>,
    pub page: Option<Rc<str>>,
}

impl Message {
    /// Whether it is the browser's note on a failed request, which says nothing that the request does not.
    pub fn is_about_request(&self) -> bool {
        self.text.starts_with("Failed to load resource")
    }
}

/// A screencast frame, or a screenshot that was taken for a call.
#[derive(Debug)]
pub struct Picture {
    pub time: f64,
    pub page: Option<Rc<str>>,
    pub entry: String,
}

impl Picture {
    pub fn media_type(&self) -> &'static str {
        match self.entry.rsplit('.').next() {
            Some("png") => "image/png",
            Some("webp") => "image/webp",
            _ => "image/jpeg",
        }
    }
}

#[derive(Debug)]
pub struct Attachment {
    pub name: String,
    pub content_type: String,
    pub entry: Option<String>,
}

impl Trace {
    /// The context with a browser. Another, which has none, may come before it.
    pub fn browser_context(&self) -> Option<&Context> {
        self.contexts.iter().find(|context| !context.browser_name.is_empty())
    }

    /// The first header's value that is there, preferring the browser's.
    pub fn header<'a>(&'a self, field: impl Fn(&'a Context) -> &'a Option<String>) -> Option<&'a str> {
        self.browser_context().into_iter().chain(&self.contexts).find_map(|context| field(context).as_deref())
    }

    /// Such as `cart.spec.ts:3 › applies a coupon`.
    pub fn title(&self) -> Option<&str> {
        self.header(|context| &context.title)
    }

    pub fn viewport(&self) -> Option<Viewport> {
        Viewport::deserialize(&self.browser_context()?.options["viewport"]).ok()
    }

    pub fn format(&self) -> Option<u32> {
        self.contexts.iter().filter_map(|context| context.version).max()
    }

    /// When an action ended. One that never did was still running at the failure.
    pub fn end_of(&self, action: &Action) -> f64 {
        action.end.unwrap_or_else(|| self.last_moment().max(action.start))
    }

    /// The time of the first failure, or the end of the trace.
    pub fn last_moment(&self) -> f64 {
        self.verdict.failures.first().map_or(self.duration, |failure| failure.time)
    }

    /// An action's parent, then that one's, and so on.
    pub fn ancestors(&self, index: usize) -> impl Iterator<Item = &Action> {
        let parent = |action: &Action| action.parent.map(|parent| &self.actions[parent]);
        std::iter::successors(parent(&self.actions[index]), move |action| parent(action))
    }

    /// The action that had most lately begun at that time.
    pub fn action_at(&self, time: f64) -> Option<usize> {
        self.actions.partition_point(|action| action.start <= time).checked_sub(1)
    }

    /// The page that an action was on, or else the one that was last acted on before it.
    pub fn page_of(&self, index: usize) -> Option<&Rc<str>> {
        self.actions[..=index].iter().rev().find_map(|action| action.page.as_ref())
    }

    /// What a page showed at a time. Frames come only on a repaint, so that is the last one before, however old.
    pub fn picture_at(&self, page: Option<&Rc<str>>, time: f64) -> Option<usize> {
        let of_page = |picture: &Picture| page.is_none() || picture.page.as_ref() == page;
        let earlier = self.pictures.iter().rposition(|picture| picture.time <= time && of_page(picture));
        earlier.or_else(|| self.pictures.iter().position(of_page))
    }

    /// The page of the first failure, or the one that was last acted on.
    pub fn final_page(&self) -> Option<&Rc<str>> {
        let failing = self.verdict.failures.first().and_then(|failure| failure.action);
        self.page_of(failing.or(self.action_at(self.last_moment()))?)
    }

    /// What that page showed at the first failure, or at the end.
    pub fn final_picture(&self) -> Option<usize> {
        self.picture_at(self.final_page(), self.last_moment())
    }

    /// The headers of all requests and responses, leaving out lists that repeat.
    pub fn distinct_headers(&self) -> impl Iterator<Item = Header<'_>> {
        self.header_lists.iter().flat_map(|list| serde_json::from_str::<Vec<Header>>(list).unwrap_or_default())
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// The folder of the archive in which the trace lies: empty, or ending in a slash.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// An entry, by its name within the trace. None if the trace lacks it.
    pub fn entry(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let name = format!("{}{name}", self.root);
        self.archive.has_whole(&name).then(|| self.archive.read(&name, limits::ITEM_BYTES)).transpose()
    }

    /// A body, if it was recorded, can be read, and is text.
    pub fn body_text(&self, body: &Body) -> Option<String> {
        match body {
            Body::Absent => None,
            Body::Inline(text) => Some(text.clone()),
            Body::Entry(name) => self.entry_text(name),
        }
    }

    /// An entry, if it can be read and is text.
    pub fn entry_text(&self, name: &str) -> Option<String> {
        let bytes = self.entry(name).ok()??;
        if bytes[..bytes.len().min(1024)].contains(&0) {
            return None;
        }
        Some(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }

    /// The recorded text of a source file, which is stored under the SHA-1 of its path.
    pub fn source(&self, path: &str) -> Option<String> {
        let hash = sha1_smol::Sha1::from(path).digest().to_string();
        let prefix = format!("{}src/{hash}", self.root);
        match self.archive.names(&prefix).next() {
            Some(name) => self.entry_text(&name[self.root.len()..]),
            None => self.entry_text(&format!("resources/src@{hash}.txt")),
        }
    }

    /// Roughly the bytes of memory that it holds. It grows as snapshots are read.
    pub fn weight(&self) -> usize {
        let texts = self.messages.iter().map(|message| message.text.len());
        let logs = self.actions.iter().flat_map(|action| &action.log).map(|line| line.text.len() + 48);
        let headers = self.header_lists.iter().map(|list| list.len());
        let records = self.actions.len() * 2 + self.requests.len() + self.pictures.len() + self.messages.len();
        self.snapshots.weight() + texts.chain(logs).chain(headers).sum::<usize>() + records * 1024
    }
}
