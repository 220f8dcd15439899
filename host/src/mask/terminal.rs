//! Keeping a page's control characters away from terminals and from the reply's line structure.

use std::borrow::Cow;

/// Controls other than newline and tab, Unicode's own line breaks, and overrides of the text's direction.
pub fn is_unprintable(each: char) -> bool {
    each.is_control() && !matches!(each, '\n' | '\t')
        || matches!(each, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Writes them as JSON does, so inside a JSON string they keep their meaning.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for each in text.replace("\r\n", "\n").chars() {
        match each {
            '\r' => shown.push('\n'),
            _ if is_unprintable(each) => shown.push_str(&format!("\\u{:04x}", u32::from(each))),
            _ => shown.push(each),
        }
    }
    shown.into()
}

pub fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], " ")
}
