//! Maps places in served scripts to their original files.
//!
//! The debugger tells which map belongs to the code that is really running, also where that came from `eval` or a
//! hot update. Maps are fetched through the page, so they come with its cookies and from its network.

use std::collections::HashMap;
use std::rc::Rc;

use base64::prelude::*;
use serde_json::{Value, json};
use tokio::time::timeout_at;
use url::Url;

use super::original::ScriptMap;
use super::send::after;
use super::tab::{State, Tab};
use crate::browser::wire::Scope;
use crate::shapes::browser::SourcePosition;

const SIZE_LIMIT: usize = 64 << 20;
/// Of the scripts' addresses and inline maps.
const KEPT_BYTES: usize = 256 << 20;
const MAPS_KEPT: usize = 64;
const SURVEY_PATIENCE_MS: u64 = 10_000;

/// The scripts that the debugger has told of, for the present document.
#[derive(Default)]
pub struct SourceMaps {
    /// By session and script id.
    by_id: HashMap<(String, String), Rc<Script>>,
    /// The newest of each URL.
    by_url: HashMap<String, Rc<Script>>,
    bytes: usize,
    /// By a script's URL and hash.
    decoded: HashMap<(String, String), Option<Rc<ScriptMap>>>,
}

struct Script {
    url: String,
    hash: String,
    /// Scripts of one process are numbered in order.
    number: u64,
    frame: String,
    /// The frame's context when the script was told of. A later document may use the id again.
    context: String,
    map_url: String,
    /// Whether it named itself, as the code of a hot update does. Newer code may then take the same name.
    is_self_named: bool,
}

impl State {
    /// Takes note of a `Debugger.scriptParsed`, and moves the map's URL out of it: an inline map is large.
    pub fn note_script(&mut self, session: &str, event: &mut Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let (map_url, id) = (text(&event["sourceMapURL"].take()), text(&event["scriptId"]));
        let frame = text(&event["executionContextAuxData"]["frameId"]);
        let Some(context) = self.page_context(&frame).map(str::to_owned) else { return };
        let maps = &mut self.source_maps;
        let key = (session.to_owned(), id);
        if maps.by_id.get(&key).is_some_and(|known| known.context == context) {
            return;
        }
        let (url, hash, number) = (text(&event["url"]), text(&event["hash"]), key.1.parse().unwrap_or(0));
        let is_self_named = event["hasSourceURL"] == true;
        let script = Rc::new(Script { url, hash, number, frame, context, map_url, is_self_named });
        maps.bytes += 500 + script.url.len() + script.map_url.len();
        if maps.bytes > KEPT_BYTES {
            *maps = SourceMaps::default();
        }
        if maps.by_url.get(&script.url).is_none_or(|known| known.context != script.context || known.number < number) {
            maps.by_url.insert(script.url.clone(), script.clone());
        }
        maps.by_id.insert(key, script);
    }

    fn page_context(&self, frame: &str) -> Option<&str> {
        Some(&self.frames.get(frame)?.contexts.get("")?.unique_id)
    }

    /// The script, if its document is still there and within the caller's reach.
    fn usable(&self, script: Option<&Rc<Script>>, scope: &Scope) -> Option<Rc<Script>> {
        let is_present = |script: &&Rc<Script>| self.page_context(&script.frame) == Some(&script.context);
        script.filter(is_present).filter(|script| self.enter(Some(&script.frame), scope).is_ok()).cloned()
    }
}

impl Tab {
    pub async fn script_urls(&self, scope: &Scope, frame: &str, ids: &[String]) -> Vec<Option<String>> {
        let look_up = || -> Vec<_> {
            let state = self.state.borrow();
            let session = state.frames.get(frame).map(|frame| frame.session.clone()).unwrap_or_default();
            let script = |id: &String| state.usable(state.source_maps.by_id.get(&(session.clone(), id.clone())), scope);
            ids.iter().map(|id| Some(script(id)?.url.clone())).collect()
        };
        self.survey(scope, false, || look_up().iter().all(Option::is_some)).await;
        look_up()
    }

