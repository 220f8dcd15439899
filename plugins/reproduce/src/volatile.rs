//! The parts of a text that differ from run to run: times, and ids that a page makes up.

use std::collections::HashSet;

/// Each word that looks made up for one run, with its offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"-:.".contains(letter));
    // In JSON, a number follows the colon of its key.
    let words = words.map(|word| word.trim_matches([':', '.'])).filter(|word| looks_made_up(word));
    words.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn looks_made_up(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let changes =
        word.as_bytes().windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    word.len() >= 10 && (digits >= 10 || changes >= 4 && word.contains(|letter: char| letter.is_ascii_alphabetic()))
}

/// A text with a star for each such word, but for those that are `known`.
pub fn starred(text: &str, known: &HashSet<&str>) -> String {
    let (mut pattern, mut done) = (String::new(), 0);
    for (at, word) in words(text).filter(|(_, word)| !known.contains(word)) {
        pattern.extend([&text[done..at], "*"]);
        done = at + word.len();
    }
    pattern + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_fresh_ids_become_stars() {
        let known = HashSet::from(["9f1c2b7e-0a4d-4c1e-8b3a-5d6e7f809a1b"]);
        for (text, pattern) in [
            ("q=tea&_=1798882095156&r=0.8271936452", "q=tea&_=*&r=*"),
            (r#"{"at":1798882095156,"when":"2031-04-09T17:30:00.120Z"}"#, r#"{"at":*,"when":"*"}"#),
            ("key=3b241101-e2bb-4255-8caf-4136c566a962&nonce=k3x9a7f2qz1", "key=*&nonce=*"),
            ("cart=9f1c2b7e-0a4d-4c1e-8b3a-5d6e7f809a1b", "cart=9f1c2b7e-0a4d-4c1e-8b3a-5d6e7f809a1b"),
            ("day=2031-04-09&code=SPRING2031&page=12", "day=2031-04-09&code=SPRING2031&page=12"),
        ] {
            assert_eq!(starred(text, &known), pattern);
        }
    }
}
