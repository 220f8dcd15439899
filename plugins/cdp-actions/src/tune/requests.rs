//! A tab's requests, put together from its network events.

use std::collections::HashMap;

use tabscope_sdk::browser::Event;
use tabscope_sdk::prelude::*;

use crate::look::{counted, str_of};

const EVENTS: [&str; 4] =
    ["Network.requestWillBeSent", "Network.responseReceived", "Network.loading", "Tabscope.mockHit"];

pub struct Request {
    /// Its `Network.requestWillBeSent`, whose mark is the request's number.
    pub sent: Event,
    /// The process root in which it ended, which is the one that has its body.
    pub frame: String,
    /// Its `Network.Response`, or null.
    pub response: Value,
    /// Its `Network.loadingFinished` or `Network.loadingFailed`, or the start of the request that it was redirected to.
    pub end: Value,
    pub is_mocked: bool,
}

impl Request {
    pub fn url(&self) -> &str {
        str_of(&self.sent.params["request"]["url"])
    }

    pub fn status(&self) -> Option<u64> {
        self.response["status"].as_u64()
    }

    /// Why it broke off. The browser also cancels a request whose page leaves its answer unread, which is no failure.
    pub fn error(&self) -> Option<&str> {
        self.end["errorText"].as_str().filter(|_| self.end["canceled"] != true || self.status().is_none())
    }

    pub fn has_failed(&self) -> bool {
        self.error().is_some() || self.status().is_some_and(|status| status >= 400)
    }
}

pub struct Requests {
    pub list: Vec<Request>,
    /// Earlier ones have been dropped.
    pub overflowed: bool,
}

impl Requests {
    /// Those of the current document, or with `all`, every one that is remembered.
    pub fn of(tab: &Tab, all: bool) -> Result<Self> {
        let found = tab.events(0, &EVENTS, 0)?;
        let mut list: Vec<Request> = Vec::new();
        let mut latest: HashMap<String, usize> = HashMap::new();
        let mut hits = Vec::new();
        for mut event in found.events {
            let id = str_of(&event.params["requestId"]).to_owned();
            match (event.method.as_str(), latest.get(&id).map(|&at| &mut list[at])) {
                ("Network.requestWillBeSent", redirected) => {
                    if let Some(redirected) = redirected {
                        redirected.response = event.params["redirectResponse"].take();
                        redirected.end = json!({ "timestamp": event.params["timestamp"] });
                    }
                    latest.insert(id, list.len());
                    let frame = event.frame.clone();
                    list.push(Request {
                        sent: event,
                        frame,
                        response: Value::Null,
                        end: Value::Null,
                        is_mocked: false,
                    });
                }
                ("Network.responseReceived", Some(request)) => request.response = event.params["response"].take(),
                ("Network.loadingFinished" | "Network.loadingFailed", Some(request)) => {
                    (request.frame, request.end) = (event.frame, event.params);
                }
                ("Tabscope.mockHit", _) => hits.push(event),
                _ => {}
            }
        }
        // A rule may answer a request before the page has told of it.
        for hit in hits {
            let after = list.partition_point(|request| request.sent.mark < hit.mark);
            let mut outwards = (0..list.len()).flat_map(|step| [after.wrapping_sub(step + 1), after + step]);
            let is_it = |request: &Request| !request.is_mocked && hit.params["url"] == request.url();
            if let Some(at) = outwards.find(|&at| list.get(at).is_some_and(is_it)) {
                list[at].is_mocked = true;
            }
        }

        // A document's own request, with its redirects, comes before the document begins.
        let (main, began) = (tab.main_frame().info().id.clone(), tab.info().document_mark);
        let is_page =
            |request: &&Request| request.sent.params["type"] == "Document" && request.sent.params["frameId"] == main;
        let own = list.iter().rev().filter(is_page).find(|request| request.sent.mark <= began);
        let own = own.map(|request| request.sent.params["requestId"].clone());
        list.retain(|request| {
            (all || request.sent.mark > began || own.as_ref() == Some(&request.sent.params["requestId"]))
                && !request.url().starts_with("data:")
                && !request.url().ends_with("/favicon.ico")
        });
        Ok(Self { list, overflowed: found.overflowed })
    }

    /// Such as `12 requests, 1 failed, 0 pending`.
    pub fn tally(&self) -> String {
        let failed = self.list.iter().filter(|request| request.has_failed()).count();
        let pending = self.list.iter().filter(|request| request.end.is_null() && request.response.is_null()).count();
        format!("{}, {failed} failed, {pending} pending", counted(self.list.len(), "request"))
    }
}
