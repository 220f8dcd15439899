//! Calls from one tool to another.

use std::time::Duration;

use serde_json::Value;

use super::bindings::tabscope::pack::tools;
use super::{Block, Guest};
use crate::dispatch::{Arguments, Invocation, Scope};
use crate::failure::{Failure, Result};
use crate::packs::Entry;
use crate::shapes::manifest::{Capability, TARGET_ARGUMENT};
use crate::shapes::reply::{NEXT, TEXT};
use crate::words;

const LISTENER_DEADLINE: Duration = Duration::from_secs(1);
const MAX_LISTENER_LINES: usize = 3;

impl tools::Host for Guest {
    async fn call(&mut self, tool: String, arguments: String) -> Result<Vec<Block>> {
        let scope = self.scope()?;
        scope.grant.require(Capability::Tools)?;
        let catalog = &scope.call.host.catalog;
        let entry = catalog.get(&tool).ok_or_else(|| catalog.unknown(&tool, str::to_owned))?;
        let grant = scope.grant.for_callee(entry)?;
        let invocation = Invocation::new(&tool, read_object(&arguments)?);
        // To the outermost caller, "this call again" would mean another call, so it is spelt out here.
        match scope.call.run(entry, &invocation.arguments, grant, entry.pack.config.deadline).await {
            Ok(mut blocks) => {
                for block in blocks.iter_mut().filter(|block| block.media_type == NEXT) {
                    block.body = serde_json::to_vec(&invocation.resolve(serde_json::from_slice(&block.body)?))?;
                }
                Ok(blocks)
            }
            Err(failure) => Err(Failure { next: failure.next.map(|next| invocation.resolve(*next).into()), ..failure }),
        }
    }

    async fn parse(&mut self, words: Vec<String>, given: String) -> Result<(String, String)> {
        let scope = self.scope()?;
        scope.grant.require(Capability::Tools)?;
        let Invocation { tool, arguments } = words::parse(&scope.call.host.catalog, &words, &read_object(&given)?)?;
        Ok((tool, Value::Object(arguments).to_string()))
    }

    async fn announce(&mut self, event: String, arguments: String) -> wasmtime::Result<Vec<String>> {
        let mut lines = Vec::new();
        if let Some(scope) = self.scope.as_ref().filter(|scope| scope.grant.require(Capability::Tools).is_ok()) {
            for listener in scope.call.host.catalog.listeners(&event) {
                lines.extend(tell(scope, listener, &arguments).await.unwrap_or_default());
            }
        }
        Ok(lines)
    }
}

async fn tell(scope: &Scope, listener: Entry<'_>, arguments: &str) -> Result<Vec<String>> {
    let mut arguments = read_object(arguments)?;
    if let Some(target) = &scope.target {
        arguments.entry(TARGET_ARGUMENT).or_insert(target.clone());
    }
    arguments.retain(|name, value| !value.is_null() && words::takes(listener.tool, name));
    let grant = scope.grant.for_listener(listener.pack)?;
    let blocks = scope.call.run(listener, &arguments, grant, LISTENER_DEADLINE).await?;
    let texts =
        blocks.iter().filter(|block| block.media_type == TEXT).filter_map(|block| str::from_utf8(&block.body).ok());
    Ok(texts.flat_map(str::lines).filter(|line| !line.is_empty()).take(MAX_LISTENER_LINES).map(str::to_owned).collect())
}

fn read_object(json: &str) -> Result<Arguments> {
    let object: Option<Arguments> = serde_json::from_str(json)
        .map_err(|error| Failure::invalid(format!("arguments are a JSON object: {error}")))?;
    Ok(object.unwrap_or_default())
}
