//! One call's use of the browser: what the calling pack may do is checked here, and the broker does it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use base64::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::json;
use serde_json::value::RawValue;

use super::link::{Found, Link};
use super::reach::{Origins, Reach};
use super::runtime_folder::RuntimeFolder;
use super::settings::Settings;
use super::wire::{Action, Scope, Secret, TabAction};
use super::{launch, methods, random_word, status, transfers};
use crate::failure::{Failure, Result};
use crate::shapes::browser::{Batch, BrowserOperation, Command, Stopped, TabOperation};
use crate::shapes::manifest::Capability;

/// Whoever has a current tab of their own: each MCP session, and all shell commands together.
#[derive(Clone)]
pub struct Client(Option<String>);

impl Client {
    pub fn shell() -> Self {
        Self(None)
    }

    pub fn mcp() -> Self {
        Self(Some(random_word()))
    }

    /// A person at a shell can reach every file anyway.
    fn is_shell(&self) -> bool {
        self.0.is_none()
    }
}

/// The pack that asks, with what the whole chain of calls above it is granted.
pub struct Caller<'a> {
    pub pack: &'a str,
    pub capabilities: &'a BTreeSet<Capability>,
    pub origins: &'a [Origins],
    pub output_folder: &'a Path,
    pub named_outputs: &'a BTreeMap<String, PathBuf>,
}

impl Caller<'_> {
    fn require(&self, capability: Capability) -> Result<()> {
        if self.capabilities.contains(&capability) {
            return Ok(());
        }
        Err(Failure::policy(format!("plugins.toml does not grant {} to this call of {}", json!(capability), self.pack)))
    }
}

#[derive(Clone)]
pub struct TabId(String);

/// Dropping it ends the call's turn on every tab, and releases what it held.
pub struct Visit {
    settings: Arc<Settings>,
    client: Client,
    nonce: OnceLock<String>,
    link: tokio::sync::Mutex<Option<Link>>,
    used: AtomicBool,
    notes: Mutex<Vec<String>>,
    /// The last that the broker gave, for when it has gone by the end of the call.
    secrets: Mutex<Vec<Secret>>,
}

impl Visit {
    pub fn new(settings: Arc<Settings>, client: Client) -> Self {
        let (nonce, link, used, notes, secrets) = Default::default();
        Self { settings, client, nonce, link, used, notes, secrets }
    }

    pub fn used(&self) -> bool {
        self.used.load(Ordering::Relaxed)
    }

    pub fn nonce(&self) -> &str {
        self.nonce.get_or_init(random_word)
    }

    pub fn notes(&self) -> Vec<String> {
        self.notes.lock().unwrap().clone()
    }

    pub async fn attach(&self, caller: &Caller<'_>, choice: &str) -> Result<(TabId, String)> {
        caller.require(Capability::PageObserve)?;
        let action = Action::Attach(serde_json::from_str(choice)?);
        let (id, info): (String, Box<RawValue>) = self.ask(self.scope(caller), action).await?;
        Ok((TabId(id), text(info)))
    }

    pub async fn send(&self, caller: &Caller<'_>, tab: &TabId, batch: &str) -> Result<Vec<Result<String>>> {
        let batch: Batch = serde_json::from_str(batch)?;
        for command in &batch.commands {
            caller.require(methods::needs(command)?)?;
        }
        let results: Vec<Result<Box<RawValue>>> = self.on_tab(caller, tab, TabAction::Send(batch)).await?;
        Ok(results.into_iter().map(|result| result.map(text)).collect())
    }

