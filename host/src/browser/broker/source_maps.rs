//! Maps places in served scripts to their original files. Scripts and maps are fetched through the page,
//! so they come with its cookies and from its network.

use std::collections::HashMap;
use std::rc::Rc;

use base64::prelude::*;
use serde_json::{Value, json};
use sourcemap::{DecodedMap, locate_sourcemap_reference_slice};
use url::Url;

use super::tab::Tab;
use crate::browser::wire::Scope;
use crate::shapes::browser::SourcePosition;

const SIZE_LIMIT: usize = 64 << 20;
const MAPS_KEPT: usize = 64;

/// By script URL, for the present document.
#[derive(Default)]
pub struct SourceMaps(HashMap<String, Option<Rc<ScriptMap>>>);

struct ScriptMap {
    map: DecodedMap,
    /// What the map's relative sources are relative to.
    base: Url,
}

impl Tab {
    pub async fn map_sources(&self, scope: &Scope, positions: Vec<SourcePosition>) -> Vec<Option<SourcePosition>> {
        let mut mapped = Vec::new();
        for position in positions {
            let map = self.source_map(scope, &position.file).await;
            mapped.push(map.and_then(|map| map.original(&position)));
        }
        mapped
    }

    async fn source_map(&self, scope: &Scope, script: &str) -> Option<Rc<ScriptMap>> {
        if scope.reach.refusal(script).is_some() {
            return None;
        }
        if let Some(known) = self.state.borrow().source_maps.0.get(script) {
            return known.clone();
        }
        let map = self.load_source_map(scope, script).await.map(Rc::new);
        let maps = &mut self.state.borrow_mut().source_maps.0;
        if maps.len() >= MAPS_KEPT {
            maps.clear();
        }
        maps.insert(script.to_owned(), map.clone());
        map
    }

    async fn load_source_map(&self, scope: &Scope, script: &str) -> Option<ScriptMap> {
        let script = Url::parse(script).ok()?;
        let source = self.fetch(scope, &script).await?;
        let reference = locate_sourcemap_reference_slice(&source).ok()??;
        let (bytes, base) = match reference.get_url().strip_prefix("data:") {
            Some(inline) => (BASE64_STANDARD.decode(inline.split_once(";base64,")?.1).ok()?, script),
            None => {
                let address = script.join(reference.get_url()).ok()?;
                (self.fetch(scope, &address).await?, address)
            }
        };
        let map = tokio::task::spawn_blocking(move || sourcemap::decode_slice(&bytes)).await.ok()?.ok()?;
        Some(ScriptMap { map, base })
    }

    async fn fetch(&self, scope: &Scope, url: &Url) -> Option<Vec<u8>> {
        if !url.scheme().starts_with("http") || scope.reach.refusal(url.as_str()).is_some() {
            return None;
        }
        let (session, frame) = (self.session(), self.state.borrow().enter(None, scope).ok()?.id.clone());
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

impl ScriptMap {
    fn original(&self, position: &SourcePosition) -> Option<SourcePosition> {
        let (line, column) = (position.line.checked_sub(1)?, position.column.saturating_sub(1));
        let token = self.map.lookup_token(line, column)?;
        let source = token.get_source()?;
        // Vite names a module's file on disk in `file`, and gives its source as a bare name.
        let on_disk = match &self.map {
            DecodedMap::Regular(map) => map.get_file().filter(|file| file.starts_with('/') && file.ends_with(source)),
            _ => None,
        };
        let file =
            on_disk.map_or_else(|| self.base.join(source).map_or(source.to_owned(), String::from), str::to_owned);
        Some(SourcePosition { file, line: token.get_src_line() + 1, column: token.get_src_col() + 1 })
    }
}
