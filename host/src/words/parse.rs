//! From words to arguments. A general flag parser will not do: scripts and page text may start with a hyphen,
//! and the first positional may be left out.

use serde_json::Value;

use super::{hyphenated, properties, requires, takes, type_of};
use crate::dispatch::{Arguments, Invocation};
use crate::failure::{Failure, Result};
use crate::nearest::nearest;
use crate::packs::Catalog;
use crate::shapes::manifest::{TARGET_ARGUMENT, Tool};

/// The first word is the command. `given` holds settled arguments, of which the tool gets those that it takes.
pub fn parse(catalog: &Catalog, words: &[String], given: &Arguments) -> Result<Invocation> {
    let (command, rest) = words.split_first().ok_or_else(|| Failure::invalid("there is no command"))?;
    let Some((entry, implied)) = catalog.command(command) else {
        return Err(catalog.unknown(command, hyphenated));
    };
    let arguments = parse_arguments(entry.tool, &[&implied, rest].concat(), given)?;
    Ok(Invocation::new(&entry.tool.name, arguments))
}

pub(super) fn parse_arguments(tool: &Tool, words: &[String], given: &Arguments) -> Result<Arguments> {
    let mut parser = Parser { tool, arguments: Arguments::new() };
    let mut loose = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match as_flag(word) {
            _ if word == "--" => loose.extend(words.by_ref()),
            Some(Flag::Long(name, value)) => parser.long(name, value, &mut words)?,
            Some(Flag::Short(letters)) if parser.short_name(letters).is_some() || loose_is_full(tool, &loose) => {
                parser.shorts(letters, &mut words)?;
            }
            Some(Flag::Short(letters)) if letters.len() == 1 => return Err(parser.unknown(word)),
            _ => loose.push(word),
        }
    }
    for (name, value) in given.iter().filter(|(name, value)| takes(tool, name) && !value.is_null()) {
        parser.arguments.entry(name).or_insert(value.clone());
    }
    parser.positionals(&loose)?;
    Ok(parser.arguments)
}

fn loose_is_full(tool: &Tool, loose: &[&str]) -> bool {
    !tool.last_takes_rest && loose.len() >= tool.positionals.len()
}

pub(super) enum Flag<'a> {
    Long(&'a str, Option<&'a str>),
    Short(&'a str),
}

/// Negative numbers, a lone hyphen and phrases are values.
pub(super) fn as_flag(word: &str) -> Option<Flag<'_>> {
    let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
    let is_name = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(|each| each.is_ascii_alphanumeric() || "-_".contains(each))
    };
    match name.strip_prefix("--") {
        Some(name) => is_name(name).then_some(Flag::Long(name, value)),
        None => is_name(name.strip_prefix('-')?).then(|| Flag::Short(&word[1..])),
    }
}

struct Parser<'t> {
    tool: &'t Tool,
    arguments: Arguments,
}