    pub async fn perform_on_tab(&self, caller: &Caller<'_>, tab: &TabId, operation: &str) -> Result<String> {
        let mut operation: TabOperation = serde_json::from_str(operation)?;
        caller.require(needs(&operation))?;
        match &mut operation {
            TabOperation::Upload { paths, .. } => {
                let limit = (!self.client.is_shell()).then_some(&self.settings.upload_folders[..]);
                *paths = paths.iter().map(|path| transfers::upload_path(path, limit)).collect::<Result<_>>()?;
            }
            TabOperation::Context(_) => caller.require(Capability::BrowserControl)?,
            TabOperation::SaveDownload { folder, .. } => {
                let unnamed = || Failure::policy("a download is saved only into a folder that the call names");
                let folder = match folder {
                    Some(named) => caller.named_outputs.get(named).ok_or_else(unnamed)?.clone(),
                    None => caller.output_folder.to_owned(),
                };
                let held = self.on_tab(caller, tab, TabAction::Perform(operation)).await?;
                let saved = tokio::task::spawn_blocking(move || transfers::save_download(&held, &folder)).await;
                return Ok(json!(saved.map_err(std::io::Error::from)??).to_string());
            }
            _ => {}
        }
        self.on_tab(caller, tab, TabAction::Perform(operation)).await.map(text)
    }

    pub async fn perform(&self, caller: &Caller<'_>, operation: &str) -> Result<String> {
        let operation: BrowserOperation = serde_json::from_str(operation)?;
        let only_lists = matches!(operation, BrowserOperation::Tabs);
        caller.require(if only_lists { Capability::PageObserve } else { Capability::BrowserControl })?;
        let scope = self.scope(caller);
        match operation {
            BrowserOperation::Tabs => self.ask(scope, Action::Tabs).await.map(text),
            BrowserOperation::Open { url, foreground } => {
                self.ask(scope, Action::Open { url, foreground }).await.map(text)
            }
            BrowserOperation::OpenIsolated(isolation) => {
                caller.require(Capability::PageScript)?;
                for command in &isolation.overrides {
                    caller.require(methods::needs(command)?)?;
                    if !methods::is_override(&command.method) {
                        return Err(Failure::invalid(format!("{} is no override", command.method)));
                    }
                }
                self.ask(scope, Action::OpenIsolated(isolation)).await.map(text)
            }
            BrowserOperation::Status => Ok(json!(status::check(&self.settings, scope).await).to_string()),
            BrowserOperation::Launch(wanted) => {
                Ok(json!(launch::launch(&self.settings, &self.folder()?, &wanted).await?).to_string())
            }
            BrowserOperation::Stop => Ok(json!(self.stop(scope).await?).to_string()),
        }
    }

    async fn stop(&self, scope: Scope) -> Result<Stopped> {
        // Steps before this one may have read secrets, which only the broker can tell.
        self.secrets().await;
        let folder = self.folder()?;
        let mut link = match Link::find(&self.settings, &folder).await {
            Ok(Found::Connected(link)) => link,
            // Connecting only to disconnect would ask the user for approval.
            Ok(Found::Listening(endpoint))
                if launch::Started::read(&folder).is_some_and(|started| started.is_throwaway_at(&endpoint))
                    && endpoint.connect().await.is_ok() =>
            {
                Link::start(&folder, &endpoint).await?
            }
            Err(failure) if failure.kind != "no-browser" => return Err(failure),
            _ => return Ok(Stopped::default()),
        };
        link.ask(scope, Action::Stop).await?.result
    }

    pub async fn get_state(&self, caller: &Caller<'_>, tab: &TabId, key: &str) -> Result<Option<Vec<u8>>> {
        caller.require(Capability::State)?;
        let value: Option<String> = self.on_tab(caller, tab, TabAction::GetState(key.to_owned())).await?;
        Ok(value.and_then(|value| BASE64_STANDARD.decode(value).ok()))
    }

    pub async fn set_state(&self, caller: &Caller<'_>, tab: &TabId, key: &str, value: Option<&[u8]>) -> Result<()> {
        caller.require(Capability::State)?;
        let value = value.map(|bytes| BASE64_STANDARD.encode(bytes));
        self.on_tab(caller, tab, TabAction::SetState(key.to_owned(), value)).await
    }

