//! Playwright's selectors, as a trace records them, read into parts that `scripts/query.js` evaluates.

use serde::Serialize;

use super::css::{self, Complex};
use super::scan::{Parsed, pattern, quoted, unescaped};

pub const DEEPEST: usize = 16;

/// What a text is compared with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "camelCase")]
pub enum Wanted {
    /// Anywhere in it, in any case.
    Part(String),
    Whole(String),
    /// The whole of one run of an element's own text nodes.
    Own(String),
    /// A regular expression's source and flags.
    Pattern(String, String),
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "camelCase")]
pub enum Part {
    Css(Vec<Complex>),
    Xpath(String),
    Text(Wanted),
    Label(Wanted),
    /// Any of the attributes of these names.
    Attribute(Vec<String>, Wanted),
    /// An index into the selector's roles.
    Role(usize),
    Nth(i64),
    /// These three keep the elements for which the answer to their question is the one given.
    Visible(bool),
    HasText(Wanted, bool),
    Has(Vec<Part>, bool),
    And(Vec<Part>),
    Or(Vec<Part>),
    Chain(Vec<Part>),
    EnterFrame,
}

#[derive(Debug, Default, PartialEq)]
pub struct Role {
    pub role: String,
    pub name: Option<Wanted>,
    /// Such as `checked` and `true`.
    pub states: Vec<(String, String)>,
    pub includes_hidden: bool,
}

#[derive(Debug, Default)]
pub struct Selector {
    pub parts: Vec<Part>,
    pub roles: Vec<Role>,
}

impl Selector {
    pub fn parse(text: &str) -> Parsed<Self> {
        let mut selector = Self::default();
        selector.parts = selector.chain(text, 0)?;
        Ok(selector)
    }

    fn chain(&mut self, text: &str, depth: usize) -> Parsed<Vec<Part>> {
        if depth > DEEPEST {
            return Err("is nested too deeply".into());
        }
        let (mut parts, mut captured) = (Vec::new(), None);
        for written in split_chain(text) {
            let (engine, body) = engine_of(written);
            parts.extend(self.part(engine.trim_start_matches('*'), body, depth)?);
            if engine.starts_with('*') {
                captured = Some(parts.len());
            }
        }
        if let Some(length) = captured.filter(|length| *length < parts.len()) {
            let rest = parts.split_off(length);
            parts.push(Part::Has(rest, true));
        }
        // An inner locator repeats the way into the frame of its outer one.
        if let Some(last) = parts.iter().rposition(|part| *part == Part::EnterFrame).filter(|_| depth > 0) {
            parts.drain(..=last);
        }
        Ok(parts)
    }

    fn part(&mut self, engine: &str, body: &str, depth: usize) -> Parsed<Option<Part>> {
        let malformed = || format!("has a malformed {engine} part");
        let mut inner = || self.chain(&serde_json::from_str::<String>(body).map_err(|_| malformed())?, depth + 1);
        Ok(Some(match engine {
            "css" => Part::Css(css::parse(body, depth)?),
            "css:light" => Part::Css(css::parse(&format!(":light({body})"), depth)?),
            "xpath" => Part::Xpath(body.to_owned()),
            "text" => Part::Text(match quoted(body) {
                Some((text, "")) => Wanted::Own(text),
                _ => slashed(body).unwrap_or_else(|| Wanted::Part(body.to_owned())),
            }),
            "internal:text" => Part::Text(text_of(body)),
            "internal:label" => Part::Label(text_of(body)),
            "internal:has-text" => Part::HasText(text_of(body), true),
            "internal:has-not-text" => Part::HasText(text_of(body), false),
            "id" | "data-testid" | "data-test-id" | "data-test" => {
                Part::Attribute(vec![engine.to_owned()], Wanted::Whole(body.to_owned()))
            }
            "internal:attr" | "internal:testid" => {
                let (names, value) = attributes(body).and_then(|mut all| all.pop()).ok_or_else(malformed)?;
                let names = names.split(',').map(|name| name.trim().to_owned()).collect();
                Part::Attribute(names, value.wanted(Wanted::Part))
            }
            "role" | "internal:role" => {
                self.roles.push(role(body, engine == "role")?);
                Part::Role(self.roles.len() - 1)
            }
            "nth" => Part::Nth(body.parse().map_err(|_| malformed())?),
            "visible" => Part::Visible(body == "true"),
            "internal:has" => Part::Has(inner()?, true),
            "internal:has-not" => Part::Has(inner()?, false),
            "internal:and" => Part::And(inner()?),
            "internal:or" => Part::Or(inner()?),
            "internal:chain" => Part::Chain(inner()?),
            "internal:control" if body == "enter-frame" => Part::EnterFrame,
            "internal:describe" => return Ok(None),
            _ => return Err(format!("uses the selector engine {engine}")),
        }))
    }
}

