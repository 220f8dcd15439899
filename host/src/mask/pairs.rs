//! Secrets that follow a name in running text: in URLs, form bodies, headers, markup, code and scraps of JSON.

use super::names::{self, Kind, MAX_NAME_BYTES};
use super::tokens::is_plain_word;
use super::{LABEL_START, Span, marker_length, run_end};

/// How far a `value` may stand from the `name` that it belongs to.
const MAX_GAP_BYTES: usize = 160;

struct Name<'t> {
    text: &'t str,
    is_quoted: bool,
    in_url: bool,
    start: usize,
}

pub fn find(text: &str, spans: &mut Vec<Span>) {
    // What the last `name="password"` said about the next `value`, and where it ended.
    let mut announced: Option<(Kind, usize)> = None;
    let mut resume = 0;
    for at in memchr::memchr3_iter(b'=', b':', b'%', text.as_bytes()) {
        let separator = match &text.as_bytes()[at..] {
            _ if at < resume || text[..=at].ends_with(LABEL_START) => continue,
            [b'%', b'3', b'D' | b'd', ..] => &text[at..at + 3],
            [b'%', ..] | [b'=', b'=' | b'>', ..] | [b':', b':', ..] | [b':', b'/', b'/', ..] => continue,
            _ => &text[at..=at],
        };
        let Some(name) = name_before(text, at) else { continue };
        let start = run_end(text, at + separator.len(), |byte| byte == b' ');
        let kind = match name.text {
            "name" | "type" => {
                let Some(value) = quoted(text, start, MAX_NAME_BYTES) else { continue };
                if let Some(kind) = names::kind_of(&text[value.clone()]) {
                    announced = Some((kind, value.end));
                    spans.extend(form_part(text, value.end, kind));
                }
                continue;
            }
            "value" | "content" => {
                announced.take().filter(|(_, end)| is_same_tag(text, *end, at)).map(|(kind, _)| kind)
            }
            other => names::kind_of(other),
        };
        let Some(kind) = kind else { continue };
        let is_tight = start == at + separator.len() && !text[..at].ends_with(' ');
        let found = match quoted(text, start, usize::MAX) {
            Some(value) if !name.is_quoted && closes_a_text(text, &name, value.start) => Vec::new(),
            Some(value) => shifted(names::secret_parts(kind, &text[value.clone()]), value.start),
            None if separator == ":" => after_colon(text, start, kind, &name),
            None if is_tight => parameter(text, start, kind, &name, separator != "="),
            None => Vec::new(),
        };
        resume = found.last().map_or(resume, |span| span.end);
        spans.extend(found);
    }
}

/// The name in `name=`, `name: `, `"name":`, `\"name\":`, `user[name]=` or `%26name%3D`.
fn name_before(text: &str, separator: usize) -> Option<Name<'_>> {
    let before = text[..separator].strip_suffix(' ').unwrap_or(&text[..separator]);
    let unquoted = before.strip_suffix(['"', '\'']).map(|rest| rest.trim_end_matches('\\'));
    let before = unquoted.unwrap_or(before);
    let before = before.strip_suffix(']').or(before.strip_suffix("%5D")).unwrap_or(before);
    let is_name_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let length = before.bytes().rev().take(MAX_NAME_BYTES).take_while(is_name_byte).count();
    let (lead, name) = before.split_at(before.len() - length);
    let (in_url, name) = match lead.as_bytes().last() {
        Some(b'%') => (["3F", "26", "23"].contains(&name.get(..2)?), name.get(2..)?),
        Some(b'\\') if name.starts_with("u0026") => (true, &name[5..]),
        Some(b'\\') => (false, name.get(1..)?),
        last => (matches!(last, Some(b'?' | b'&' | b'#')) || lead.ends_with("&amp;"), name),
    };
    // `button "Reset password": …` is a label, not a key.
    let is_label = unquoted.is_some() && !lead.ends_with(['"', '\'', '.', '[']);
    (!name.is_empty() && !is_label).then_some(Name {
        text: name,
        is_quoted: unquoted.is_some(),
        in_url,
        start: lead.len(),
    })
}

/// The inside of the quotes that open at `start`, which may themselves be escaped. It ends with its line.
fn quoted(text: &str, start: usize, limit: usize) -> Option<Span> {
    let opening = run_end(text, start, |byte| byte == b'\\');
    let escapes = opening - start;
    let quote = *text.as_bytes().get(opening).filter(|byte| b"\"'".contains(byte) && [0, 1, 3].contains(&escapes))?;
    let mut backslashes = 0;
    for (at, byte) in text.bytes().enumerate().skip(opening + 1) {
        if byte == quote && backslashes % (2 * escapes + 2) == escapes {
            return Some(opening + 1..at - escapes);
        }
        if byte == b'\n' {
            return Some(opening + 1..at);
        }
        if at - opening > limit {
            return None;
        }
        backslashes = if byte == b'\\' { backslashes + 1 } else { 0 };
    }
    Some(opening + 1..text.len())
}

