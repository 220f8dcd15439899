//! The connected browser: it attaches to tabs on first use, and routes each event to its tab.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::target::{GetTargetsReturns, TargetInfo};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::cdp::{BROWSER, Cdp};
use super::contexts::Contexts;
use super::dial::Socket;
use super::downloads::Downloads;
use super::guard::Guard;
use super::secrets::Secrets;
use super::tab::Tab;
use super::targets::Targets;
use crate::browser::link::disconnected;
use crate::browser::runtime_folder::RuntimeFolder;
use crate::failure::{Failure, Result};

pub struct Browser {
    pub cdp: Rc<Cdp>,
    pub targets: RefCell<Targets>,
    pub secrets: RefCell<Secrets>,
    pub guard: Guard,
    pub downloads: Downloads,
    pub contexts: Contexts,
    tabs: RefCell<HashMap<String, Rc<Tab>>>,
    /// Started by tabscope with a profile that nobody needs afterwards.
    throwaway: bool,
    closing: Cell<bool>,
}

impl Browser {
    /// Gives the browser, and the future that carries its traffic until the connection ends.
    pub fn new(socket: Socket, folder: RuntimeFolder, throwaway: bool) -> (Rc<Self>, impl Future<Output = ()>) {
        let (cdp, queue) = Cdp::new();
        cdp.post(BROWSER, "Target.setDiscoverTargets", json!({ "discover": true, "filter": [{ "type": "page" }] }));
        let (targets, secrets, guard, contexts, tabs, closing) = Default::default();
        let downloads = Downloads::new(folder.path().join("downloads"));
        let browser =
            Rc::new(Self { cdp: Rc::new(cdp), targets, secrets, guard, downloads, contexts, tabs, throwaway, closing });
        let this = browser.clone();
        let traffic = async move {
            this.cdp.carry(socket, queue, |session, method, params| this.route(session, method, params)).await;
            this.tabs.take().into_values().for_each(|tab| tab.end(disconnected()));
        };
        (browser, traffic)
    }

    /// Whether ending the connection would undo something that the user asked for, or forget a secret.
    pub fn holds_something(&self) -> bool {
        self.contexts.any()
            || self.secrets.borrow().has_typed()
            || self.tabs.borrow().values().any(|tab| tab.has_override())
    }

    pub fn is_closing(&self) -> bool {
        self.closing.get()
    }

    /// Disconnects, and says whether that closed the browser.
    pub async fn close(&self) -> bool {
        self.closing.set(true);
        if self.throwaway {
            self.cdp.post(BROWSER, "Browser.close", json!({}));
        } else {
            // Waiting for these means that overrides are gone by the time of the reply.
            let sessions: Vec<_> = self.tabs.borrow().values().map(|tab| tab.session()).collect();
            let detach =
                |session| self.cdp.ask::<Value>(BROWSER, "Target.detachFromTarget", json!({ "sessionId": session }));
            futures::future::join_all(sessions.into_iter().map(detach)).await;
            self.cdp.hang_up();
        }
        let _ = timeout(Duration::from_secs(5), self.cdp.closed()).await;
        self.throwaway
    }

    /// Events do not tell of every change of title.
    pub async fn refresh_targets(&self) -> Result<()> {
        let GetTargetsReturns { target_infos } = self.cdp.ask(BROWSER, "Target.getTargets", json!({})).await?;
        for target in target_infos {
            self.targets.borrow_mut().update(target);
        }
        Ok(())
    }

    pub fn attached(&self, id: &str) -> Option<Rc<Tab>> {
        self.tabs.borrow().get(id).cloned()
    }

    pub fn tab_with_frame(&self, frame: &str) -> Option<Rc<Tab>> {
        self.tabs.borrow().values().find(|tab| tab.state.borrow().frames.get(frame).is_some()).cloned()
    }

    pub fn attach(&self, id: &str) -> Rc<Tab> {
        let mut tabs = self.tabs.borrow_mut();
        tabs.retain(|_, tab| !tab.has_ended());
        let url = || self.targets.borrow().url(id);
        tabs.entry(id.to_owned()).or_insert_with(|| Tab::attach(self.cdp.clone(), id, url())).clone()
    }

    fn route(&self, session: &str, method: &str, params: &RawValue) {
        if session == BROWSER {
            return self.on_own_event(method, serde_json::from_str(params.get()).unwrap_or_default());
        }
        let tab = self.tabs.borrow().values().find(|tab| tab.has_session(session)).cloned();
        if let Some(tab) = tab {
            tab.on_event(session, method, params);
        } else {
            self.contexts.on_event(self, session, method, params);
        }
    }

    fn on_own_event(&self, method: &str, params: Value) {
        let id = params["targetId"].as_str().unwrap_or_default();
        match method {
            "Target.targetCreated" | "Target.targetInfoChanged" => {
                let Ok(target) = TargetInfo::deserialize(&params["targetInfo"]) else { return };
                let opener = target.opener_id.as_ref().and_then(|opener| self.attached(opener.as_ref()));
                let id = target.target_id.inner().clone();
                if self.targets.borrow_mut().update(target)
                    && let Some(opener) = opener
                {
                    let (id, is_new) = (self.targets.borrow().short_id(&id), method == "Target.targetCreated");
                    opener.announce("Tabscope.tabOpened", json!({ "id": id, "new": is_new }));
                }
            }
            "Target.targetDestroyed" => {
                self.targets.borrow_mut().remove(id);
                self.drop_tab(id);
            }
            "Target.detachedFromTarget" => self.drop_tab(id),
            "Fetch.requestPaused" => self.guard.judge(self, &params),
            "Browser.downloadWillBegin" | "Browser.downloadProgress" => self.downloads.on_event(self, &params),
            _ => {}
        }
    }

    fn drop_tab(&self, id: &str) {
        let tab = self.tabs.borrow_mut().remove(id);
        if let Some(tab) = tab {
            tab.end(Failure::new("tab-closed", "the tab was closed"));
        }
    }
}
