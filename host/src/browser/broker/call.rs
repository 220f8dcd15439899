//! One call's requests, and what it holds until its socket closes.

use std::collections::HashMap;
use std::rc::Rc;

use serde::Serialize;
use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::browser::Browser;
use super::cdp::{BROWSER, Json};
use super::downloads::Expectation;
use super::held::Held;
use super::navigation::is_start_page;
use super::secrets::Passwords;
use super::send::after;
use super::tab::Tab;
use super::turn::Turn;
use crate::browser::wire::{Action, Scope, Secret, TabAction};
use crate::failure::{Failure, Result};
use crate::shapes::browser::{Batch, Command, TabChoice, TabInfo, TabOperation};

#[derive(Default)]
pub struct Call {
    tabs: HashMap<String, UsedTab>,
    notes: Vec<String>,
}

/// Fields drop in order, so keys and buttons are let go before the next call's turn begins.
struct UsedTab {
    tab: Rc<Tab>,
    scope: Scope,
    /// Whether the page may hold secrets that have not been looked for.
    is_read: bool,
    to_front: bool,
    cookies: Vec<Value>,
    passwords: Passwords,
    held: Held,
    download: Option<Expectation>,
    turn: Option<Turn>,
}

fn json(value: impl Serialize) -> Result<Json> {
    Ok(to_raw_value(&value)?)
}

impl Call {
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    pub async fn answer(&mut self, browser: &Rc<Browser>, scope: &Scope, action: Action) -> Result<Json> {
        match action {
            Action::Version => {
                json(&browser.cdp.ask::<Value>(BROWSER, "Browser.getVersion", json!({})).await?["product"])
            }
            Action::Tabs => {
                browser.refresh_targets().await?;
                json(browser.targets.borrow().summaries(&scope.client, &scope.reach))
            }
            Action::Open { url, foreground } => json(browser.open(scope, &url, foreground).await?),
            Action::OpenIsolated(isolation) => json(browser.open_isolated(scope, isolation).await?),
            Action::Attach(choice) => json(self.attach(browser, scope, &choice).await?),
            Action::OnTab(id, action) => {
                let used = self.tabs.get_mut(&id).ok_or_else(|| Failure::invalid("the tab belongs to another call"))?;
                used.answer(browser, scope, action, &mut self.notes).await
            }
            Action::ShareSecret(secret) => json(browser.secrets.borrow_mut().add_typed(secret)?),
            Action::Secrets => json(self.secrets(browser).await),
            Action::Stop => unreachable!("the server answers this itself"),
        }
    }

    async fn attach(&mut self, browser: &Rc<Browser>, scope: &Scope, choice: &TabChoice) -> Result<(String, TabInfo)> {
        let choose = || browser.targets.borrow().choose(&scope.client, choice, &scope.reach);
        // The list that events keep can lag, which matters unless an id or a current tab settles the choice.
        let is_settled = choice.target.is_some() || browser.targets.borrow().has_current(&scope.client);
        if !is_settled || !choose().is_ok_and(|(_, note)| note.is_none()) {
            browser.refresh_targets().await?;
        }
        let (id, note) = choose()?;
        let url = browser.targets.borrow().url(&id);
        if browser.attached(&id).is_none()
            && !is_start_page(&url)
            && let Some(why) = scope.reach.refusal(&url)
        {
            return Err(Failure::policy(why));
        }
        let tab = browser.attach(&id);
        tab.ready().await?;
        tab.state.borrow().check_leavable(scope)?;
        browser.targets.borrow_mut().set_current(&scope.client, Some(&id));
        self.notes.extend(note);

        let used = self.tabs.entry(id.clone()).or_insert_with(|| {
            let (is_read, to_front, cookies, passwords, download, turn) = Default::default();
            UsedTab {
                held: Held::new(tab.cdp.clone()),
                tab,
                scope: scope.clone(),
                is_read,
                to_front,
                cookies,
                passwords,
                download,
                turn,
            }
        });
        used.to_front = choice.foreground;
        Ok((id, used.info(browser, scope)))
    }

    async fn secrets(&mut self, browser: &Browser) -> Vec<Secret> {
        for used in self.tabs.values_mut().filter(|used| used.is_read) {
            let passwords = used.passwords.read(&used.tab, &used.scope);
            let (cookies, passwords) = tokio::join!(used.tab.cookies(&used.scope), passwords);
            used.cookies.extend(cookies.unwrap_or_default());
            used.is_read = false;
            browser.secrets.borrow_mut().add_passwords(passwords);
        }
        let cookies: Vec<_> = self.tabs.values().flat_map(|used| used.cookies.clone()).collect();
        browser.secrets.borrow().with_cookies(&cookies)
    }
}

