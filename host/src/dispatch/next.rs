//! The `Next:` line: a call that can be run as printed, on the interface that the caller is using.

use serde_json::{Value, json};

use super::{Arguments, Invocation};
use crate::failure::Failure;
use crate::mask::{self, Masker};
use crate::packs::Catalog;
use crate::shapes::manifest::{TARGET_ARGUMENT, Tool};
use crate::shapes::reply::Next;
use crate::words;

/// The caller has a longer argument already, and repeating it would crowd the reply out.
const MAX_ARGUMENT_BYTES: usize = 2000;
const MAX_NOTE_BYTES: usize = 500;

pub const FIND_TOOLS: &str = "find_tools";
pub const CALL_TOOL: &str = "call_tool";

pub enum Interface {
    Mcp,
    /// MCP with only [`FIND_TOOLS`] and [`CALL_TOOL`].
    Compact,
    /// With the flags, such as `--cdp`, without which a command would go elsewhere.
    Shell {
        flags: Vec<String>,
    },
}

pub fn after_failure(
    catalog: &Catalog,
    interface: &Interface,
    asked: &Invocation,
    failure: &Failure,
    masker: &Masker,
) -> String {
    let print = |next: Next| print(catalog, interface, asked, next, masker);
    let own = failure.next.as_deref().cloned().map(|mut next| {
        // A guess at a misspelt tool keeps the arguments that it was given.
        if let Some(entry) =
            next.tool.as_ref().filter(|_| failure.kind == "unknown-tool").and_then(|tool| catalog.get(tool))
            && catalog.get(&asked.tool).is_none()
        {
            next.arguments = taken_by(entry.tool, asked.arguments.clone());
        }
        next
    });
    own.and_then(print)
        .or_else(|| remedy(catalog, asked, &failure.kind).and_then(print))
        .or_else(|| fallback(catalog, interface, asked, &failure.kind).and_then(print))
        .unwrap_or_else(|| match interface {
            Interface::Mcp => "tools/list".to_owned(),
            Interface::Compact => format!("{FIND_TOOLS} {{}}"),
            Interface::Shell { flags } => {
                let command = catalog.get(&asked.tool).map(|entry| words::hyphenated(&entry.tool.name));
                shell_line(["help".to_owned()].into_iter().chain(command).collect(), flags, masker)
            }
        })
}

/// Gives nothing if the tool is not enabled.
pub fn print(
    catalog: &Catalog,
    interface: &Interface,
    asked: &Invocation,
    next: Next,
    masker: &Masker,
) -> Option<String> {
    let Next { tool, mut arguments, note } = asked.resolve(next);
    let tool = catalog.get(&tool?)?.tool;
    // Each value is masked by itself: an argument called `secret` holds a secret's name, which the call needs.
    for (name, value) in &mut arguments {
        *value = match value.to_string() {
            json if json.len() > MAX_ARGUMENT_BYTES => format!("<the same {name}>").into(),
            json => serde_json::from_str(&masker.mask(&json)).ok()?,
        };
    }
    let mut line = match interface {
        Interface::Mcp => format!("{} {}", tool.name, Value::Object(arguments)),
        Interface::Compact => format!("{CALL_TOOL} {}", json!({ "name": tool.name, "arguments": arguments })),
        Interface::Shell { flags } => shell_line(words::spell(tool, &arguments), flags, masker),
    };
    if let Some(note) = note {
        let note = masker.mask(&note);
        line = format!("{line}  # {}", &note[..note.floor_char_boundary(MAX_NOTE_BYTES)]);
    }
    Some(mask::one_line(&line))
}

fn shell_line(mut words: Vec<String>, flags: &[String], masker: &Masker) -> String {
    words.extend(flags.iter().map(|flag| masker.mask(flag).into_owned()));
    words.iter().fold("tabscope".to_owned(), |line, word| format!("{line} {}", words::shell_quoted(word)))
}

fn remedy(catalog: &Catalog, asked: &Invocation, kind: &str) -> Option<Next> {
    let mut next = catalog.remedy(kind)?.clone();
    let takes_target = |tool: &String| catalog.get(tool).is_some_and(|entry| words::takes(entry.tool, TARGET_ARGUMENT));
    if let Some(target) = asked.arguments.get(TARGET_ARGUMENT).filter(|_| next.tool.as_ref().is_some_and(takes_target))
    {
        next.arguments.entry(TARGET_ARGUMENT).or_insert(target.clone());
    }
    Some(next)
}

/// The same call with a word on when to repeat it, or nothing where the command's help serves better.
fn fallback(catalog: &Catalog, interface: &Interface, asked: &Invocation, kind: &str) -> Option<Next> {
    let mut next = Next::again();
    let note = match (kind, interface) {
        ("invalid-arguments" | "unknown-tool", Interface::Shell { .. }) => return None,
        ("invalid-arguments", _) => {
            let required = catalog.get(&asked.tool)?.tool.schema["required"].as_array().into_iter().flatten();
            for name in required.filter_map(Value::as_str).filter(|name| !asked.arguments.contains_key(*name)) {
                next = next.with(name, format!("<{name}>"));
            }
            "with the arguments corrected"
        }
        ("policy", _) => "only once the user has allowed it; do not work around the policy",
        ("cancelled", _) => return Some(next),
        _ => "once the cause is dealt with",
    };
    Some(next.note(note))
}

fn taken_by(tool: &Tool, mut arguments: Arguments) -> Arguments {
    arguments.retain(|name, _| words::takes(tool, name));
    arguments
}
