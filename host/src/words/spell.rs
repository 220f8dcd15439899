//! From arguments to words.

use std::borrow::Cow;

use serde_json::Value;

use super::hyphenated;
use super::parse::parse_arguments;
use crate::dispatch::Arguments;
use crate::mask::is_unprintable;
use crate::shapes::manifest::Tool;

/// The command for a call: with positionals where they read back the same, else with flags only.
pub fn spell(tool: &Tool, arguments: &Arguments) -> Vec<String> {
    let by_position = |name: &&String| arguments.get(*name).is_some_and(|value| !as_word(value).starts_with('-'));
    let positionals: Vec<_> = tool.positionals.iter().filter(by_position).collect();
    let mut words: Vec<_> = positionals.iter().map(|name| as_word(&arguments[*name])).collect();
    words.extend(flags(arguments.iter().filter(|(name, _)| !positionals.contains(name))));
    if parse_arguments(tool, &words, &Arguments::new()).ok().as_ref() != Some(arguments) {
        words = flags(arguments.iter());
    }
    words.insert(0, hyphenated(&tool.name));
    words
}

fn flags<'a>(arguments: impl Iterator<Item = (&'a String, &'a Value)>) -> Vec<String> {
    let flag = |(name, value): (&String, &Value)| match (hyphenated(name), value, as_word(value)) {
        (name, Value::Bool(true), _) => vec![format!("--{name}")],
        (name, Value::Bool(false), _) => vec![format!("--no-{name}")],
        (name, _, word) if word.starts_with('-') => vec![format!("--{name}={word}")],
        (name, _, word) => vec![format!("--{name}"), word],
    };
    arguments.flat_map(flag).collect()
}

fn as_word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// One word for a POSIX shell, on one line. Refs and URLs stay bare where they safely can.
pub fn shell_quoted(word: &str) -> Cow<'_, str> {
    let is_safe = |each: char| each.is_ascii_alphanumeric() || "@%+=:,./_-".contains(each);
    let needs_escape = |each: char| each.is_control() || is_unprintable(each);
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_safe) {
        return word.into();
    }
    if !word.contains(needs_escape) {
        return format!("'{}'", word.replace('\'', r"'\''")).into();
    }
    let escape = |each: char| match each {
        '\n' => r"\n".to_owned(),
        '\'' | '\\' => format!(r"\{each}"),
        _ if needs_escape(each) => each.to_string().bytes().map(|byte| format!(r"\{byte:03o}")).collect(),
        _ => each.to_string(),
    };
    format!("$'{}'", word.chars().map(escape).collect::<String>()).into()
}
