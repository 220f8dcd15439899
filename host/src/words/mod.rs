//! A tool's call as the words of a command, and back. The shell and the steps of other tools share this.

mod parse;
mod spell;

use serde_json::Value;

pub use self::parse::parse;
pub use self::spell::{shell_quoted, spell};
use crate::shapes::manifest::Tool;

pub const RESERVED_COMMANDS: [&str; 6] = ["serve", "pack", "demo", "skill", "help", "completions"];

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
