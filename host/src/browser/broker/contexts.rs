//! Isolated browser contexts, whose overrides, scripts and rules hold for every tab and frame in them.
//!
//! Each has a browser session of its own. Only there is a popup's first request seen, and it is held
//! until the popup has been set up like its opener.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::task::spawn_local;
use tokio::time::timeout;

use super::browser::Browser;
use super::cdp::{BROWSER, Cdp};
use super::mocks::{Paused, Playback};
use super::navigation::check_destination;
use super::tab::{Tab, parse};
use crate::browser::reach::Reach;
use crate::browser::wire::Scope;
use crate::failure::{Failure, Result};
use crate::shapes::browser::{Command, ContextChange, ContextReport, Isolation};

const SETUP_LIMIT: Duration = Duration::from_secs(15);

#[derive(Default)]
pub struct Contexts(RefCell<Vec<Rc<Context>>>);

struct Context {
    id: String,
    cdp: Rc<Cdp>,
    browser_session: String,
    /// Its maker's. No document loads from outside it.
    reach: Reach,
    overrides: Vec<Command>,
    resource_types: Vec<String>,
    playback: Rc<Playback>,
    scripts: RefCell<Vec<String>>,
    /// One for each tab, and for each frame in another process.
    sessions: RefCell<Vec<String>>,
    /// Each tab's id, and whether it has been set up.
    tabs: watch::Sender<Vec<(String, bool)>>,
}

impl Contexts {
    pub fn any(&self) -> bool {
        !self.0.borrow().is_empty()
    }

    fn find(&self, is_meant: impl Fn(&Context) -> bool) -> Option<Rc<Context>> {
        self.0.borrow().iter().find(|context| is_meant(context)).cloned()
    }

    pub fn on_event(&self, browser: &Browser, session: &str, method: &str, params: &RawValue) {
        let owns =
            |it: &Context| it.browser_session == session || it.sessions.borrow().iter().any(|own| own == session);
        let is_telling = method.starts_with("Target.") || method == "Fetch.requestPaused";
        let Some(context) = self.find(owns).filter(|_| is_telling) else { return };
        let params = parse(params);
        let target = &params["targetInfo"];
        match method {
            "Target.targetCreated" if target["browserContextId"] == context.id && target["subtype"].is_null() => {
                context.adopt(browser.attach(text(&target["targetId"])));
            }
            "Target.attachedToTarget" if target["type"] == "iframe" => {
                let frame = text(&params["sessionId"]);
                context.prepare(frame);
                context.apply_overrides(frame);
                context.cdp.post(frame, "Runtime.runIfWaitingForDebugger", json!({}));
            }
            "Target.detachedFromTarget" => context.sessions.borrow_mut().retain(|own| params["sessionId"] != *own),
            "Target.targetDestroyed" if context.has_tab(text(&params["targetId"])) => {
                context.tabs.send_modify(|tabs| tabs.retain(|(id, _)| params["targetId"] != *id));
                if context.tabs.borrow().is_empty() {
                    self.dispose(&context);
                }
            }
            "Fetch.requestPaused" => {
                context.take(Paused { cdp: browser.cdp.clone(), session: session.to_owned(), event: params });
            }
            _ => {}
        }
    }

    fn dispose(&self, context: &Context) {
        self.0.borrow_mut().retain(|other| other.id != context.id);
        context.cdp.post(BROWSER, "Target.disposeBrowserContext", json!({ "browserContextId": context.id }));
        context.cdp.post(BROWSER, "Target.detachFromTarget", json!({ "sessionId": context.browser_session }));
    }
}

impl Browser {
    pub async fn open_isolated(&self, scope: &Scope, isolation: Isolation) -> Result<String> {
        let Isolation { url, overrides, resource_types, rules, origins } = isolation;
        check_destination(&url, scope)?;
        let playback = Playback::new(rules, origins)?;
        let ask = |method, params| self.cdp.ask::<Value>(BROWSER, method, params);
        let created = ask("Target.createBrowserContext", json!({ "disposeOnDetach": true })).await?;
        let attached = ask("Target.attachToBrowserTarget", json!({})).await?;
        let context = Rc::new(Context {
            id: text(&created["browserContextId"]).to_owned(),
            cdp: self.cdp.clone(),
            browser_session: text(&attached["sessionId"]).to_owned(),
            reach: scope.reach.clone(),
            overrides,
            resource_types,
            playback,
            scripts: RefCell::default(),
            sessions: RefCell::default(),
            tabs: watch::Sender::default(),
        });
        self.contexts.0.borrow_mut().push(context.clone());
        let opened = async {
            context.start().await?;
            context.open_tab(self, scope).await
        };
        let id = opened.await.inspect_err(|_| self.contexts.dispose(&context))?;
        Ok(self.make_current(scope, &id))
    }

