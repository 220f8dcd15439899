//! While a call with limited origins acts on a tab, no document of another origin loads there: not by a
//! link, a redirect, a frame or a new tab.

use std::cell::RefCell;
use std::collections::HashMap;

use serde_json::{Value, json};

use super::browser::Browser;
use super::cdp::{BROWSER, Cdp};
use crate::browser::reach::{Reach, origin_of};
use crate::failure::Result;

/// The limits on each tab that is being acted on.
#[derive(Default)]
pub struct Guard(RefCell<HashMap<String, Reach>>);

impl Guard {
    /// Only the browser's own session sees a new tab's first request. Other tabs' requests go straight on.
    pub async fn watch(&self, cdp: &Cdp, tab: &str, reach: &Reach) -> Result<()> {
        if reach.is_limited() && self.0.borrow_mut().insert(tab.to_owned(), reach.clone()).is_none() {
            cdp.ask::<Value>(BROWSER, "Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] })).await?;
        }
        Ok(())
    }

    pub fn unwatch(&self, cdp: &Cdp, tab: &str) {
        let mut watched = self.0.borrow_mut();
        if watched.remove(tab).is_some() && watched.is_empty() {
            cdp.post(BROWSER, "Fetch.disable", json!({}));
        }
    }

    pub fn judge(&self, browser: &Browser, paused: &Value) {
        let (frame, url) =
            (paused["frameId"].as_str().unwrap_or_default(), paused["request"]["url"].as_str().unwrap_or_default());
        let targets = browser.targets.borrow();
        let is_blank = matches!(&*targets.url(frame), "" | "about:blank");
        let opener = targets.opener(frame).filter(|_| is_blank).and_then(|opener| browser.attached(&opener));
        drop(targets);
        let own = browser.tab_with_frame(frame);
        let is_new_tab = own.is_none();
        let verdict = own.or(opener).and_then(|tab| Some((self.0.borrow().get(&tab.id)?.refusal(url)?, tab)));

        let Some((why, tab)) = verdict else {
            browser.cdp.post(BROWSER, "Fetch.continueRequest", json!({ "requestId": paused["requestId"] }));
            return;
        };
        // An aborted navigation leaves the page as it was, where any other error would replace it.
        browser.cdp.post(
            BROWSER,
            "Fetch.failRequest",
            json!({ "requestId": paused["requestId"], "errorReason": "Aborted" }),
        );
        if is_new_tab {
            browser.cdp.post(BROWSER, "Target.closeTarget", json!({ "targetId": frame }));
        }
        let is_subframe = !is_new_tab && tab.state.borrow().frames.main().id != frame;
        tab.announce(
            "Tabscope.requestBlocked",
            json!({ "origin": origin_of(url), "reason": why, "subframe": is_subframe }),
        );
    }
}
