//! The HAR entries of a `.network` file.

use std::rc::Rc;

use memchr::arch::all::is_equal;
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Names, entry_name};
use crate::{Body, Request, json, url};

/// What a browser opens to one origin over HTTP/1.
const CONNECTIONS: usize = 6;

#[derive(Deserialize)]
struct Line<'a> {
    #[serde(borrow)]
    snapshot: Entry<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry<'a> {
    pageref: Option<&'a str>,
    #[serde(rename = "_frameref")]
    frame: Option<&'a str>,
    #[serde(borrow)]
    started_date_time: Option<&'a RawValue>,
    #[serde(rename = "_monotonicTime")]
    monotonic_time: f64,
    time: Option<f64>,
    #[serde(borrow)]
    request: Half<'a>,
    #[serde(borrow)]
    response: Half<'a>,
    timings: Timings,
    #[serde(rename = "_resourceType")]
    resource_type: Option<String>,
    #[serde(rename = "_apiRequest", alias = "_apiRequestRef")]
    api_request: Option<IgnoredAny>,
    #[serde(rename = "_wasAborted")]
    aborted: bool,
    #[serde(rename = "_wasFulfilled")]
    fulfilled: bool,
}

/// A request or a response.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Half<'a> {
    method: String,
    url: String,
    status: Option<i32>,
    status_text: String,
    http_version: &'a str,
    #[serde(borrow)]
    headers: Option<&'a RawValue>,
    #[serde(alias = "postData", borrow)]
    content: Content<'a>,
    #[serde(rename = "redirectURL")]
    redirect: String,
    #[serde(rename = "_failureText")]
    failure: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Content<'a> {
    mime_type: String,
    size: Option<f64>,
    text: String,
    #[serde(rename = "_file")]
    file: Option<&'a str>,
    #[serde(rename = "_sha1")]
    sha1: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Timings {
    wait: Option<f64>,
    connect: Option<f64>,
}

impl Content<'_> {
    fn body(self) -> Body {
        match entry_name(self.file, self.sha1) {
            Some(entry) => Body::Entry(entry),
            None if self.text.is_empty() => Body::Absent,
            None => Body::Inline(self.text),
        }
    }
}

/// How a context's requests are put on its clock.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub format: u32,
    /// Unix time less monotonic time.
    pub offset: f64,
}

/// Reads HAR entries. Their headers are most of their bytes and mostly repeat, so those are kept as text, each list once.
pub(super) struct HarReader {
    pub header_lists: Names,
    latest_lists: [Rc<str>; 2],
    list_start: Finder<'static>,
    list_end: Finder<'static>,
}