    pub async fn change_context(&self, tab: &Tab, scope: &Scope, changes: Vec<ContextChange>) -> Result<ContextReport> {
        let context = self.contexts.find(|context| context.has_tab(&tab.id));
        let context = context.ok_or_else(|| Failure::invalid("the tab is in no isolated context"))?;
        let ask = |method, mut params: Value| {
            params["browserContextId"] = context.id.as_str().into();
            self.cdp.ask::<Value>(BROWSER, method, params)
        };
        for change in changes {
            match change {
                ContextChange::Stage(stage) => context.playback.reach_stage(stage),
                ContextChange::AddCookies(cookies) => {
                    drop(ask("Storage.setCookies", json!({ "cookies": cookies })).await?)
                }
                ContextChange::ClearCookies => drop(ask("Storage.clearCookies", json!({})).await?),
                ContextChange::InitScript(source) => {
                    context.sessions.borrow().iter().for_each(|session| context.install(session, &source));
                    context.scripts.borrow_mut().push(source);
                }
                ContextChange::NewTab => drop(context.open_tab(self, scope).await?),
            }
        }
        let tabs = context.tabs.borrow().iter().map(|(id, _)| self.targets.borrow().short_id(id)).collect();
        Ok(context.playback.report(tabs))
    }
}

impl Context {
    async fn start(&self) -> Result<()> {
        let commands = [
            ("Browser.setDownloadBehavior", json!({ "behavior": "deny", "browserContextId": self.id })),
            ("Target.setDiscoverTargets", json!({ "discover": true, "filter": [{ "type": "page" }] })),
            ("Fetch.enable", json!({ "patterns": [{ "resourceType": "Document" }] })),
        ];
        for (method, params) in commands {
            self.cdp.ask::<Value>(&self.browser_session, method, params).await?;
        }
        Ok(())
    }

    async fn open_tab(&self, browser: &Browser, scope: &Scope) -> Result<String> {
        let id = browser.create_tab(Some(&self.id), scope.foreground).await?;
        if self.until_set_up(&id).await {
            Ok(id)
        } else {
            Err(Failure::new("unresponsive", "the new tab did not start"))
        }
    }

    fn has_tab(&self, id: &str) -> bool {
        self.tabs.borrow().iter().any(|(own, _)| own == id)
    }

    async fn until_set_up(&self, id: &str) -> bool {
        let is_set_up = |tabs: &Vec<(String, bool)>| tabs.iter().any(|(own, set_up)| own == id && *set_up);
        timeout(SETUP_LIMIT, self.tabs.subscribe().wait_for(is_set_up)).await.is_ok()
    }

    fn adopt(self: Rc<Self>, tab: Rc<Tab>) {
        self.tabs.send_modify(|tabs| tabs.push((tab.id.clone(), false)));
        spawn_local(async move {
            let attach = json!({ "targetId": tab.id, "flatten": true });
            let attached: Value = self.cdp.ask(&self.browser_session, "Target.attachToTarget", attach).await?;
            self.prepare(text(&attached["sessionId"]));
            // In the tab's own session, which was asked for first, other tools can change them later.
            self.apply_overrides(&tab.session());
            // The browser has dealt with all that came before, once it answers this.
            self.cdp.ask::<Value>(text(&attached["sessionId"]), "Target.getTargetInfo", json!({})).await?;
            self.tabs.send_modify(|tabs| tabs.iter_mut().for_each(|(id, set_up)| *set_up |= *id == tab.id));
            Result::<()>::Ok(())
        });
    }

    /// Puts a tab's or a frame's session under the rules and scripts.
    fn prepare(&self, session: &str) {
        self.sessions.borrow_mut().push(session.to_owned());
        let post = |method, params| self.cdp.post(session, method, params);
        let types = self.resource_types.iter().map(String::as_str).chain(["Document"]);
        post("Fetch.enable", json!({ "patterns": Value::from_iter(types.map(|it| json!({ "resourceType": it }))) }));
        if self.playback.is_confined() {
            // What a service worker asks for would not be seen.
            post("Network.enable", json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0 }));
            post("Network.setBypassServiceWorker", json!({ "bypass": true }));
        }
        post("Page.enable", json!({}));
        self.scripts.borrow().iter().for_each(|source| self.install(session, source));
        let frames = json!([{ "type": "iframe" }]);
        post(
            "Target.setAutoAttach",
            json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": frames }),
        );
    }

    fn apply_overrides(&self, session: &str) {
        for Command { method, params, .. } in &self.overrides {
            self.cdp.post(session, method, params.clone());
        }
    }

    fn install(&self, session: &str, source: &str) {
        self.cdp.post(session, "Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
    }

    /// A tab's own document is dealt with in the browser session, and all else in the tab's.
    fn take(self: Rc<Self>, request: Paused) {
        let frame = text(&request.event["frameId"]).to_owned();
        let is_page = request.is_document() && self.has_tab(&frame);
        if is_page != (request.session == self.browser_session) {
            return request.release();
        }
        spawn_local(async move {
            let is_refused = request.is_document() && self.reach.refusal(request.url()).is_some();
            if is_refused || is_page && !self.until_set_up(&frame).await {
                self.playback.miss(&request, true);
            } else {
                self.playback.take(request);
            }
        });
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