/// Splits at each `>>` outside quotes. In `text=it's`, the apostrophe opens none.
fn split_chain(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(found) = unescaped(&text[at..], |letter| "\"'`>".contains(letter)) {
        let (mark, so_far) = (char::from(text.as_bytes()[at + found]), text[start..at + found].trim_start());
        at += found + 1;
        if text[at - 1..].starts_with(">>") {
            parts.push(so_far.trim_end());
            at += 1;
            start = at;
        } else if mark != '>' && so_far.strip_prefix("text=").is_none_or(|bare| bare.trim().is_empty()) {
            at = unescaped(&text[at..], |letter| letter == mark).map_or(text.len(), |end| at + end + 1);
        }
    }
    parts.push(text[start..].trim());
    parts
}

fn engine_of(part: &str) -> (&str, &str) {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "_-+:*".contains(it));
    match part.split_once('=') {
        Some((name, body)) if is_name(name.trim()) => (name.trim(), body.trim()),
        _ if quoted(part).is_some_and(|(_, rest)| rest.is_empty()) => ("text", part),
        _ if part.trim_start_matches('(').starts_with("//") || part.starts_with("..") => ("xpath", part),
        _ => ("css", part),
    }
}

fn slashed(body: &str) -> Option<Wanted> {
    let (source, flags) = body.strip_prefix('/')?.rsplit_once('/')?;
    Some(Wanted::Pattern(source.to_owned(), flags.to_owned()))
}

/// A pattern, or a JSON string that is followed by `i` if a part will do.
fn text_of(body: &str) -> Wanted {
    match serde_json::from_str(body.strip_suffix(['i', 's']).unwrap_or(body)) {
        Ok(text) if body.ends_with('i') => Wanted::Part(text),
        Ok(text) => Wanted::Whole(text),
        Err(_) => slashed(body).unwrap_or_else(|| Wanted::Part(body.to_owned())),
    }
}

enum Given {
    Exact(String),
    AnyCase(String),
    Pattern(Wanted),
}

impl Given {
    fn wanted(self, any_case: fn(String) -> Wanted) -> Wanted {
        match self {
            Self::Exact(text) => Wanted::Whole(text),
            Self::AnyCase(text) => any_case(text),
            Self::Pattern(pattern) => pattern,
        }
    }
}

/// Reads `[name="Save"i][level=2][checked]`.
fn attributes(mut text: &str) -> Option<Vec<(String, Given)>> {
    let mut found = Vec::new();
    while let Some(opened) = text.trim_start().strip_prefix('[') {
        let (name, rest) = match quoted(opened) {
            Some(named) => named,
            None => opened.find(['=', ']']).map(|end| (opened[..end].trim().to_owned(), &opened[end..]))?,
        };
        let written = rest.strip_prefix('=').map(str::trim_start);
        let (value, rest) = match (written, written.and_then(quoted), written.and_then(pattern)) {
            (None, ..) => (Given::Exact("true".into()), rest),
            (_, Some((text, rest)), _) if rest.trim_start().starts_with(['i', 'I']) => (Given::AnyCase(text), rest),
            (_, Some((text, rest)), _) => (Given::Exact(text), rest),
            (.., Some((source, flags, rest))) => (Given::Pattern(Wanted::Pattern(source.into(), flags.into())), rest),
            (Some(bare), ..) => (Given::Exact(bare.split(']').next()?.trim().to_owned()), bare),
        };
        found.push((name, value));
        text = rest.split_once(']')?.1;
    }
    text.trim().is_empty().then_some(found)
}

