//! Requests.

use std::borrow::Cow;
use std::rc::Rc;

use serde::Deserialize;

use crate::url;

#[derive(Clone, Debug, Deserialize)]
pub struct Header<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow, default)]
    pub value: Cow<'a, str>,
}

#[derive(Clone, Debug, Default)]
pub enum Body {
    #[default]
    Absent,
    /// The name of an entry of the trace.
    Entry(String),
    Inline(String),
}

#[derive(Debug, Default)]
pub struct Request {
    pub method: String,
    pub url: String,
    /// -1 if no response came.
    pub status: i32,
    pub status_text: String,
    pub mime_type: String,
    /// `document`, `fetch`, `script`, `stylesheet`, `image` and so on; `api` if the test itself sent it.
    pub resource_type: String,
    pub start: f64,
    /// An estimate of the wait for a free connection, which Playwright does not record.
    pub queued: f64,
    /// From leaving the queue to the response's first byte.
    pub wait: f64,
    /// When it finished or failed. None if it never did.
    pub end: Option<f64>,
    /// The browser's word for what went wrong, such as `net::ERR_EMPTY_RESPONSE`.
    pub failure: Option<String>,
    /// Whether a route of the test aborted or answered it.
    pub routed: bool,
    pub redirect: Option<String>,
    pub page: Option<Rc<str>>,
    pub frame: Option<Rc<str>>,
    pub request_body: Body,
    pub response_body: Body,
    /// The response body's length, where it is known.
    pub response_size: Option<u64>,
    /// JSON lists, shared between requests that have the same.
    pub(crate) request_headers: Rc<str>,
    pub(crate) response_headers: Rc<str>,
    /// Whether it took one of the browser's six connections to its origin.
    pub(crate) takes_connection: bool,
}

impl Request {
    /// Whether the server refused it or the connection failed.
    pub fn failed(&self) -> bool {
        // An empty response can be marked as aborted though it succeeded.
        self.status >= 400 || (self.failure.is_some() && (self.status <= 0 || !self.cancelled()))
    }

    /// Whether the page gave it up, as it does on leaving.
    pub fn cancelled(&self) -> bool {
        let words = ["net::ERR_ABORTED", "NS_BINDING_ABORTED", "cancelled", "Load request cancelled"];
        self.failure.as_deref().is_some_and(|failure| words.contains(&failure))
    }

    /// Whether it asks for data, from the page or from the test.
    pub fn is_data(&self) -> bool {
        matches!(self.resource_type.as_str(), "fetch" | "xhr" | "api")
    }

    pub fn is_document(&self) -> bool {
        self.resource_type == "document"
    }

    /// Whether it is for a script, stylesheet, picture, font or the like.
    pub fn is_static(&self) -> bool {
        let types = ["script", "stylesheet", "image", "font", "media", "manifest", "texttrack"];
        types.contains(&self.resource_type.as_str())
    }

    pub fn duration(&self) -> Option<f64> {
        self.end.map(|end| end - self.start)
    }

    pub fn request_headers(&self) -> Vec<Header<'_>> {
        serde_json::from_str(&self.request_headers).unwrap_or_default()
    }

    pub fn response_headers(&self) -> Vec<Header<'_>> {
        serde_json::from_str(&self.response_headers).unwrap_or_default()
    }

    /// Works the type out for formats that do not record it. A missing picture is often served as HTML.
    pub(crate) fn guess_type(&self) -> &'static str {
        let headers = self.request_headers();
        let header = |name| headers.iter().find(|header| header.name.eq_ignore_ascii_case(name)).map(|it| &*it.value);
        let extension = url::file_name(url::path(&self.url)).rsplit_once('.').map(|(_, extension)| extension);
        let accept = header("accept").unwrap_or_default();
        match header("sec-fetch-dest").or(extension).unwrap_or_default() {
            _ if accept == "text/event-stream" => "eventsource",
            "empty" => "fetch",
            "document" | "iframe" | "frame" => "document",
            "script" | "worker" | "serviceworker" | "js" | "mjs" => "script",
            "style" | "css" => "stylesheet",
            "image" | "png" | "jpg" | "jpeg" | "gif" | "svg" | "webp" | "avif" | "ico" => "image",
            "font" | "woff" | "woff2" | "ttf" | "otf" => "font",
            "audio" | "video" | "mp3" | "mp4" | "webm" => "media",
            "manifest" | "webmanifest" => "manifest",
            _ if header("upgrade-insecure-requests").is_some() || accept.starts_with("text/html") => "document",
            _ if accept.starts_with("image/") || self.mime_type.starts_with("image/") => "image",
            _ if accept.starts_with("text/css") => "stylesheet",
            _ if self.mime_type.contains("javascript") => "script",
            _ => "fetch",
        }
    }
}
