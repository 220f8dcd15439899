//! Opening, navigating and closing tabs, within the caller's origins.

use serde_json::{Value, json};
use tokio::time::timeout_at;

use super::browser::Browser;
use super::cdp::{BROWSER, Json};
use super::send::after;
use super::tab::{State, Tab};
use crate::browser::wire::Scope;
use crate::failure::{Failure, Result};

const RESPONSE_LIMIT_MS: u64 = 30_000;

pub fn check_destination(url: &str, scope: &Scope) -> Result<()> {
    let parsed = url::Url::parse(url).map_err(|why| Failure::invalid(format!("{url:?} is not a URL: {why}")))?;
    if parsed.scheme() == "javascript" {
        return Err(Failure::policy("a javascript: URL is a script, not a page"));
    }
    scope.reach.refusal(url).map_or(Ok(()), |why| Err(Failure::policy(why)))
}

impl State {
    /// A new tab's start page is not open to packs, but holds nothing that leaving it could lose.
    pub fn check_leavable(&self, scope: &Scope) -> Result<()> {
        if is_start_page(&self.frames.main().url) { Ok(()) } else { self.enter(None, scope).map(drop) }
    }
}

pub fn is_start_page(url: &str) -> bool {
    let page = url.strip_prefix("chrome://").or(url.strip_prefix("edge://"));
    matches!(page, Some("newtab/" | "new-tab-page/" | "new-tab-page-third-party/"))
}

impl Browser {
    pub async fn open(&self, scope: &Scope, url: &str, foreground: bool) -> Result<String> {
        check_destination(url, scope)?;
        let id = self.create_tab(None, foreground || scope.foreground).await?;
        Ok(self.make_current(scope, &id))
    }

    /// A background tab in the user's window would not paint, so the new one gets an unfocused window.
    pub async fn create_tab(&self, context: Option<&str>, foreground: bool) -> Result<String> {
        let mut params = json!({ "url": "about:blank", "newWindow": !foreground, "background": !foreground });
        if let Some(context) = context {
            (params["browserContextId"], params["newWindow"]) = (context.into(), true.into());
        }
        let created: Value = self.cdp.ask(BROWSER, "Target.createTarget", params).await?;
        let id = created["targetId"].as_str().unwrap_or_default();
        if !self.targets.borrow().is_open(id) {
            self.refresh_targets().await?;
        }
        Ok(id.to_owned())
    }

    /// Gives the tab's short id.
    pub fn make_current(&self, scope: &Scope, id: &str) -> String {
        self.targets.borrow_mut().set_current(&scope.client, Some(id));
        self.targets.borrow().short_id(id)
    }

    pub async fn close_tab(&self, tab: &Tab, scope: &Scope) -> Result<()> {
        tab.state.borrow().check_leavable(scope)?;
        self.cdp.ask::<Value>(BROWSER, "Target.closeTarget", json!({ "targetId": tab.id })).await?;
        if tab.until(after(10_000), |_| None::<()>).await.is_ok() {
            return Err(Failure::new("timeout", "the tab is still open"));
        }
        let mut targets = self.targets.borrow_mut();
        targets.remove(&tab.id);
        targets.set_current(&scope.client, None);
        Ok(())
    }
}

impl Tab {
    pub async fn navigate(&self, scope: &Scope, url: &str) -> Result<Json> {
        self.state.borrow().check_leavable(scope)?;
        check_destination(url, scope)?;
        let session = self.session();
        let response = self.cdp.start(&session, "Page.navigate", json!({ "url": url })).reply();
        timeout_at(after(RESPONSE_LIMIT_MS), response).await.unwrap_or_else(|_| {
            self.cdp.post(&session, "Page.stopLoading", json!({}));
            Err(Failure::new(
                "timeout",
                format!("no page came in {} s, so loading was stopped", RESPONSE_LIMIT_MS / 1000),
            ))
        })
    }

    pub async fn traverse(&self, scope: &Scope, steps: i32) -> Result<String> {
        self.state.borrow().check_leavable(scope)?;
        let history: Value = self.cdp.ask(&self.session(), "Page.getNavigationHistory", json!({})).await?;
        let index = history["currentIndex"].as_i64().and_then(|index| usize::try_from(index + i64::from(steps)).ok());
        let direction = if steps < 0 { "earlier" } else { "later" };
        let entry = index.and_then(|index| history["entries"].get(index));
        let entry = entry.ok_or_else(|| Failure::new("no-history", format!("the tab has no {direction} page")))?;
        let url = entry["url"].as_str().unwrap_or_default();
        check_destination(url, scope)?;
        self.cdp
            .ask::<Value>(&self.session(), "Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] }))
            .await?;
        Ok(url.to_owned())
    }
}
