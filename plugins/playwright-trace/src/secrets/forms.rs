//! Forms of a secret that the host, which knows escapes, would not recognise.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

/// A shorter secret's encoding, or a shorter piece of one, would also match by chance.
const SHORTEST: usize = 6;

/// A secret in hex, and the letters of base64 that it alone decides at each of three offsets.
pub fn encodings(secret: &str) -> Vec<String> {
    // A page's `btoa` takes Latin-1.
    let latin: Option<Vec<u8>> = secret.chars().map(|letter| u8::try_from(letter).ok()).collect();
    let spellings = [secret.as_bytes()].into_iter().chain(latin.as_deref().filter(|_| !secret.is_ascii()));
    let mut all = Vec::new();
    for bytes in spellings.filter(|bytes| bytes.len() >= SHORTEST) {
        all.push(bytes.iter().map(|byte| format!("{byte:02x}")).collect());
        for offset in 0..3 {
            let shifted = [&[0; 2][..offset], bytes].concat();
            let own = (offset * 8).div_ceil(6)..shifted.len() * 8 / 6;
            all.extend(
                [STANDARD_NO_PAD, URL_SAFE_NO_PAD].map(|alphabet| alphabet.encode(&shifted)[own.clone()].to_owned()),
            );
        }
    }
    all.dedup();
    all
}

/// The start and end of a secret that Playwright has shortened in a text, each with its ellipsis.
pub fn remnants(text: &str, secret: &str) -> Vec<String> {
    let mut found = Vec::new();
    for (at, ellipsis) in text.match_indices('…') {
        let (before, after) = (&text[..at], &text[at + ellipsis.len()..]);
        let lengths = |most: usize| (SHORTEST..secret.len().min(most + 1)).rev();
        let start =
            lengths(before.len()).filter_map(|length| secret.get(..length)).find(|start| before.ends_with(start));
        let end = lengths(after.len())
            .filter_map(|length| secret.get(secret.len() - length..))
            .find(|end| after.starts_with(end));
        found.extend(start.map(|start| format!("{start}…")).into_iter().chain(end.map(|end| format!("…{end}"))));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn base64_is_known_at_every_offset() {
        for user in ["a:", "ab:", "abc:"] {
            let header = STANDARD_NO_PAD.encode(format!("{user}correct-horse!"));
            assert!(encodings("correct-horse").iter().any(|piece| header.contains(piece)), "{user}");
        }
    }

    #[test]
    fn both_ends_of_a_shortened_secret_are_found() {
        assert_eq!(remnants("<p>key abcdefg…tuvwxyz</p>", "abcdefghijklmnopqrstuvwxyz"), ["abcdefg…", "…tuvwxyz"]);
        assert!(remnants("<div>…</div>", "abcdefghijklmnopqrstuvwxyz").is_empty());
    }
}
