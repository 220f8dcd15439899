//! `netlog`: a tab's requests, and one in full.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tabscope_sdk::prelude::*;

use super::requests::{Request, Requests};
use crate::look::{HIDDEN, clip_to, counted, paging, str_of};

#[derive(Args)]
pub struct Netlog {
    /// A request's number: show its headers and bodies.
    #[arg(positional)]
    request: Option<u64>,
    /// Only lines that contain this text, such as fetch, POST or part of a URL.
    search: Option<String>,
    /// Only failures and statuses from 400.
    failed: bool,
    /// Also those of earlier documents.
    all: bool,
    /// Newest requests to skip; for one request, bytes.
    #[arg(default = 0)]
    offset: usize,
    /// Show secrets unmasked.
    unsafe_full: bool,
}

/// List the current document's requests since tabscope first used the tab, or show one in full.
#[tool(read_only, follow_url)]
pub fn netlog(tab: &Tab, args: Netlog) -> Result<Reply> {
    let requests = Requests::of(tab, args.all || args.request.is_some())?;
    if let Some(number) = args.request {
        let missing = || {
            Error::not_found(format!("there is no request {number}")).next(Next::again().with("request", Value::Null))
        };
        let request = requests.list.iter().find(|request| request.sent.mark == number).ok_or_else(missing)?;
        return paging::text_page(
            tab,
            &line(request, 1000),
            &[(None, in_full(tab, request, args.unsafe_full))],
            args.offset,
        );
    }

    let search = args.search.map(|text| text.to_lowercase());
    let wanted = requests.list.iter().filter(|request| !args.failed || request.has_failed());
    let lines = wanted.map(|request| (line(request, 160), request.url())).filter_map(|(line, url)| {
        search.as_ref().is_none_or(|text| format!("{line} {url}").to_lowercase().contains(text)).then_some(line)
    });
    let lines: Vec<_> = lines.collect();
    let mut head = requests.tally();
    if lines.len() < requests.list.len() {
        head += &format!("; {} matching", lines.len());
    }
    if requests.overflowed {
        head += "; older ones were dropped";
    }
    if requests.list.is_empty() {
        head += ". Requests are recorded from the first use of a tab: reload to see those of its loading.";
    }
    Ok(paging::newest(head, &lines, args.offset))
}

/// Such as `17 POST 500 fetch https://shop.test/api/pay 212 ms 96 B`.
fn line(request: &Request, url_letters: usize) -> String {
    let sent = &request.sent.params;
    let outcome = match (request.error(), request.status()) {
        (Some(error), _) => match request.end["corsErrorStatus"]["corsError"].as_str() {
            Some(rule) => format!("{error} (CORS: {rule})"),
            None => error.to_owned(),
        },
        (None, Some(status)) => status.to_string(),
        (None, None) => "pending".to_owned(),
    };
    let (method, kind) = (str_of(&sent["request"]["method"]), str_of(&sent["type"]).to_lowercase());
    let mut line = format!("{} {method} {outcome} {kind} {}", request.sent.mark, clip_to(request.url(), url_letters));
    if let Some((end, start)) = request.end["timestamp"].as_f64().zip(sent["timestamp"].as_f64()) {
        line += &format!(" {} ms", ((end - start) * 1000.0) as u64);
    }
    if let Some(bytes) = request.end["encodedDataLength"].as_f64().filter(|&bytes| bytes > 0.0) {
        line += &format!(" {} B", bytes as u64);
    }
    let marks = [(request.response["fromDiskCache"] == true, " [cached]"), (request.is_mocked, " [mocked]")];
    line.extend(marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)));
    line
}

fn in_full(tab: &Tab, request: &Request, unmasked: bool) -> String {
    let sent = &request.sent.params["request"];
    let mut text = format!("Request headers:\n{}", headers(&sent["headers"], unmasked));
    if sent["hasPostData"] == true {
        let body = sent["postData"]
            .as_str()
            .map_or_else(|| body(tab, request, "Network.getRequestPostData", "postData"), str::to_owned);
        text += &format!("Request body:\n{body}\n");
    }
    if request.response.is_object() {
        text += &format!("Response headers:\n{}", headers(&request.response["headers"], unmasked));
        // A redirect shares its id, and so its body, with the request that follows it.
        if request.end.is_null() || request.end["requestId"].is_string() {
            text += &format!("Response body:\n{}", body(tab, request, "Network.getResponseBody", "body"));
        }
    }
    text
}

fn headers(headers: &Value, unmasked: bool) -> String {
    let lines = headers.as_object().into_iter().flatten().map(|(name, value)| {
        let is_secret =
            ["auth", "cookie", "token", "secret", "api-key"].iter().any(|word| name.to_lowercase().contains(word));
        format!("  {name}: {}\n", if is_secret && !unmasked { HIDDEN } else { str_of(value) }.replace('\n', ", "))
    });
    lines.collect()
}

fn body(tab: &Tab, request: &Request, method: &str, field: &str) -> String {
    let frame = tab.frame(&request.frame).unwrap_or_else(|| tab.main_frame());
    let found: Value = match frame.send(method, json!({ "requestId": request.sent.params["requestId"] })) {
        Ok(found) => found,
        Err(_) if request.end.is_null() => return "(the page has not read it to its end)".to_owned(),
        Err(error) => return format!("(the browser does not have it: {error})"),
    };
    if found["base64Encoded"] != true {
        return str_of(&found[field]).to_owned();
    }
    let bytes = STANDARD.decode(str_of(&found[field])).unwrap_or_default();
    String::from_utf8(bytes)
        .unwrap_or_else(|binary| format!("({} of binary data)", counted(binary.as_bytes().len(), "byte")))
}
