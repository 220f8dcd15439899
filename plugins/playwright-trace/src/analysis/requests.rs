//! Which requests matter, and which were under way when.

use tabscope_sdk::Value;
use trace_model::{Body, Request, Trace, url};

const TRACKER_HOSTS: &[&str] = &[
    "amplitude",
    "clarity",
    "datadoghq",
    "doubleclick",
    "google-analytics",
    "googletagmanager",
    "hotjar",
    "mixpanel",
    "newrelic",
    "nr-data",
    "plausible",
    "posthog",
    "segment",
    "sentry",
];
/// Whole segments of a path.
const BACKGROUND_PATHS: &[&str] = &[
    "__webpack_hmr",
    "_vercel",
    "beacon",
    "collect",
    "favicon.ico",
    "heartbeat",
    "ping",
    "pixel",
    "rum",
    "telemetry",
    "webpack-hmr",
];

/// Whether a request is tracking or upkeep, whose answer no page shows.
pub fn is_background(request: &Request) -> bool {
    let segments = || url::path(&request.url).split('/');
    // A dashboard reads from such paths; a tracker only writes to them.
    let reports = request.method != "GET" || request.status == 204;
    matches!(
        request.resource_type.as_str(),
        "ping" | "beacon" | "eventsource" | "websocket" | "cspreport" | "preflight"
    ) || url::host(&request.url).split('.').any(|label| TRACKER_HOSTS.contains(&label))
        || (request.resource_type != "api" && segments().any(|segment| BACKGROUND_PATHS.contains(&segment)))
        || (request.resource_type != "api"
            && reports
            && segments().any(|it| matches!(it, "analytics" | "metrics" | "track")))
}

/// Whether a page may be waiting for this request's data.
pub fn carries_data(request: &Request) -> bool {
    request.is_data() && !is_background(request)
}

/// The origin of the application under test.
pub fn home_origin(trace: &Trace) -> &str {
    let first = trace.requests.iter().find(|request| request.is_document()).or(trace.requests.first());
    first.map_or("", |request| url::origin(&request.url))
}

/// Whether a request leaves the application's site, judged by the last two labels of the host.
pub fn is_third_party(trace: &Trace, request: &Request) -> bool {
    let site = |address| url::host(address).rsplit('.').take(2);
    let is_local = matches!(url::host(&request.url), "localhost" | "127.0.0.1" | "[::1]");
    !is_local && !site(home_origin(trace)).eq(site(&request.url))
}

/// A body's text. JSON whose letters are escaped is written out, so that it can be read and searched.
pub fn readable_body(trace: &Trace, body: &Body) -> Option<String> {
    let text = trace.body_text(body)?;
    let has_escapes = memchr::memmem::find(text.as_bytes(), b"\\u").is_some();
    let json = has_escapes.then(|| serde_json::from_str::<Value>(&text).ok()).flatten();
    Some(json.map_or(text, |json| json.to_string()))
}

/// The times at which some of a trace's requests were under way.
pub struct Flights {
    /// Index, start and end, in order of start.
    flights: Vec<(usize, f64, f64)>,
    /// For each flight, the latest end up to it.
    reach: Vec<f64>,
}

impl Flights {
    pub fn of(trace: &Trace, wanted: fn(&Request) -> bool) -> Self {
        let requests = &trace.requests;
        let flights: Vec<_> = (requests.iter().enumerate().filter(|(_, request)| wanted(request)))
            .map(|(index, request)| {
                // One that never ended was abandoned when its frame loaded another document.
                let replaces = |later: &&Request| later.is_document() && later.frame == request.frame;
                let abandoned = || requests[index + 1..].iter().find(replaces).map_or(f64::INFINITY, |it| it.start);
                (index, request.start, request.end.unwrap_or_else(abandoned))
            })
            .collect();
        let latest = |latest: &mut f64, (.., end): &(usize, f64, f64)| {
            *latest = latest.max(*end);
            Some(*latest)
        };
        Self { reach: flights.iter().scan(f64::MIN, latest).collect(), flights }
    }

    /// Those that began before `to` and ended after `from`, as index, start and end.
    pub fn during(&self, from: f64, to: f64) -> impl Iterator<Item = (usize, f64, f64)> {
        let candidates = self.flights[self.reach.partition_point(|end| *end <= from)..].iter().copied();
        candidates.take_while(move |(_, start, _)| *start < to).filter(move |(.., end)| *end > from)
    }

    pub fn at(&self, time: f64) -> impl Iterator<Item = usize> {
        self.during(time, time).map(|(index, ..)| index)
    }
}
