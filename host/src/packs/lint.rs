//! Checks a new pack's manifest. One schema that a client rejects can fail that client's whole request.

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;

use crate::dispatch::validator;
use crate::shapes::manifest::{Manifest, Tool};

const MAX_MANIFEST_BYTES: usize = 512 << 10;
const MAX_NAME_BYTES: usize = 48;
const MAX_REPLY_BYTES: usize = 1 << 20;
const REJECTED_KEYWORDS: [&str; 8] =
    ["$ref", "$dynamicRef", "$defs", "definitions", "const", "anyOf", "oneOf", "allOf"];

pub fn read_manifest(json: &str) -> Result<Manifest> {
    ensure!(json.len() <= MAX_MANIFEST_BYTES, "its manifest is larger than {MAX_MANIFEST_BYTES} bytes");
    let manifest: Manifest = serde_json::from_str(json).context("its manifest cannot be read")?;
    let mut names = BTreeSet::new();
    for tool in &manifest.tools {
        ensure!(names.insert(&tool.name), "it has two tools called `{}`", tool.name);
        check_tool(tool).with_context(|| format!("its tool `{}`", tool.name))?;
    }
    Ok(manifest)
}

fn check_tool(tool: &Tool) -> Result<()> {
    let is_plain = tool.name.starts_with(|first: char| first.is_ascii_lowercase())
        && tool.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'));
    ensure!(
        is_plain && tool.name.len() <= MAX_NAME_BYTES,
        "a name is at most {MAX_NAME_BYTES} lower-case letters, digits and underscores"
    );
    ensure!(tool.max_reply_bytes.is_none_or(|bytes| bytes <= MAX_REPLY_BYTES), "a reply is at most 1 MiB");
    ensure!(tool.schema["type"] == "object", "its schema must have the type object");
    check_schema(&tool.schema)?;
    let mentioned = tool.positionals.iter().chain(tool.paths.keys()).chain(tool.shorts.keys());
    if let Some(name) = mentioned.chain(tool.also_accepts.keys()).find(|name| tool.schema["properties"][name].is_null())
    {
        bail!("`{name}` is not in its schema");
    }
    validator(tool).map_err(|failure| anyhow!(failure))?;
    Ok(())
}

fn check_schema(schema: &Value) -> Result<()> {
    if let Some(keyword) = REJECTED_KEYWORDS.iter().find(|keyword| schema.get(keyword).is_some()) {
        bail!("some clients reject `{keyword}` in a schema");
    }
    ensure!(schema["type"].is_string(), "some clients reject a schema without exactly one `type`");
    ensure!(schema["type"] != "array" || schema["items"].is_object(), "some clients reject an array without `items`");
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        check_schema(property).with_context(|| format!("`{name}`"))?;
    }
    [&schema["items"], &schema["additionalProperties"]]
        .into_iter()
        .filter(|inner| inner.is_object())
        .try_for_each(check_schema)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    fn complaint(name: &str, argument: Value) -> Option<String> {
        let schema = json!({ "type": "object", "properties": { "a": argument } });
        let manifest = json!({ "tools": [{ "name": name, "schema": schema }] });
        super::read_manifest(&manifest.to_string()).err().map(|error| format!("{error:#}"))
    }

    #[test]
    fn refuses_what_clients_reject() {
        assert_eq!(complaint("fine", json!({ "type": "array", "items": { "type": "string" } })), None);
        for (name, argument, cause) in [
            ("Loud", json!({ "type": "string" }), "lower-case"),
            ("tool", json!({ "type": ["string", "null"] }), "`a`: some clients reject a schema without exactly one"),
            ("tool", json!({ "$ref": "https://example.com/schema" }), "`$ref`"),
            ("tool", json!({ "type": "array" }), "without `items`"),
            ("tool", json!({ "type": "array", "items": { "type": "string", "const": "x" } }), "`const`"),
            ("tool", json!({ "type": "string", "pattern": "(" }), "schema"),
        ] {
            let complaint = complaint(name, argument).unwrap();
            assert!(complaint.contains(cause), "{complaint}");
        }
    }
}
