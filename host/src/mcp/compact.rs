//! `serve --compact`: one tool that looks the others up, and one that calls them.

use std::cmp::Reverse;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::dispatch::{Arguments, CALL_TOOL, FIND_TOOLS, Invocation};
use crate::failure::{Failure, Result};
use crate::mask::{one_line, printable};
use crate::packs::{Catalog, Pack};
use crate::shapes::manifest::Tool;

pub const INSTRUCTIONS: &str = "Look the tools that are named here up with find_tools, and run them with call_tool.";
const MAX_DEFINITIONS: usize = 5;
/// With the closing line, a reply stays under 10 KiB.
const MAX_BYTES: usize = 9 << 10;
const MAX_OTHERS: usize = 15;

pub fn tools() -> String {
    let find = json!({
        "name": FIND_TOOLS,
        "description": "Look up tools for debugging web apps. Gives the description and schema of the best matches; \
            with no query, the names of all tools.",
        "inputSchema": {
            "type": "object",
            "properties": { "query": { "type": "string", "description": "Names of tools, or words for the task" } },
        },
        "annotations": { "readOnlyHint": true },
    });
    let call = json!({
        "name": CALL_TOOL,
        "description": "Run a tool that find_tools gave.",
        "inputSchema": {
            "type": "object",
            "properties": {
                "name": { "type": "string" },
                "arguments": { "type": "object", "description": "As the tool's schema says" },
            },
            "required": ["name"],
        },
        "annotations": { "readOnlyHint": false, "destructiveHint": true },
    });
    json!([find, call]).to_string()
}

/// The call that the arguments of `call_tool` stand for.
pub fn unwrap(arguments: &Arguments) -> Result<Invocation> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Call {
        name: String,
        #[serde(default)]
        arguments: Value,
    }
    let Call { name, arguments } = read(CALL_TOOL, arguments)?;
    let arguments: serde_json::Result<Option<Arguments>> = match arguments {
        // Models often quote an object whose schema they were not given.
        Value::String(json) => serde_json::from_str(&json),
        other => serde_json::from_value(other),
    };
    let arguments = arguments.map_err(|_| Failure::invalid("`arguments` must be an object"))?;
    Ok(Invocation::new(&name, arguments.unwrap_or_default()))
}

pub fn find(catalog: &Catalog, arguments: &Arguments) -> Result<String> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Find {
        #[serde(default)]
        query: String,
    }
    let query = read::<Find>(FIND_TOOLS, arguments)?.query.to_lowercase();
    let words: Vec<_> =
        query.split(|each: char| !each.is_alphanumeric() && !"_-".contains(each)).filter(|w| !w.is_empty()).collect();
    let named: Option<Vec<_>> = words.iter().map(|word| Some(catalog.command(word)?.0.tool)).collect();
    let text = match named.unwrap_or_else(|| ranked(catalog, &words)) {
        _ if words.is_empty() => overview(catalog),
        found if found.is_empty() => format!("No tool matches. These are all:\n{}", overview(catalog)),
        found => definitions(&found),
    };
    Ok(printable(&text).into_owned())
}

fn read<T: DeserializeOwned>(tool: &str, arguments: &Arguments) -> Result<T> {
    serde_json::from_value(Value::Object(arguments.clone())).map_err(|why| Failure::invalid(format!("{tool}: {why}")))
}

fn overview(catalog: &Catalog) -> String {
    let line = |pack: &Arc<Pack>| {
        let tools = pack.manifest.tools.iter().filter(|tool| tool.head.listens.is_none());
        let names: Vec<_> = tools.map(|tool| tool.head.name.as_str()).collect();
        format!("{}: {}\n  {}", pack.config.name, one_line(&pack.manifest.description), names.join(", "))
    };
    let mut text = catalog.packs.iter().map(line).collect::<Vec<_>>().join("\n");
    if text.len() > MAX_BYTES {
        text.replace_range(text.floor_char_boundary(MAX_BYTES).., "… (cut; a query searches all tools)");
    }
    text
}

/// A word counts for more in a name than in a description, and for more if few tools have it.
fn ranked<'a>(catalog: &'a Catalog, words: &[&str]) -> Vec<&'a Tool> {
    let mut scored: Vec<_> =
        catalog.listed().map(|entry| (0, entry.tool, entry.tool.description.to_lowercase())).collect();
    for word in words {
        let word = word.replace('-', "_");
        let weight = |tool: &Tool, description: &str| match () {
            () if tool.name == word => 6,
            () if tool.name.contains(&word) => 3,
            () => usize::from(description.contains(&word)),
        };
        let holders = scored.iter().filter(|(_, tool, description)| weight(tool, description) > 0).count();
        for (score, tool, description) in &mut scored {
            *score += weight(tool, description) * 1000 / holders.max(1);
        }
    }
    scored.sort_by_key(|(score, ..)| Reverse(*score));
    scored.into_iter().filter(|(score, ..)| *score > 0).map(|(_, tool, _)| tool).collect()
}

fn definitions(found: &[&Tool]) -> String {
    let (mut lines, mut bytes) = (Vec::new(), 0);
    for tool in found.iter().take(MAX_DEFINITIONS) {
        let line =
            json!({ "name": tool.name, "description": tool.description, "inputSchema": tool.schema }).to_string();
        bytes += line.len();
        if bytes > MAX_BYTES && !lines.is_empty() {
            break;
        }
        lines.push(line);
    }
    let others: Vec<_> = found[lines.len()..].iter().take(MAX_OTHERS).map(|tool| tool.name.as_str()).collect();
    lines.extend((!others.is_empty()).then(|| format!("Also, to look up by name: {}", others.join(", "))));
    lines.join("\n")
}