/// In the engine that tests can name themselves, a name in any case must still be whole.
fn role(body: &str, is_public: bool) -> Parsed<Role> {
    let (name, rest) = body.split_at(body.find('[').unwrap_or(body.len()));
    let mut role = Role { role: name.trim().to_lowercase(), ..Role::default() };
    let whole = |text: String| {
        let escaped = text.encode_utf16().map(|unit| format!("\\u{unit:04x}"));
        Wanted::Pattern(format!("^{}$", escaped.collect::<String>()), "i".into())
    };
    for (name, value) in attributes(rest).ok_or("has a malformed role part")? {
        match (name.as_str(), value) {
            ("name", value) => role.name = Some(value.wanted(if is_public { whole } else { Wanted::Part })),
            ("include-hidden", Given::Exact(value)) => role.includes_hidden = value == "true",
            ("checked" | "disabled" | "expanded" | "level" | "pressed" | "selected", Given::Exact(value)) => {
                role.states.push((name, value));
            }
            _ => return Err(format!("asks for a role by its {name}")),
        }
    }
    Ok(role)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_is_split_only_outside_quotes() {
        assert_eq!(
            split_chain(r#"a > b >> text=it's >> [x=">>"] >> nth=0"#),
            ["a > b", "text=it's", r#"[x=">>"]"#, "nth=0"]
        );
    }

    #[test]
    fn a_role_keeps_its_name_and_states() {
        let selector = Selector::parse(r#"internal:role=heading[level=2][name=/a[/\]]b/i]"#).unwrap();
        let name = Some(Wanted::Pattern(r"a[/\]]b".into(), "i".into()));
        let states = vec![("level".into(), "2".into())];
        assert_eq!(selector.roles, [Role { role: "heading".into(), name, states, includes_hidden: false }]);
    }

    #[test]
    fn what_is_not_understood_is_refused() {
        for text in ["_react=App", "a:near(b)", "a >", "nth=x", "internal:role=button[name=\"x", &":is(".repeat(40)] {
            let closed = format!("{text}{}", ")".repeat(text.matches(":is(").count()));
            assert!(Selector::parse(&closed).is_err(), "{text}");
        }
    }

    #[test]
    fn any_text_survives_its_quoting() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..9))
                .filter_map(|_| random.choice(r#"a"'`\/>[] =é"#.chars().collect::<Vec<_>>()))
                .collect();
            let inner = format!("internal:text={}s", serde_json::json!(text));
            let selector =
                Selector::parse(&format!("li >> internal:has={} >> nth=-1", serde_json::json!(inner))).unwrap();
            assert_eq!(selector.parts[1..], [Part::Has(vec![Part::Text(Wanted::Whole(text))], true), Part::Nth(-1)]);
        }
    }

    #[test]
    fn garbled_text_is_read_or_refused() {
        let pieces = [
            "role=",
            "text=",
            "internal:attr=",
            ":has",
            ":text",
            ":nth-match",
            ":",
            "(",
            ")",
            "[",
            "]",
            "\"",
            "\\",
            "/",
            ">",
            " ",
            ",",
            "=",
            "é",
            "a",
            "*",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        let mut garble = || (0..random.usize(..10)).filter_map(|_| random.choice(pieces)).collect::<String>();
        let accepted = (0..50_000).filter(|_| Selector::parse(&garble()).is_ok()).count();
        assert!((5000..45_000).contains(&accepted), "{accepted}");
    }
}
