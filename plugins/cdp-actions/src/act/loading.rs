//! A navigation, from the request for it to its loaded page.

use tabscope_sdk::browser::Event;
use tabscope_sdk::prelude::*;

use super::aftermath::Aftermath;
use super::described::address;
use super::on;

const COMMIT_LIMIT_MS: u64 = 10_000;
const CONTENT_LIMIT_MS: u64 = 10_000;
/// Once the content is there, a slow picture or frame is not worth more waiting.
const LOAD_LIMIT_MS: u64 = 2000;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    Idle,
    Requested,
    Started,
    Committed,
    HasContent,
    Ended,
}

#[derive(Default)]
pub struct Loading {
    main_frame: String,
    /// The frame that is followed.
    frame: String,
    stage: Stage,
    request: Value,
    wanted: String,
    /// Where the frame has arrived, if it has.
    pub url: Option<String>,
    status: u64,
    pub error: Option<String>,
    shows_error_page: bool,
}

impl Loading {
    pub fn new(main_frame: &str) -> Self {
        Self { main_frame: main_frame.to_owned(), frame: main_frame.to_owned(), ..Self::default() }
    }

    /// Follows a child frame, unless the whole page is on its way.
    pub fn follow(&mut self, frame: &str) {
        if !self.has_begun() {
            frame.clone_into(&mut self.frame);
        }
    }

    pub fn has_begun(&self) -> bool {
        self.stage > Stage::Idle
    }

    pub fn take(&mut self, Event { method, params, .. }: &Event) {
        let frame = params.get("frameId").unwrap_or(&params["frame"]["id"]);
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let is_start = method == "Page.frameStartedNavigating"
            || method == "Page.frameRequestedNavigation" && params["disposition"] == "currentTab";
        if is_start && (*frame == self.main_frame || *frame == self.frame) {
            let stage = if method.ends_with("Navigating") { Stage::Started } else { Stage::Requested };
            // A page that sends its visitor on has still been arrived at, should that come to nothing.
            let (main_frame, url) = (self.main_frame.clone(), self.url.take());
            *self =
                Self { main_frame, frame: text(frame), stage, wanted: text(&params["url"]), url, ..Self::default() };
        }
        let is_followed = *frame == self.frame && self.has_begun();
        match method.as_str() {
            "Network.requestWillBeSent" if is_followed && params["type"] == "Document" => {
                self.request = params["requestId"].clone()
            }
            "Network.responseReceived" if params["requestId"] == self.request => {
                self.status = params["response"]["status"].as_u64().unwrap_or_default()
            }
            "Network.loadingFailed" if params["requestId"] == self.request => {
                self.error = Some(text(&params["errorText"]))
            }
            "Page.frameNavigated" if *frame == self.frame => {
                self.shows_error_page = params["frame"]["unreachableUrl"].is_string();
                self.url = Some(text(&params["frame"]["url"]) + &text(&params["frame"]["urlFragment"]));
                self.stage = if params["type"] == "BackForwardCacheRestore" { Stage::Ended } else { Stage::Committed };
            }
            "Page.navigatedWithinDocument" if is_followed => {
                self.url = Some(text(&params["url"]));
                if self.stage < Stage::Committed && self.request.is_null() {
                    self.stage = Stage::Ended;
                }
            }
            "Page.domContentEventFired" if self.stage == Stage::Committed && self.frame == self.main_frame => {
                self.stage = Stage::HasContent
            }
            "Page.loadEventFired" if self.stage >= Stage::Committed && self.frame == self.main_frame => {
                self.stage = Stage::Ended
            }
            "Page.frameStoppedLoading" | "Page.frameDetached" if is_followed && self.stage > Stage::Requested => {
                self.stage = Stage::Ended
            }
            _ => {}
        }
    }
}

impl Aftermath<'_> {
    /// Waits for a navigation that has begun. Gives words on how it ended, if it led anywhere.
    pub fn await_page(&mut self, done: &str) -> Result<Option<String>> {
        let reached = |stage: Stage| move |seen: &Self| seen.loading.stage >= stage || seen.is_diverted();
        if !self.loading.has_begun() || !self.until(1000, reached(Stage::Started))? {
            return Ok(None);
        }
        let stages =
            [(COMMIT_LIMIT_MS, Stage::Committed), (CONTENT_LIMIT_MS, Stage::HasContent), (LOAD_LIMIT_MS, Stage::Ended)];
        for (limit, stage) in stages {
            if !self.until(limit, reached(stage))? {
                break;
            }
        }
        // A download, and a page from the back-forward cache, are announced after loading has stopped.
        if self.loading.stage == Stage::Ended {
            self.until(1000, |seen| seen.loading.url.is_some() || seen.is_diverted())?;
        }
        self.check_unhindered(done)?;
        self.tab.refresh()?;

        let Loading { frame, main_frame, stage, wanted, url, status, error, shows_error_page, .. } = &self.loading;
        if *shows_error_page {
            let why = if *status >= 400 {
                format!("HTTP {status}")
            } else {
                error.clone().unwrap_or("the browser shows an error page".into())
            };
            let message = format!("{done}, but {} did not load: {why}", address(wanted));
            return Err(
                Error::new("navigation-failed", message).next(on(self.tab, "reload").note("once the server answers"))
            );
        }
        let subject = if frame == main_frame { "" } else { "a frame " };
        let mut words = match url {
            _ if self.download.is_some() => return Ok(None),
            Some(_) if subject.is_empty() => "loaded".to_owned(),
            Some(url) => format!("a frame loaded {}", address(url)),
            None if *stage == Stage::Ended && *status == 0 => return Ok(None),
            None if *stage == Stage::Ended => format!("requested {}, which gave no page", address(wanted)),
            None => return Ok(Some(format!("{subject}is still waiting for {}", address(wanted)))),
        };
        if *status >= 400 {
            words += &format!(" with HTTP {status}");
        }
        if *stage != Stage::Ended {
            words += " in part, and is still loading";
        }
        Ok(Some(words))
    }
}
