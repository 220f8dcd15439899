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

/// A name from a page, fit to stand inside a line of text.
pub fn inline(name: &str) -> String {
    clip(name, 80).replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ")
}

/// `1 commit`, `2 commits`, `3 boxes`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if noun.ends_with('x') || noun.ends_with("ch") { "es" } else { "s" };
    format!("{count} {noun}{}", if count == 1 { "" } else { ending })
}

/// The first items joined by commas, and how many more there are.
pub fn listed(items: &[String], most: usize) -> String {
    match items.split_at_checked(most) {
        Some((shown, more @ [_, ..])) => format!("{} and {} more", shown.join(", "), more.len()),
        _ => items.join(", "),
    }
}
