//! Masking JSON in place, one literal at a time, so that it stays valid at any depth and keeps its layout.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use serde_json::Value;

use super::names::{self, Kind};
use super::{Masker, Span, replace, run_end};

/// How many strings deep JSON inside a string is still read as JSON.
pub const MAX_NESTING: usize = 4;

/// Whether a text is a JSON object, array or string.
pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '"']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// An open object or array.
#[derive(Default)]
struct Level<'t> {
    is_object: bool,
    /// The key whose value comes next.
    key: Option<&'t str>,
    /// What the key above says about the things in here.
    inherited: Option<Kind>,
    /// What a `name`, a `type` or the first item of a pair says about the value.
    named: Option<Kind>,
    is_cookie: bool,
    /// The literal under `value`, which waits for the end, because its name may follow it.
    value: Option<Span>,
    items: usize,
}

struct Walk<'m, 't> {
    masker: &'m Masker,
    text: &'t str,
    depth: usize,
    edits: Vec<(Span, String)>,
}

/// The text must be valid JSON.
pub fn mask<'t>(masker: &Masker, text: &'t str, depth: usize) -> Cow<'t, str> {
    let mut walk = Walk { masker, text, depth, edits: Vec::new() };
    let (mut level, mut outer) = (Level::default(), Vec::new());
    let mut at = 0;
    while let Some(byte) = text.as_bytes().get(at) {
        let mut end = at + 1;
        match byte {
            b'{' | b'[' => {
                let inherited = if level.is_object { level.key.and_then(names::kind_of) } else { level.inherited };
                outer.push(std::mem::replace(
                    &mut level,
                    Level { is_object: *byte == b'{', inherited, ..Level::default() },
                ));
            }
            b'}' | b']' => walk.close(std::mem::replace(&mut level, outer.pop().unwrap_or_default())),
            b',' => (level.key, level.items) = (None, level.items + 1),
            b'"' => {
                end = string_end(text, at);
                walk.literal(&mut level, at..end);
            }
            b'-' | b'0'..=b'9' => {
                end = run_end(text, at, |byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
                walk.literal(&mut level, at..end);
            }
            _ => {}
        }
        at = end;
    }
    replace(text, walk.edits)
}

impl<'t> Walk<'_, 't> {
    fn literal(&mut self, level: &mut Level<'t>, span: Span) {
        let raw = self.text[span.clone()].trim_matches('"');
        match level.key {
            None if level.is_object => {
                level.key = Some(raw);
                level.is_cookie |= ["domain", "httpOnly", "sameSite", "expires"].contains(&raw);
                // A password that happens to be a word must not rename a field.
                if !raw.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
                    self.edit(span, None);
                }
            }
            Some("value") => {
                let duplicate = level.value.replace(span);
                duplicate.into_iter().for_each(|span| self.edit(span, None));
            }
            Some("name" | "key" | "type") => {
                level.named = level.named.or(names::kind_of(raw));
                self.edit(span, None);
            }
            Some(key) => self.edit(span, names::kind_of(key)),
            // Headers also come as `["name", "value"]`.
            None => {
                let named =
                    std::mem::replace(&mut level.named, (level.items == 0).then(|| names::kind_of(raw)).flatten());
                let is_pair = level.items == 1 && self.text[span.end..].trim_start().starts_with(']');
                self.edit(span, named.filter(|_| is_pair).or(level.inherited.filter(|kind| *kind != Kind::Password)));
            }
        }
    }

    fn close(&mut self, level: Level) {
        let is_cookie = level.is_cookie || level.inherited == Some(Kind::Cookies);
        let kind = match level.named.or(level.inherited) {
            _ if is_cookie => Some(Kind::Password),
            // A URL's parameters are also listed as pairs.
            Some(Kind::Parameter(_)) if level.named.is_some() => Some(Kind::Session),
            kind => kind,
        };
        level.value.into_iter().for_each(|span| self.edit(span, kind));
    }

    fn edit(&mut self, span: Span, kind: Option<Kind>) {
        let literal = &self.text[span.clone()];
        let kind = kind.filter(|_| !self.masker.only_known);
        let value: Cow<str> = match literal.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            // Half a surrogate pair cannot be decoded, so such a string is read as it is written.
            Some(raw) if raw.contains('\\') => serde_json::from_str(literal).map_or(raw.into(), Cow::Owned),
            Some(raw) => raw.into(),
            None if literal.len() >= 4 && (kind == Some(Kind::Password) || self.masker.known.is_exactly(literal)) => {
                literal.into()
            }
            None => return,
        };
        let spans = kind.map(|kind| names::secret_parts(kind, &value)).unwrap_or_default();
        if let Cow::Owned(masked) = self.masker.mask_nested(&value, spans, self.depth + 1) {
            self.edits.push((span, Value::from(masked).to_string()));
        }
    }
}

fn string_end(text: &str, opening: usize) -> usize {
    let mut at = opening + 1;
    while let Some(offset) = memchr::memchr2(b'"', b'\\', &text.as_bytes()[at..]) {
        if text.as_bytes()[at + offset] == b'"' {
            return at + offset + 1;
        }
        at += offset + 2;
    }
    text.len()
}