impl<'t> Parser<'t> {
    fn long<'w>(
        &mut self,
        flag: &str,
        value: Option<&'w str>,
        words: &mut impl Iterator<Item = &'w str>,
    ) -> Result<()> {
        let find =
            |flag: &str| properties(self.tool).map(|(name, _)| name).find(|name| hyphenated(name) == hyphenated(flag));
        let negated = flag.strip_prefix("no-").and_then(find).filter(|name| type_of(self.tool, name) == "boolean");
        match (find(flag), negated) {
            (Some(name), _) => self.flag(name, value, words),
            (None, Some(name)) if value.is_none() => self.set(name, "false"),
            _ => Err(self.unknown(&format!("--{flag}"))),
        }
    }

    /// `-iC`, `-d 8`, `-d8` and `-d=8`.
    fn shorts<'w>(&mut self, mut letters: &'w str, words: &mut impl Iterator<Item = &'w str>) -> Result<()> {
        while let Some(letter) = letters.chars().next() {
            let name = self.short_name(letters).ok_or_else(|| self.unknown(&format!("-{letter}")))?;
            letters = &letters[letter.len_utf8()..];
            if type_of(self.tool, name) != "boolean" {
                let value = (!letters.is_empty()).then(|| letters.strip_prefix('=').unwrap_or(letters));
                return self.flag(name, value, words);
            }
            self.set(name, "true")?;
        }
        Ok(())
    }

    fn short_name(&self, letters: &str) -> Option<&'t String> {
        self.tool.shorts.iter().find(|(_, letter)| letters.starts_with(**letter)).map(|(name, _)| name)
    }

    fn flag<'w>(
        &mut self,
        name: &str,
        value: Option<&'w str>,
        words: &mut impl Iterator<Item = &'w str>,
    ) -> Result<()> {
        let is_own_flag = |word: &&str| matches!(as_flag(word), Some(Flag::Long(flag, _)) if properties(self.tool).any(|(name, _)| hyphenated(name) == flag));
        let value = match value {
            None if type_of(self.tool, name) == "boolean" => Some("true"),
            None => words.next().filter(|word| !is_own_flag(word)),
            written => written,
        };
        self.set(name, value.ok_or_else(|| Failure::invalid(format!("--{} needs a value", hyphenated(name))))?)
    }

    fn set(&mut self, name: &str, word: &str) -> Result<()> {
        let schema = &self.tool.schema["properties"][name];
        let value = match read(schema, word) {
            Value::Array(items) => Value::Array(items),
            Value::String(text) if self.tool.also_accepts.get(name).is_some_and(|also| also["type"] == "string") => {
                text.into()
            }
            _ if schema["type"] == "array" => vec![read(&schema["items"], word)].into(),
            value => value,
        };
        match (self.arguments.get_mut(name), value) {
            (None, value) => drop(self.arguments.insert(name.to_owned(), value)),
            (Some(Value::Array(items)), Value::Array(more)) => items.extend(more),
            (Some(before), value) if *before == value => {}
            _ => return Err(Failure::invalid(format!("--{} is given twice", hyphenated(name)))),
        }
        Ok(())
    }

    fn positionals(&mut self, mut words: &[&str]) -> Result<()> {
        let tool = self.tool;
        let mut open: Vec<_> = tool.positionals.iter().filter(|name| !self.arguments.contains_key(*name)).collect();
        let last = tool.positionals.last().filter(|last| open.last() == Some(last));
        let is_open_ended = last.is_some_and(|last| tool.last_takes_rest || type_of(tool, last) == "array");
        if open.first().is_some_and(|first| *first == TARGET_ARGUMENT && !requires(tool, first)) {
            let others = &open[1..];
            let needed = others.iter().filter(|name| requires(tool, name)).count();
            let has_spare_word = words.len() > others.len() && !is_open_ended;
            if !(has_spare_word || words.len() > needed && looks_like_tab_id(words[0])) {
                open.remove(0);
            }
        }
        for (index, name) in open.iter().enumerate() {
            let count = if is_open_ended && index == open.len() - 1 { words.len() } else { words.len().min(1) };
            let (own, rest) = words.split_at(count);
            words = rest;
            if type_of(tool, name) == "array" && !(tool.last_takes_rest && tool.also_accepts.contains_key(*name)) {
                own.iter().try_for_each(|word| self.set(name, word))?;
            } else if !own.is_empty() {
                self.set(name, &own.join(" "))?;
            }
        }
        let Some(extra) = words.first() else { return Ok(()) };
        let command = hyphenated(&tool.name);
        Err(Failure::invalid(format!("{command} has no place for {extra:?}; a value with spaces needs quotes")))
    }

    fn unknown(&self, flag: &str) -> Failure {
        let flags: Vec<_> = properties(self.tool).map(|(name, _)| format!("--{}", hyphenated(name))).collect();
        let advice = match nearest(flag, flags.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean {meant}?"),
            None => "a value that starts with a hyphen goes after --".to_owned(),
        };
        Failure::invalid(format!("{} has no flag {flag}; {advice}", hyphenated(&self.tool.name)))
    }
}

/// A word that is not of the wanted type stays text, for validation to complain about.
fn read(schema: &Value, word: &str) -> Value {
    let value = match schema["type"].as_str() {
        Some("integer" | "number") => {
            word.parse::<i64>().map(Value::from).or(word.parse::<f64>().map(Value::from)).ok()
        }
        Some("boolean") => word.parse::<bool>().ok().map(Value::from),
        Some("array") => serde_json::from_str(word).ok().filter(Value::is_array),
        Some("object") => serde_json::from_str(word).ok().filter(Value::is_object),
        _ => None,
    };
    value.filter(|value| !value.is_null()).unwrap_or_else(|| word.into())
}

/// Words such as `face` and `added` are hex too, so an id is in upper case or has a digit.
fn looks_like_tab_id(word: &str) -> bool {
    let is_marked =
        word.bytes().any(|byte| byte.is_ascii_digit()) || word.bytes().all(|byte| byte.is_ascii_uppercase());
    (4..=32).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_hexdigit()) && is_marked
}
