//! Showing text that came from a page or a file.

use crate::secrets;

/// At most `limit` characters of a text, with an ellipsis if it had more. A text that is cut is masked first.
pub fn clip(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let masked = secrets::mask(text);
    match masked.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &masked[..end]),
        None => masked,
    }
}

/// A text in double quotes, with JSON's escapes, so that it cannot pass for a line of the reply.
pub fn quote(text: &str) -> String {
    crate::error::to_json(&text)
}