/// Whether the quote before `after` ends the text that the name is in, as in `getByLabel('Password:')`.
fn closes_a_text(text: &str, name: &Name, after: usize) -> bool {
    let bytes = text.as_bytes();
    let mut line_before = bytes[..name.start].iter().rev().take(MAX_GAP_BYTES).take_while(|byte| **byte != b'\n');
    let could_end = bytes.get(after).is_none_or(|byte| byte.is_ascii_whitespace() || b"),]};>+".contains(byte));
    could_end && line_before.any(|byte| *byte == bytes[after - 1])
}

/// The value in `name=value`.
fn parameter(text: &str, start: usize, kind: Kind, name: &Name, is_encoded: bool) -> Vec<Span> {
    // A form body has no `?` before its first name.
    let opens_form = || {
        let is_first = text[..name.start].bytes().next_back().is_none_or(|byte| b" \n\"".contains(&byte));
        is_first && text[run_end(text, start, |byte| !b"& \n\"".contains(&byte))..].starts_with('&')
    };
    let least = match kind {
        Kind::Parameter(least) if name.in_url || opens_form() => least,
        Kind::Parameter(_) => return Vec::new(),
        Kind::Session if !name.in_url => names::SESSION_BYTES,
        Kind::Cookies if !name.in_url => return shifted(names::cookie_values(&text[start..], false), start),
        _ => 1,
    };
    let start = start + names::after_scheme(&text[start..]).unwrap_or(0);
    let stops: &[u8] = if kind == Kind::Password { b"&\"\\<" } else { b"&\"\\<>'#;," };
    let is_end = |at: &usize| {
        let rest = &text.as_bytes()[*at..];
        rest[0].is_ascii_whitespace() || stops.contains(&rest[0]) || is_encoded && rest.starts_with(b"%26")
    };
    if text[start..].starts_with(['{', '[', '(']) {
        return Vec::new();
    }
    let end = (start..text.len()).find(is_end).unwrap_or(text.len());
    let value = without_position(text[start..end].trim_end_matches([')', ']', '}', '\'', '.', ',', ';', ':']));
    (value.len() >= least && !names::is_no_value(value)).then_some(start..start + value.len()).into_iter().collect()
}

/// A stack frame puts `:line:column` after a URL.
fn without_position(value: &str) -> &str {
    let strip = |value: &'_ str| {
        value.rsplit_once(':').filter(|(_, number)| number.parse::<u16>().is_ok()).map(|(rest, _)| rest.len())
    };
    let once = &value[..strip(value).unwrap_or(value.len())];
    &once[..strip(once).unwrap_or(once.len())]
}

/// The value in `Name: value`, which may as well be prose.
fn after_colon(text: &str, start: usize, kind: Kind, name: &Name) -> Vec<Span> {
    let rest = &text[start..];
    if kind == Kind::Cookies {
        return shifted(names::cookie_values(rest, false), start);
    }
    if rest.starts_with(['{', '[', '(', '<', '@']) || matches!(kind, Kind::Parameter(_)) {
        return Vec::new();
    }
    let scheme = names::after_scheme(rest).filter(|_| kind != Kind::Password);
    let start = start + scheme.unwrap_or(0);
    let end = run_end(text, start, |byte| !byte.is_ascii_whitespace() && !b"\"'\\,;)]}<".contains(&byte));
    let word = text[start..end].trim_end_matches('.');
    // Digest and OAuth send a list of parameters.
    if scheme.is_some() && word.trim_end_matches('=').len() < 24 && word.contains('=') {
        let rest_of_line = start..run_end(text, start, |byte| byte != b'\n');
        return vec![rest_of_line];
    }
    let stands_alone = !text[end..].starts_with(' ') || text[end..].starts_with(" }");
    let is_header = name.text.contains('-') || kind == Kind::Authorization;
    let looks_made = word.len() >= 32 || word.len() >= 8 && word.contains(|each: char| each.is_ascii_digit());
    let is_secret = match kind {
        _ if names::is_no_value(word) || marker_length(word).is_some() => false,
        _ if looks_made || scheme.is_some() && stands_alone => true,
        Kind::Session => false,
        // After a quoted name, a bare word is a number or the text of an accessibility node.
        Kind::Password if name.is_quoted => stands_alone && !is_plain_word(word),
        Kind::Password => stands_alone && word.len() >= 3,
        _ => stands_alone && word.len() >= 6 && (is_header || !is_plain_word(word)),
    };
    is_secret.then_some(start..start + word.len()).into_iter().collect()
}

/// The body of a multipart field, whose name ends at `name_end`.
fn form_part(text: &str, name_end: usize, kind: Kind) -> Option<Span> {
    let blank_line = ["\"\r\n\r\n", "\"\n\n"].into_iter().find(|blank| text[name_end..].starts_with(blank))?;
    let start = name_end + blank_line.len();
    matches!(kind, Kind::Password | Kind::Token).then(|| start..run_end(text, start, |byte| !b"\r\n".contains(&byte)))
}

fn is_same_tag(text: &str, name_end: usize, value: usize) -> bool {
    text.get(name_end..value).is_some_and(|gap| gap.len() <= MAX_GAP_BYTES && !gap.contains(['>', '}']))
}

fn shifted(spans: Vec<Span>, by: usize) -> Vec<Span> {
    spans.into_iter().map(|span| span.start + by..span.end + by).collect()
}