    pub async fn type_secret(&self, caller: &Caller<'_>, tab: &TabId, name: &str) -> Result<()> {
        caller.require(Capability::Secrets)?;
        caller.require(Capability::PageInteract)?;
        let variable = format!("CDP_SECRET_{name}");
        let value = std::env::var(&variable).ok().filter(|value| !value.is_empty());
        let value = value
            .ok_or_else(|| Failure::new("no-secret", format!("{variable} is not set in tabscope's environment")))?;
        let typing = Command {
            method: "Input.insertText".to_owned(),
            params: json!({ "text": value }),
            frame: None,
            world: None,
        };
        self.share(Secret { value, label: Some(name.to_owned()), typed: true }).await?;
        let batch = Batch { commands: vec![typing], timeout_ms: None };
        let [typed]: [Result<Box<RawValue>>; 1] = self.on_tab(caller, tab, TabAction::Send(batch)).await?;
        typed.map(drop)
    }

    /// Has later calls mask a value too.
    pub async fn share_secret(&self, value: &str) -> Result<()> {
        if !self.used() {
            return Ok(());
        }
        self.share(Secret { value: value.to_owned(), label: None, typed: true }).await
    }

    async fn share(&self, secret: Secret) -> Result<()> {
        self.secrets.lock().unwrap().push(secret.clone());
        self.ask(Scope::default(), Action::ShareSecret(secret)).await
    }

    /// What replies must not show: cookie values, password fields, and secrets typed by any process.
    pub async fn secrets(&self) -> Vec<Secret> {
        if self.used()
            && let Ok(secrets) = self.ask(Scope::default(), Action::Secrets).await
        {
            *self.secrets.lock().unwrap() = secrets;
        }
        self.secrets.lock().unwrap().clone()
    }

    fn folder(&self) -> Result<RuntimeFolder> {
        RuntimeFolder::open(self.settings.runtime_folder.as_deref())
    }

    fn scope(&self, caller: &Caller<'_>) -> Scope {
        Scope {
            client: self.client.0.clone().unwrap_or_default(),
            pack: caller.pack.to_owned(),
            nonce: self.nonce().to_owned(),
            reach: Reach {
                allowed_origins: self.settings.allowed_origins.clone(),
                granted_origins: caller.origins.to_vec(),
                frame_sites: self.settings.frame_sites.clone(),
                local_pages: self.settings.local_pages || self.client.is_shell(),
            },
            foreground: self.settings.foreground,
            sees_cookies: caller.capabilities.contains(&Capability::BrowserControl),
        }
    }

    async fn on_tab<T: DeserializeOwned>(&self, caller: &Caller<'_>, tab: &TabId, action: TabAction) -> Result<T> {
        self.ask(self.scope(caller), Action::OnTab(tab.0.clone(), action)).await
    }

    async fn ask<T: DeserializeOwned>(&self, scope: Scope, action: Action) -> Result<T> {
        let mut link = self.link.lock().await;
        let link = match &mut *link {
            Some(link) => link,
            none => none.insert(Link::open(&self.settings, &self.folder()?).await?),
        };
        let response = link.ask(scope, action).await?;
        self.used
            .fetch_or(response.result.is_ok() || response.result.as_ref().is_err_and(names_tabs), Ordering::Relaxed);
        self.notes.lock().unwrap().extend(response.notes);
        response.result
    }
}

/// Failures to connect hold nothing from a page. All others may.
fn names_tabs(failure: &Failure) -> bool {
    !matches!(failure.kind.as_str(), "no-browser" | "awaiting-approval")
}

fn text(json: Box<RawValue>) -> String {
    Box::<str>::from(json).into()
}

fn needs(operation: &TabOperation) -> Capability {
    use TabOperation::*;
    match operation {
        Info | Events(_) | AssignRefs(_) | ResolveRef(_) | RedefineRef(..) | Capture(_) => Capability::PageObserve,
        TakeTurn(_) | AnswerDialogs(_) | Navigate(_) | Traverse(_) => Capability::PageInteract,
        // A mock can answer a script's request with any code.
        InitScript { .. } | ScriptUrls { .. } | MapSources(_) | Mocks(_) | Context(_) => Capability::PageScript,
        Close | Cookies | Upload { .. } | ExpectDownload | SaveDownload { .. } => Capability::BrowserControl,
    }
}
