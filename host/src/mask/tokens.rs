//! Secrets that give themselves away by their form.

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use super::{Span, run_end};

/// What issuers put before their tokens, and the least number of characters that follow.
const PREFIXES: [(&str, usize); 27] = [
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 20),
    ("glpat-", 20),
    ("npm_", 30),
    ("pypi-", 50),
    ("hf_", 30),
    ("sk-", 20),
    ("sk_live_", 8),
    ("sk_test_", 8),
    ("rk_live_", 8),
    ("rk_test_", 8),
    ("whsec_", 16),
    ("xoxb-", 10),
    ("xoxp-", 10),
    ("xoxa-", 10),
    ("xapp-", 10),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("ya29.", 20),
    ("GOCSPX-", 20),
    ("shpat_", 20),
    ("SG.", 40),
];

pub fn find(text: &str, spans: &mut Vec<Span>) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        let found = match bytes[at] {
            b':' if text[at..].starts_with("://") => userinfo(text, at + 3),
            b'-' if text[at..].starts_with("-----BEGIN ") => private_key(text, at),
            byte if byte.is_ascii_alphabetic() && starts_word(bytes, at) => {
                jwt(text, at).or_else(|| prefixed(text, at)).or_else(|| after_scheme(text, at))
            }
            _ => None,
        };
        at = found.as_ref().map_or(0, |span| span.end).max(at + 1);
        spans.extend(found);
    }
}

/// An escape such as `%20` or `\n` separates words too.
fn starts_word(bytes: &[u8], at: usize) -> bool {
    match bytes[..at] {
        [] | [.., b'%', _, _] | [.., b'\\', _] => true,
        [.., last] => !is_token_byte(last),
    }
}

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

/// Parts of base64 joined by dots, the first being JSON. One that was cut short still counts.
fn jwt(text: &str, start: usize) -> Option<Span> {
    let header_end = text[start..].starts_with("eyJ").then(|| run_end(text, start, is_token_byte))?;
    let end = (header_end - start >= 8).then(|| dotted_end(text, start))?;
    (end > header_end + 2).then_some(start..end)
}

fn prefixed(text: &str, start: usize) -> Option<Span> {
    let rest = &text.as_bytes()[start..];
    let (prefix, least) =
        PREFIXES.iter().find(|(prefix, _)| prefix.as_bytes()[0] == rest[0] && rest.starts_with(prefix.as_bytes()))?;
    let body_start = start + prefix.len();
    let end =
        if prefix.ends_with('.') { dotted_end(text, body_start) } else { run_end(text, body_start, is_token_byte) };
    let body = &text[body_start..end];
    // Class names such as `sk-fading-circle-with-3-dots` are made of short words.
    let has_long_word = body.split(['-', '_']).any(|word| word.len() >= (*least).min(16));
    (body.len() >= *least && has_long_word || body.len() > 100).then_some(start..end)
}

fn dotted_end(text: &str, start: usize) -> usize {
    start + text[start..run_end(text, start, |byte| is_token_byte(byte) || byte == b'.')].trim_end_matches('.').len()
}

/// The word after `Bearer` or `Basic`, unless that is prose.
fn after_scheme(text: &str, at: usize) -> Option<Span> {
    let rest = &text[at..];
    let scheme = ["Bearer ", "bearer ", "Bearer%20", "Basic "].into_iter().find(|scheme| rest.starts_with(scheme))?;
    let start = at + scheme.len();
    let end = run_end(text, start, |byte| is_token_byte(byte) || b".~+/=|".contains(&byte));
    let word = text[start..end].trim_end_matches('.');
    let is_secret = if scheme == "Basic " {
        let decoded = BASE64_STANDARD_NO_PAD
            .decode(word.trim_end_matches('='))
            .ok()
            .and_then(|bytes| String::from_utf8(bytes).ok());
        decoded.is_some_and(|pair| pair.len() >= 3 && pair.contains(':') && !pair.contains(char::is_control))
    } else {
        !word.ends_with('=') && word.len() >= 6 && !is_plain_word(word) || word.len() >= 16
    };
    is_secret.then_some(start..start + word.len())
}

pub fn is_plain_word(word: &str) -> bool {
    word.len() < 16 && word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}

/// The password in `https://user:password@host`, or a token in the user's place.
fn userinfo(text: &str, start: usize) -> Option<Span> {
    let end = run_end(text, start, |byte| !byte.is_ascii_whitespace() && !b"/?#\"\\<>".contains(&byte));
    let info = &text[start..start + text[start..end].rfind('@')?];
    match info.split_once(':') {
        Some((token, "" | "x-oauth-basic")) => Some(start..start + token.len()),
        Some((user, _)) => Some(start + user.len() + 1..start + info.len()),
        None => (!is_plain_word(info) && text[..start].ends_with("https://")).then_some(start..start + info.len()),
    }
}

fn private_key(text: &str, at: usize) -> Option<Span> {
    let title_end = run_end(text, at + "-----".len(), |byte| byte.is_ascii_uppercase() || byte == b' ');
    let is_private = text[at..title_end].ends_with("PRIVATE KEY") && text[title_end..].starts_with("-----");
    let start = is_private.then_some(title_end + "-----".len())?;
    Some(start..run_end(text, start, |byte| byte.is_ascii_alphanumeric() || b"+/=\\\r\n ".contains(&byte)))
}