impl Default for HarReader {
    fn default() -> Self {
        Self {
            header_lists: Names::default(),
            latest_lists: Default::default(),
            list_start: Finder::new(r#""headers":[{"#),
            list_end: Finder::new(r#""}],""#),
        }
    }
}

impl HarReader {
    pub fn read(&mut self, line: &str, clock: Clock, names: &mut Names) -> Option<Request> {
        let line = json::mend_surrogates(line);
        let split = self.split_headers(&line);
        let Line { snapshot: entry } = serde_json::from_str(split.as_ref().map_or(&line, |(rest, _)| rest)).ok()?;
        let parsed = [&entry.request, &entry.response].map(|half| half.headers.map_or("[]", RawValue::get));
        for (list, latest) in split.as_ref().map_or(parsed, |(_, lists)| *lists).into_iter().zip(&mut self.latest_lists)
        {
            if !is_equal(list.as_bytes(), latest.as_bytes()) {
                *latest = self.header_lists.share(list);
            }
        }
        Some(request(entry, self.latest_lists.clone(), clock, names))
    }

    /// Cuts both lists out of an entry as Playwright lays it out.
    fn split_headers<'a>(&self, line: &'a str) -> Option<(String, [&'a str; 2])> {
        let list = |from: usize| {
            let start = from + self.list_start.find(&line.as_bytes()[from..])? + r#""headers":"#.len();
            let end = start + self.list_end.find(&line.as_bytes()[start..])? + r#""}]"#.len();
            // In a value that only ends like a list, no key follows.
            line.as_bytes().get(end + 2)?.is_ascii_alphabetic().then_some(start..end)
        };
        let sent = list(0)?;
        let received = list(sent.end)?;
        let rest = [&line[..sent.start], &line[sent.end..received.start], &line[received.end..]].join("0");
        Some((rest, [&line[sent], &line[received]]))
    }
}

fn request(
    entry: Entry,
    [request_headers, response_headers]: [Rc<str>; 2],
    clock: Clock,
    names: &mut Names,
) -> Request {
    let Entry { request: sent, response: mut received, timings, .. } = entry;
    let wait = [timings.connect, timings.wait].into_iter().flatten().filter(|time| *time > 0.0).sum();
    let dated = || Some(unix_time(entry.started_date_time?.get().trim_matches('"'))? - clock.offset);
    // In older formats the monotonic stamp is the arrival of the response.
    let start = match clock.format {
        8.. => entry.monotonic_time,
        _ => dated().unwrap_or(entry.monotonic_time - wait),
    };
    let status = received.status.unwrap_or(-1);
    let has_ended = status > 0 || received.failure.is_some() || entry.aborted;
    let duration = entry.time.filter(|time| *time >= 0.0).or(has_ended.then_some(wait));
    let mut request = Request {
        request_headers,
        response_headers,
        method: sent.method,
        url: sent.url,
        status,
        status_text: received.status_text,
        mime_type: std::mem::take(&mut received.content.mime_type),
        resource_type: String::new(),
        start,
        queued: 0.0,
        wait,
        end: duration.map(|duration| start + duration),
        failure: received.failure.or_else(|| entry.aborted.then(|| "aborted".into())),
        routed: entry.aborted || entry.fulfilled,
        redirect: Some(received.redirect).filter(|url| !url.is_empty()),
        page: entry.pageref.map(|id| names.share(id)),
        frame: entry.frame.map(|id| names.share(id)),
        response_size: received.content.size.filter(|size| *size >= 0.0).map(|size| size as u64),
        request_body: sent.content.body(),
        response_body: received.content.body(),
        takes_connection: status > 0
            && !entry.fulfilled
            && received.http_version.to_ascii_uppercase().starts_with("HTTP/1"),
    };
    request.resource_type = match (entry.api_request, entry.resource_type) {
        (Some(_), _) => "api".into(),
        (_, Some(recorded)) => recorded,
        _ => request.guess_type().into(),
    };
    request
}

/// Adds the least time that each request must have waited for a connection. Takes one context's, in order of start.
pub(super) fn estimate_queues(requests: &mut [Request]) {
    let mut free_at: FxHashMap<String, [f64; CONNECTIONS]> = FxHashMap::default();
    for request in requests.iter_mut().filter(|request| request.takes_connection && request.resource_type != "api") {
        let connections = free_at.entry(url::origin(&request.url).to_owned()).or_insert([f64::MIN; CONNECTIONS]);
        let Some(first_free) = connections.iter_mut().min_by(|one, other| one.total_cmp(other)) else { continue };
        request.queued = (*first_free - request.start).max(0.0);
        request.end = request.end.map(|end| end + request.queued);
        *first_free = request.start + request.queued + request.wait;
    }
}

/// Milliseconds from a date such as `2024-01-02T09:33:25.020Z`.
fn unix_time(date: &str) -> Option<f64> {
    let mut fields = date.split(['-', 'T', ':', 'Z']);
    let mut field = || fields.next()?.parse::<f64>().ok();
    let (year, month, day) = (field()?, field()?, field()?);
    // Years start in March here, which puts the leap day last.
    let (year, month) = if month < 3.0 { (year - 1.0, month + 9.0) } else { (year, month - 3.0) };
    let leap_days = (year / 4.0).floor() - (year / 100.0).floor() + (year / 400.0).floor();
    let days = year * 365.0 + leap_days + ((153.0 * month + 2.0) / 5.0).floor() + day - 719_469.0;
    Some((((days * 24.0 + field()?) * 60.0 + field()?) * 60.0 + field()?) * 1000.0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates() {
        assert_eq!(super::unix_time("1970-01-01T00:00:00.000Z"), Some(0.0));
        assert_eq!(super::unix_time("2024-02-29T09:05:00.500Z"), Some(1_709_197_500_500.0));
        assert_eq!(super::unix_time("{}"), None);
    }
}
