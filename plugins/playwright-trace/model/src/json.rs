//! JSON as JavaScript writes it, and scanning it without recursion.

use std::borrow::Cow;

/// The index just past the string literal that opens at `start`.
pub fn string_end(json: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        match *json.get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// The text of a string literal, given with its quotes.
pub fn unquote(literal: &str) -> Cow<'_, str> {
    let inner = &literal[1..literal.len() - 1];
    if !inner.contains('\\') {
        return Cow::Borrowed(inner);
    }
    serde_json::from_str(&mend_surrogates(literal)).map_or(Cow::Borrowed(inner), Cow::Owned)
}

/// Replaces escapes of half a character, which JavaScript writes when it clips an emoji and Rust refuses.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let bytes = json.as_bytes();
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut at = 0;
    while let Some(gap) = bytes.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += gap;
        at += match unit(at) {
            Some(0xd800..=0xdbff) if matches!(unit(at + 6), Some(0xdc00..=0xdfff)) => 12,
            Some(0xd800..=0xdfff) => {
                mended.to_mut().replace_range(at..at + 6, "\\ufffd");
                6
            }
            _ => 2,
        };
    }
    mended
}

/// A string literal that is a value.
pub struct StringValue<'a> {
    /// The nearest key before it, without quotes.
    pub key: &'a str,
    /// Whether it directly follows that key, and is no item of a list.
    pub is_member: bool,
    /// Where the literal starts.
    pub start: usize,
    /// The literal, with its quotes.
    pub literal: &'a str,
}

/// The string values of a JSON text, in order and at any depth.
pub fn string_values(json: &str) -> impl Iterator<Item = StringValue<'_>> {
    let bytes = json.as_bytes();
    let (mut at, mut key) = (0, "");
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes[at..].iter().position(|byte| *byte == b'"')?;
            let is_member = json[at..start].trim_ascii() == ":";
            at = string_end(bytes, start)?;
            if !json[at..].trim_ascii_start().starts_with(':') {
                return Some(StringValue { key, is_member, start, literal: &json[start..at] });
            }
            key = &json[start + 1..at - 1];
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_is_mended_and_a_whole_one_kept() {
        assert_eq!(unquote(r#""a\ud83d""#), "a\u{fffd}");
        assert_eq!(unquote(r#""\udf75\ud83c\udf75""#), "\u{fffd}🍵");
        assert_eq!(unquote(r#""\\ud83d""#), r"\ud83d");
    }

    #[test]
    fn values_know_their_keys() {
        let values = string_values(r#"{"a" : "x\"", "b": ["y", {"c": 1}, "z"]}"#);
        let seen: Vec<_> = values.map(|value| (value.key, value.is_member, value.literal)).collect();
        assert_eq!(seen, [("a", true, r#""x\"""#), ("b", false, r#""y""#), ("c", false, r#""z""#)]);
    }
}
