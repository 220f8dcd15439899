//! A tool's call as the words of a command, and back. The shell and the steps of other tools share this.

mod parse;
mod spell;

use serde_json::Value;

pub use self::parse::parse;
pub use self::spell::{shell_quoted, spell};
use crate::packs::{Catalog, Entry};
use crate::shapes::manifest::Tool;

pub const RESERVED_COMMANDS: [&str; 6] = ["serve", "pack", "demo", "skill", "help", "completions"];

/// The tool behind a command or an alias, with the words that the alias implies.
pub fn find_command<'a>(catalog: &'a Catalog, command: &str) -> Option<(Entry<'a>, Vec<String>)> {
    let by_alias = |entry: Entry<'a>| {
        let alias = entry.tool.aliases.iter().find(|alias| alias_words(alias).next() == Some(command))?;
        Some((entry, alias_words(alias).skip(1).map(str::to_owned).collect()))
    };
    let by_name = catalog.get(&command.replace('-', "_")).map(|entry| (entry, Vec::new()));
    by_name.or_else(|| catalog.listed().find_map(by_alias))
}

pub fn alias_words(alias: &str) -> impl Iterator<Item = &str> {
    alias.split_whitespace()
}

/// `root_uid` and `rootUid` both become `root-uid`.
pub fn hyphenated(name: &str) -> String {
    let mut word = String::new();
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && follows_lower_case {
            word.push('-');
        }
        follows_lower_case = letter.is_ascii_lowercase() || letter.is_ascii_digit();
        word.push(if letter == '_' { '-' } else { letter.to_ascii_lowercase() });
    }
    word
}

pub fn properties(tool: &Tool) -> impl Iterator<Item = (&String, &Value)> {
    tool.schema["properties"].as_object().into_iter().flatten()
}

pub fn takes(tool: &Tool, argument: &str) -> bool {
    !tool.schema["properties"][argument].is_null()
}

pub fn requires(tool: &Tool, argument: &str) -> bool {
    tool.schema["required"].as_array().is_some_and(|names| names.iter().any(|name| name == argument))
}

pub fn type_of<'a>(tool: &'a Tool, argument: &str) -> &'a str {
    tool.schema["properties"][argument]["type"].as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests;
