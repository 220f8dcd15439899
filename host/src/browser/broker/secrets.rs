//! The values that every process masks: typed secrets, and the cookies and passwords of the tabs in use.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};

use super::send::after;
use super::tab::{Tab, parse};
use crate::browser::wire::{Scope, Secret};
use crate::failure::{Failure, Result};
use crate::shapes::browser::{Batch, Command, World};

const TYPED_BYTES_LIMIT: usize = 1 << 20;
const PASSWORDS_KEPT: usize = 128;
const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 4..=4096;
/// A page that has just answered a call answers this too. One that has not has told the call nothing.
const PATIENCE_MS: u64 = 1000;
const KEYSTROKE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Secrets {
    typed: Vec<Secret>,
    /// A password stays secret after its field is gone: the request that sent it is still in the log.
    passwords: VecDeque<String>,
}

impl Secrets {
    pub fn has_typed(&self) -> bool {
        !self.typed.is_empty()
    }

    /// Typed secrets are never forgotten, so past the limit no more can be typed.
    pub fn add_typed(&mut self, secret: Secret) -> Result<()> {
        if self.typed.contains(&secret) {
            return Ok(());
        }
        if self.typed.iter().chain([&secret]).map(|secret| 64 + secret.value.len()).sum::<usize>() > TYPED_BYTES_LIMIT {
            return Err(Failure::new("limit", "too many secrets have been typed since the browser was connected"));
        }
        self.typed.push(secret);
        Ok(())
    }

    pub fn add_passwords(&mut self, passwords: Vec<String>) {
        for password in passwords.into_iter().filter(|password| PASSWORD_LENGTHS.contains(&password.len())) {
            self.passwords.retain(|known| *known != password);
            self.passwords.push_back(password);
        }
        self.passwords.drain(..self.passwords.len().saturating_sub(PASSWORDS_KEPT));
    }

    pub fn with_cookies(&self, cookies: &[Value]) -> Vec<Secret> {
        let found = self.passwords.iter().cloned().chain(cookies.iter().flat_map(cookie_secrets));
        self.typed.iter().cloned().chain(found.map(|value| Secret { value, label: None, typed: false })).collect()
    }
}

/// A value that looks like a token is secret wherever it appears. A plain word, such as a theme or a
/// user's name, is secret only as part of its cookie.
fn cookie_secrets(cookie: &Value) -> Option<String> {
    let (name, value) = (cookie["name"].as_str()?, cookie["value"].as_str().filter(|value| !value.is_empty())?);
    let is_token = value.len() >= 16
        || value.len() >= 8 && (cookie["httpOnly"] == true || value.contains(|letter: char| letter.is_ascii_digit()));
    Some(if is_token { value.to_owned() } else { format!("{name}={value}") })
}

/// One call's look at a tab's password fields. It goes out right behind the call's first commands, because
/// after an action it would wait for the page to paint.
#[derive(Default)]
pub struct Passwords {
    pending: Option<JoinHandle<Vec<String>>>,
    /// When the last look began, and in which document.
    began: Option<(Instant, u64)>,
}

impl Passwords {
    pub fn begin(&mut self, tab: &Rc<Tab>, scope: &Scope) {
        if self.began.is_none() {
            self.began = Some((Instant::now(), tab.state.borrow().document_mark));
            let (tab, scope) = (tab.clone(), scope.clone());
            self.pending = Some(tokio::task::spawn_local(async move { tab.passwords(&scope).await }));
        }
    }

    /// Looks again if the user has had time to type since, or the page is another.
    pub async fn read(&mut self, tab: &Tab, scope: &Scope) -> Vec<String> {
        let mut found = match self.pending.take() {
            Some(look) if look.is_finished() || !tab.state.borrow().is_navigating => look.await.unwrap_or_default(),
            _ => Vec::new(),
        };
        let document = tab.state.borrow().document_mark;
        if self.began.is_none_or(|(time, seen)| time.elapsed() > KEYSTROKE || seen != document) {
            self.began = Some((Instant::now(), document));
            found.extend(tab.passwords(scope).await);
        }
        found
    }
}

impl Tab {
    pub async fn cookies(&self, scope: &Scope) -> Result<Vec<Value>> {
        let urls: Vec<_> = {
            let frames = &self.state.borrow().frames;
            let open = frames.iter().filter(|frame| frames.refusal(frame, &scope.reach).is_none());
            open.map(|frame| frame.url.clone()).filter(|url| url.starts_with("http")).collect()
        };
        let asked = self.cdp.start(&self.session(), "Network.getCookies", json!({ "urls": urls }));
        let reply = timeout_at(after(5000), asked.reply()).await.map_err(|_| self.no_answer())??;
        Ok(serde_json::from_value(parse(&reply)["cookies"].take())?)
    }

    async fn passwords(&self, scope: &Scope) -> Vec<String> {
        let commands = {
            let state = self.state.borrow();
            if state.is_navigating || state.is_unresponsive {
                return Vec::new();
            }
            let params = json!({ "functionDeclaration": include_str!("password_values.js"), "returnByValue": true });
            let command = |frame: &super::frames::Frame| Command {
                method: "Runtime.callFunctionOn".to_owned(),
                params: params.clone(),
                frame: Some(frame.id.clone()),
                world: Some(World::Isolated),
            };
            state.frames.iter().filter(|frame| frame.contexts.contains_key("")).map(command).collect()
        };
        let replies = self.send(scope, Batch { commands, timeout_ms: Some(PATIENCE_MS) }, |_, _| ()).await;
        let values =
            |reply: Box<_>| serde_json::from_value::<Vec<String>>(parse(&reply)["result"]["value"].take()).ok();
        replies.into_iter().flatten().filter_map(values).flatten().collect()
    }
}
