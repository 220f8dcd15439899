//! A manifest as it is cached and embedded. Scanning every tool's JSON would be a sixth of the server's
//! start, so each part that a start needs is cut out beforehand.
//!
//! The lines are a checksum of the rest, the manifest without its tools, and then one for each tool: its
//! head, its entry in `tools/list` and its whole declaration, split by tabs.

use std::borrow::Cow;

use serde_json::json;

use super::declaration::Declaration;
use crate::shapes::manifest::{Class, Manifest, Tool};

pub fn write(mut manifest: Manifest) -> String {
    let tools = std::mem::take(&mut manifest.tools);
    let line = |tool: &Tool| {
        let head = json!({ "name": tool.name, "aliases": tool.aliases, "listens": tool.listens });
        format!("\n{head}\t{}\t{}", listed(tool), json!(tool))
    };
    let body = json!(manifest).to_string() + &tools.iter().map(line).collect::<String>();
    format!("{}\n{body}", checksum(&body))
}

/// `keep` borrows from an embedded text, and copies from any other. A damaged one gives nothing.
pub fn read<'t>(text: &'t str, keep: impl Fn(&'t str) -> Cow<'static, str>) -> Option<Manifest<Declaration>> {
    let (_, body) = text.trim_end().split_once('\n').filter(|(sum, body)| *sum == checksum(body))?;
    let mut lines = body.split('\n');
    let manifest = serde_json::from_str(lines.next()?).ok()?;
    let declaration = |line: &'t str| {
        let (head, rest) = line.split_once('\t')?;
        let (listed, json) = rest.split_once('\t')?;
        Some(Declaration::new(serde_json::from_str(head).ok()?, keep(listed), keep(json)))
    };
    Some(Manifest { tools: lines.map(declaration).collect::<Option<_>>()?, ..manifest })
}

fn checksum(body: &str) -> String {
    format!("{:08x}", crc32fast::hash(body.as_bytes()))
}

/// Every byte is paid for on each request to the model, so this leaves out that unknown arguments are refused.
fn listed(tool: &Tool) -> String {
    let annotations = match tool.class {
        Class::Read => json!({ "readOnlyHint": true }),
        _ => json!({ "readOnlyHint": false, "destructiveHint": tool.destructive }),
    };
    let Tool { name, description, schema, .. } = tool;
    let entry = json!({ "name": name, "description": description, "inputSchema": schema, "annotations": annotations });
    entry.to_string().replace(r#","additionalProperties":false"#, "")
}
