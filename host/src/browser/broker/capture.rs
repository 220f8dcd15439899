//! Screenshots, also of tabs that are in the background.

use std::pin::pin;

use serde_json::{Value, json};
use tokio::time::timeout_at;

use super::cdp::{BROWSER, Json};
use super::send::after;
use super::tab::{Tab, parse};
use crate::browser::wire::Scope;
use crate::failure::{Failure, Result};
use crate::shapes::reply::Next;

const USUAL_MS: u64 = 120;
const HIDDEN_LIMIT_MS: u64 = 3000;
const LIMIT_MS: u64 = 30_000;

impl Tab {
    pub async fn capture(&self, scope: &Scope, foreground: bool, params: Value) -> Result<Json> {
        self.state.borrow().check_awake()?;
        let session = self.state.borrow().enter(None, scope)?.session.clone();
        self.state.borrow().frames.check_all_granted(&scope.reach)?;
        if foreground {
            self.cdp.ask::<Value>(BROWSER, "Target.activateTarget", json!({ "targetId": self.id })).await?;
        }

        let (hidden_limit, limit) = (after(HIDDEN_LIMIT_MS), after(LIMIT_MS));
        let mut picture = pin!(self.cdp.start(&session, "Page.captureScreenshot", params).reply());
        let mut taken = timeout_at(after(USUAL_MS), &mut picture).await;
        if taken.is_err() {
            let _frames = Screencast::start(self, &session);
            let visibility = self.cdp.start(&session, "Runtime.evaluate", json!({ "expression": "document.hidden" }));
            taken = timeout_at(hidden_limit, &mut picture).await;
            if taken.is_err() {
                let is_hidden = timeout_at(hidden_limit, visibility.reply()).await;
                if !foreground
                    && is_hidden.is_ok_and(|reply| reply.is_ok_and(|reply| parse(&reply)["result"]["value"] == true))
                {
                    let message =
                        "the tab is hidden and paints nothing; taking its picture means bringing it to the front";
                    return Err(Failure::new("hidden-tab", message).next(Next::again().with("foreground", true)));
                }
                taken = timeout_at(limit, &mut picture).await;
            }
        }
        let picture = taken.map_err(|_| self.no_answer())??;
        self.state.borrow().enter(None, scope)?;
        self.state.borrow().frames.check_all_granted(&scope.reach)?;
        Ok(picture)
    }
}

/// A hidden tab paints no frame, and a screenshot waits for one. A tiny screencast makes it paint.
struct Screencast<'t>(&'t Tab, &'t str);

impl<'t> Screencast<'t> {
    fn start(tab: &'t Tab, session: &'t str) -> Self {
        tab.cdp.post(session, "Page.startScreencast", json!({ "format": "jpeg", "maxWidth": 16, "maxHeight": 16 }));
        Self(tab, session)
    }
}

impl Drop for Screencast<'_> {
    fn drop(&mut self) {
        self.0.cdp.post(self.1, "Page.stopScreencast", json!({}));
    }
}
