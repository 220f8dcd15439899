//! The one masker. It compiles no patterns, so it costs a new process nothing, and it reads a text in linear time.

mod json;
mod known;
mod names;
mod pairs;
mod terminal;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;

pub use self::json::is_json;
use self::known::Known;
pub use self::terminal::{is_unprintable, one_line, printable};

const MASKED: &str = "<masked>";
const LABEL_START: &str = "<secret:";

type Span = Range<usize>;

#[derive(Default)]
pub struct Masker {
    known: Known,
    /// Leave alone what only looks like a secret.
    only_known: bool,
}

impl Masker {
    /// Masks these values, each as its label if it has one, and all that looks like a secret.
    pub fn with(values: impl IntoIterator<Item = (String, Option<String>)>) -> Self {
        Self { known: Known::new(values), only_known: false }
    }

    /// Masks these values and nothing else.
    pub fn only(values: impl IntoIterator<Item = (String, Option<String>)>) -> Self {
        Self { known: Known::new(values), only_known: true }
    }

    /// A text that is JSON stays JSON, laid out as it was.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        self.mask_nested(text, Vec::new(), 0)
    }

    /// `spans` are secret because of where the text stands, and `depth` counts the JSON strings around it.
    fn mask_nested<'t>(&self, text: &'t str, mut spans: Vec<Span>, depth: usize) -> Cow<'t, str> {
        if spans.is_empty() && depth < json::MAX_NESTING && is_json(text) && !self.known.is_exactly(text) {
            return json::mask(self, text, depth);
        }
        if !self.only_known {
            tokens::find(text, &mut spans);
            pairs::find(text, &mut spans);
        }
        let mut edits: Vec<_> =
            spans.into_iter().filter(|span| !is_hidden(&text[span.clone()])).map(|span| (span, MASKED)).collect();
        self.known.find(text, &mut edits);
        replace(text, edits)
    }
}

/// Masking twice changes nothing, and a row of dots hides its value already.
fn is_hidden(value: &str) -> bool {
    marker_length(value) == Some(value.len()) || value.chars().all(|each| "•*●…".contains(each))
}

/// The length of the mask that a text starts with.
fn marker_length(text: &str) -> Option<usize> {
    if text.starts_with(MASKED) {
        return Some(MASKED.len());
    }
    let label = text
        .strip_prefix(LABEL_START)?
        .bytes()
        .take(80)
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
    let end = LABEL_START.len() + label.count();
    text[end..].starts_with('>').then_some(end + 1)
}

/// Overlapping spans become one, which shows the replacement of the first and longest.
fn replace<'t, R: AsRef<str>>(text: &'t str, mut edits: Vec<(Span, R)>) -> Cow<'t, str> {
    if edits.is_empty() {
        return text.into();
    }
    edits.sort_by_key(|(span, replacement)| (span.start, usize::MAX - span.end, replacement.as_ref() == MASKED));
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for (span, replacement) in edits {
        if span.start >= copied {
            masked.push_str(&text[copied..span.start]);
            masked.push_str(replacement.as_ref());
        }
        copied = copied.max(span.end);
    }
    masked.push_str(&text[copied..]);
    masked.into()
}

/// Where the run of bytes that pass the test ends.
fn run_end(text: &str, start: usize, test: impl Fn(u8) -> bool) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|byte| test(**byte)).count()
}

#[cfg(test)]
mod tests;
