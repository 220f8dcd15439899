//! Values that are known to be secret, however they have been escaped.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use super::names::is_no_value;
use super::{LABEL_START, MASKED, Span, marker_length};

/// A shorter value is masked only as a whole word.
const DISTINCTIVE_BYTES: usize = 8;
/// A shorter value is masked only where it is all of a quoted text or of a parameter.
const WORD_BYTES: usize = 4;
/// This much of a long value's start counts as the value, which also bounds what a near miss can cost.
const CONVINCING_BYTES: usize = 128;
/// How many of a value's first letters and digits, which are never escaped, it is looked up by.
const LEAD_BYTES: usize = 4;

pub struct Known {
    by_lead: BTreeMap<Vec<u8>, Vec<Value>>,
    /// For each byte of a text, the lengths of the leads that can start there, as bits.
    lead_lengths: [u8; 256],
}

struct Value {
    text: String,
    replacement: String,
}

impl Default for Known {
    fn default() -> Self {
        Self { by_lead: BTreeMap::new(), lead_lengths: [0; 256] }
    }
}

impl Known {
    pub fn new(secrets: impl IntoIterator<Item = (String, Option<String>)>) -> Self {
        let mut known = Self::default();
        for (text, label) in secrets {
            let replacement = label.as_ref().map_or(MASKED.to_owned(), |label| format!("{LABEL_START}{label}>"));
            let decoded =
                percent_decode_str(&text).decode_utf8().ok().filter(|decoded| *decoded != text).map(String::from);
            for text in [text].into_iter().chain(decoded) {
                if !text.trim().is_empty() && (label.is_some() || !is_no_value(&text)) {
                    known.add(Value { text, replacement: replacement.clone() });
                }
            }
        }
        known
    }

    pub fn is_exactly(&self, text: &str) -> bool {
        self.by_lead.get(lead(text)).is_some_and(|values| values.iter().any(|value| value.text == text))
    }

    pub fn find<'k>(&'k self, text: &str, edits: &mut Vec<(Span, &'k str)>) {
        if self.by_lead.is_empty() {
            return;
        }
        let bytes = text.as_bytes();
        let mut at = 0;
        while at < bytes.len() {
            if let Some(length) = (bytes[at] == b'<').then(|| marker_length(&text[at..])).flatten() {
                at += length;
                continue;
            }
            let (start, lengths) = (at, self.lead_lengths[usize::from(bytes[at])]);
            at += 1;
            if lengths == 0 {
                continue;
            }
            let leads = (0..=LEAD_BYTES).filter(|length| lengths & (1 << length) != 0);
            for value in leads.filter_map(|length| self.by_lead.get(bytes.get(start..start + length)?)).flatten() {
                let span = match_length(&text[start..], &value.text).map(|length| start..start + length);
                if let Some(span) = span.filter(|span| stands_apart(bytes, span, value.text.len())) {
                    // Values may overlap, so the search goes on inside a match.
                    at = at.max(span.end.saturating_sub(CONVINCING_BYTES));
                    edits.push((span, &value.replacement));
                }
            }
        }
    }

    fn add(&mut self, value: Value) {
        let lead = lead(&value.text).to_vec();
        let escapes: &[u8] = if lead.is_empty() { b"%\\&+" } else { &[] };
        for first in value.text.as_bytes()[..1].iter().chain(escapes) {
            self.lead_lengths[usize::from(*first)] |= 1 << lead.len();
        }
        self.by_lead.entry(lead).or_default().push(value);
    }
}

fn lead(text: &str) -> &[u8] {
    &text.as_bytes()[..text.bytes().take(LEAD_BYTES).take_while(u8::is_ascii_alphanumeric).count()]
}

/// Keeps a short secret such as `1` or `test` from shredding refs, numbers and longer words.
fn stands_apart(bytes: &[u8], span: &Span, length: usize) -> bool {
    let (before, after) = (&bytes[..span.start], bytes.get(span.end).copied());
    match length {
        DISTINCTIVE_BYTES.. => true,
        WORD_BYTES.. => {
            let follows_word = before.last().is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'@');
            let follows_escape = matches!(before, [.., b'%', _, _] | [.., b'\\', b'n' | b'r' | b't']);
            (!follows_word || follows_escape) && !after.is_some_and(|byte| byte.is_ascii_alphanumeric())
        }
        _ => matches!(
            (before.last(), after),
            (None, None) | (Some(b'"'), Some(b'"' | b'\\')) | (Some(b'\''), Some(b'\''))
        ),
    }
}

/// How much of the text's start spells the secret.
fn match_length(text: &str, secret: &str) -> Option<usize> {
    if text.starts_with(secret) {
        return Some(secret.len());
    }
    let mut at = 0;
    for each in secret.chars() {
        let rest = &text[at..];
        let plain = rest.starts_with(each).then(|| each.len_utf8());
        match if each.is_ascii_alphanumeric() { plain } else { escape_length(rest, each).or(plain) } {
            Some(length) => at += length,
            None => return (at >= CONVINCING_BYTES).then_some(at),
        }
    }
    Some(at)
}

/// The length of the URL, JSON or HTML escape of that character with which the text starts.
fn escape_length(text: &str, each: char) -> Option<usize> {
    let spelt =
        |escape: String| text.get(..escape.len()).filter(|head| head.eq_ignore_ascii_case(&escape)).map(str::len);
    match text.bytes().next()? {
        b'+' if each == ' ' => Some(1),
        b'%' => ["%", "%25"]
            .into_iter()
            .find_map(|percent| spelt(each.to_string().bytes().map(|byte| format!("{percent}{byte:02x}")).collect())),
        b'\\' if each == '\\' => text.starts_with(r"\\").then_some(2),
        b'\\' => {
            let letter = match each {
                '\n' => 'n',
                '\r' => 'r',
                '\t' => 't',
                other => other,
            };
            [r"\", r"\\", r"\\\"].into_iter().find_map(|slashes| {
                let units = each.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("{slashes}u{unit:04x}")).collect();
                spelt(format!("{slashes}{letter}")).or_else(|| spelt(units))
            })
        }
        b'&' => {
            let code = u32::from(each);
            let named = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot"), ('\'', "apos"), ('\u{a0}', "nbsp")];
            let name = named.into_iter().find(|(meant, _)| *meant == each).map(|(_, name)| format!("&{name};"));
            name.into_iter()
                .chain([format!("&#{code};"), format!("&#{code:03};"), format!("&#x{code:x};")])
                .find_map(spelt)
        }
        _ => None,
    }
}