impl UsedTab {
    fn info(&self, browser: &Browser, scope: &Scope) -> TabInfo {
        let state = self.tab.state.borrow();
        TabInfo {
            id: browser.targets.borrow().short_id(&self.tab.id),
            frames: state.frames.describe(&scope.reach),
            mark: state.events.mark,
            document_mark: state.document_mark,
            object_group: format!("tabscope {}", scope.nonce),
            nonce: scope.nonce.clone(),
            dialog: state.dialogs.open.clone().filter(|_| state.enter(None, scope).is_ok()),
        }
    }

    async fn answer(
        &mut self,
        browser: &Rc<Browser>,
        scope: &Scope,
        action: TabAction,
        notes: &mut Vec<String>,
    ) -> Result<Json> {
        match action {
            TabAction::Send(batch) => json(self.send(scope, batch).await),
            TabAction::Perform(operation) => self.perform(browser, scope, operation, notes).await,
            TabAction::GetState(key) => json(self.tab.kept(&scope.pack, &key)),
            TabAction::SetState(key, value) => json(self.tab.keep(&scope.pack, key, value)?),
        }
    }

    async fn send(&mut self, scope: &Scope, batch: Batch) -> Vec<Result<Json>> {
        self.is_read = true;
        self.passwords.begin(&self.tab, &self.scope);
        self.tab.send(scope, batch, |session, command| self.held.watch(session, command)).await
    }

    async fn perform(
        &mut self,
        browser: &Rc<Browser>,
        scope: &Scope,
        operation: TabOperation,
        notes: &mut Vec<String>,
    ) -> Result<Json> {
        let tab = self.tab.clone();
        let check_reach = || tab.state.borrow().enter(None, scope).map(drop);
        match operation {
            TabOperation::Info => json(self.info(browser, scope)),
            TabOperation::Events(query) => {
                self.is_read = true;
                let has_any = |state: &super::tab::State| state.events.find(&query, scope).events.first().map(drop);
                tab.until(after(query.wait_ms), has_any).await?;
                json(tab.state.borrow().events.find(&query, scope))
            }
            TabOperation::TakeTurn(dialogs) => {
                let turn = match &mut self.turn {
                    Some(turn) => turn,
                    none => none.insert(Turn::take(browser, &tab).await?),
                };
                tab.state.borrow().check_leavable(scope)?;
                turn.begin_action(scope, dialogs).await?;
                json(self.info(browser, scope))
            }
            TabOperation::AnswerDialogs(answer) => {
                json(check_reach().map(|()| tab.change(|state| state.dialogs.standing = answer))?)
            }
            TabOperation::AssignRefs(nodes) => {
                let refs = &mut tab.state.borrow_mut().refs;
                json(nodes.into_iter().map(|node| refs.assign(node)).collect::<Result<Vec<_>>>()?)
            }
            TabOperation::ResolveRef(number) => {
                let state = tab.state.borrow();
                let node = state.refs.resolve(number)?;
                if state.frames.get(&node.frame).is_some() {
                    state.enter(Some(&node.frame), scope)?;
                }
                json(node)
            }
            TabOperation::RedefineRef(number, meaning) => {
                check_reach()?;
                json(tab.state.borrow_mut().refs.redefine(number, meaning)?)
            }
            TabOperation::Navigate(url) => tab.navigate(scope, &url).await,
            TabOperation::Traverse(steps) => json(tab.traverse(scope, steps).await?),
            TabOperation::Close => json(browser.close_tab(&tab, scope).await?),
            TabOperation::Capture(params) => tab.capture(scope, scope.foreground || self.to_front, params).await,
            TabOperation::InitScript { name, source } => json(tab.set_init_script(scope, name, source)?),
            TabOperation::Cookies => {
                check_reach()?;
                self.is_read = true;
                json(tab.cookies(scope).await?)
            }
            TabOperation::Upload { frame, node, paths } => {
                let (method, params) =
                    ("DOM.setFileInputFiles".to_owned(), json!({ "backendNodeId": node, "files": paths }));
                let commands = vec![Command { method, params, frame: Some(frame), world: None }];
                json(self.send(scope, Batch { commands, timeout_ms: None }).await.remove(0).map(drop)?)
            }
            TabOperation::ExpectDownload => {
                check_reach()?;
                self.download = None;
                self.download = Some(Expectation::begin(browser, &tab).await?);
                json(())
            }
            TabOperation::SaveDownload { wait_ms, .. } => {
                let expectation = self.download.take().ok_or_else(|| Failure::invalid("no download is expected"))?;
                json(expectation.finish(wait_ms, notes).await?)
            }
            TabOperation::Mocks(rules) => {
                check_reach()?;
                if let Some(rules) = rules {
                    tab.set_mocks(scope, rules).await?;
                }
                json(&tab.state.borrow().mocks)
            }
            TabOperation::ScriptUrls { frame, ids } => json(tab.script_urls(scope, &frame, &ids).await),
            TabOperation::Context(changes) => {
                check_reach()?;
                json(browser.change_context(&tab, scope, changes).await?)
            }
            TabOperation::MapSources(positions) => json(tab.map_sources(scope, positions).await),
        }
    }
}