    pub async fn map_sources(&self, scope: &Scope, positions: Vec<SourcePosition>) -> Vec<Option<SourcePosition>> {
        let look_up = || -> Vec<_> {
            let state = self.state.borrow();
            positions.iter().map(|position| state.usable(state.source_maps.by_url.get(&position.file), scope)).collect()
        };
        let may_be_stale = look_up().iter().flatten().any(|script| script.is_self_named);
        self.survey(scope, may_be_stale, || look_up().iter().all(Option::is_some)).await;
        let mut mapped = Vec::new();
        for (position, script) in positions.iter().zip(look_up()) {
            let map = match script {
                Some(script) => self.source_map(scope, &script).await,
                None => None,
            };
            mapped.push(map.and_then(|map| map.original(position)));
        }
        mapped
    }

    /// Has the debugger list the scripts of one process after another, until what is wanted is known.
    async fn survey(&self, scope: &Scope, of_all: bool, is_known: impl Fn() -> bool) {
        let sessions: Vec<_> = {
            let state = self.state.borrow();
            let is_open = |session: &&String| {
                state
                    .frames
                    .iter()
                    .any(|frame| frame.session == **session && state.enter(Some(&frame.id), scope).is_ok())
            };
            state.sessions.iter().filter(is_open).cloned().collect()
        };
        for session in sessions {
            if !of_all && is_known() {
                return;
            }
            // Left on, the debugger would halt the page at a `debugger` statement.
            self.cdp.post(&session, "Debugger.enable", json!({}));
            let disabled = self.cdp.start(&session, "Debugger.disable", json!({}));
            // The scripts of a process that does not answer stay unknown.
            drop(timeout_at(after(SURVEY_PATIENCE_MS), disabled.reply()).await);
        }
    }

    async fn source_map(&self, scope: &Scope, script: &Script) -> Option<Rc<ScriptMap>> {
        let key = (script.url.clone(), script.hash.clone());
        if let Some(known) = self.state.borrow().source_maps.decoded.get(&key) {
            return known.clone();
        }
        let map = self.load_source_map(scope, script).await.map(Rc::new);
        let maps = &mut self.state.borrow_mut().source_maps.decoded;
        if maps.len() >= MAPS_KEPT {
            maps.clear();
        }
        maps.insert(key, map.clone());
        map
    }

    async fn load_source_map(&self, scope: &Scope, script: &Script) -> Option<ScriptMap> {
        let script_url = Url::parse(&script.url).ok().filter(|url| url.scheme().starts_with("http"));
        let (bytes, base) = match script.map_url.strip_prefix("data:") {
            _ if script.map_url.is_empty() => return None,
            Some(inline) => (BASE64_STANDARD.decode(inline.split_once(";base64,")?.1).ok()?, script_url),
            None => {
                let document = Url::parse(&self.state.borrow().frames.get(&script.frame)?.url).ok();
                let address = script_url.or(document)?.join(&script.map_url).ok()?;
                (self.fetch(scope, &script.frame, &address).await?, Some(address))
            }
        };
        let map = tokio::task::spawn_blocking(move || sourcemap::decode_slice(&bytes)).await.ok()?.ok()?;
        Some(ScriptMap { map, base })
    }

    async fn fetch(&self, scope: &Scope, frame: &str, url: &Url) -> Option<Vec<u8>> {
        if !url.scheme().starts_with("http") || scope.reach.refusal(url.as_str()).is_some() {
            return None;
        }
        let session = self.state.borrow().enter(Some(frame), scope).ok()?.session.clone();
        let options = json!({ "disableCache": false, "includeCredentials": true });
        let request = json!({ "frameId": frame, "url": url.as_str(), "options": options });
        let loaded: Value = self.cdp.ask(&session, "Network.loadNetworkResource", request).await.ok()?;
        let stream = json!({ "handle": loaded["resource"].get("stream")?, "size": 4 << 20 });
        let mut bytes = Vec::new();
        let is_whole = loop {
            let Ok(chunk) = self.cdp.ask::<Value>(&session, "IO.read", stream.clone()).await else { break false };
            let data = chunk["data"].as_str().unwrap_or_default();
            if chunk["base64Encoded"] != true {
                bytes.extend(data.as_bytes());
            } else if BASE64_STANDARD.decode_vec(data, &mut bytes).is_err() {
                break false;
            }
            if chunk["eof"] == true || bytes.len() > SIZE_LIMIT {
                break chunk["eof"] == true;
            }
        };
        self.cdp.post(&session, "IO.close", stream);
        is_whole.then_some(bytes)
    }
}
