//! Playwright's CSS, taken apart as far as it differs from the browser's: its combinators cross shadow
//! roots, and it has pseudo-classes of its own.

use serde::Serialize;

use super::parse::{DEEPEST, Wanted};
use super::scan::{Parsed, quoted, split_at_commas, top_level};

/// The compounds of one selector, from left to right.
pub type Complex = Vec<Compound>;

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Compound {
    /// How it stands to the compound before it: a space, `>`, `+` or `~`.
    combinator: char,
    /// What the browser can match by itself.
    css: String,
    tests: Vec<Test>,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "camelCase")]
enum Test {
    Is(Vec<Complex>),
    Not(Vec<Complex>),
    Has(Vec<Complex>),
    Light(Vec<Complex>),
    NthMatch(Vec<Complex>, usize),
    Text(Wanted),
    HasText(Wanted),
    Visible,
    Scope,
}

pub fn parse(list: &str, depth: usize) -> Parsed<Vec<Complex>> {
    if depth > DEEPEST {
        return Err("is nested too deeply".into());
    }
    split_at_commas(list).into_iter().map(|text| complex(text, depth)).collect()
}

fn complex(text: &str, depth: usize) -> Parsed<Complex> {
    let (mut compounds, mut start, mut combinator) = (Vec::new(), 0, ' ');
    let marks = top_level(text).into_iter().filter(|(_, it)| it.is_ascii_whitespace() || ">+~".contains(*it));
    for (at, mark) in marks.chain([(text.len(), ' ')]) {
        if at > start {
            compounds.push(compound(&text[start..at], std::mem::replace(&mut combinator, ' '), depth)?);
        }
        if !mark.is_ascii_whitespace() {
            combinator = mark;
            if compounds.is_empty() {
                compounds.push(compound(":scope", ' ', depth)?);
            }
        }
        start = at + 1;
    }
    if compounds.is_empty() || combinator != ' ' { Err("is no valid CSS".into()) } else { Ok(compounds) }
}

fn compound(text: &str, combinator: char, depth: usize) -> Parsed<Compound> {
    let mut compound = Compound { combinator, ..Compound::default() };
    let (marks, mut start) = (top_level(text), 0);
    for (index, &(colon, _)) in marks.iter().enumerate().filter(|(_, (_, mark))| *mark == ':') {
        let is_name = |(_, letter): &&(usize, char)| letter.is_ascii_alphabetic() || *letter == '-';
        let length = marks[index + 1..].iter().take_while(is_name).count();
        let name: String = marks[index + 1..][..length].iter().map(|(_, letter)| letter.to_ascii_lowercase()).collect();
        let (argument, end) = match marks[index + 1 + length..] {
            [(open, '('), (close, ')'), ..] => (text[open + 1..close].trim(), close + 1),
            _ => ("", marks[index + length].0 + 1),
        };
        if let Some(test) = test(&name, argument, depth + 1)? {
            compound.css += &text[std::mem::replace(&mut start, end)..colon];
            compound.tests.push(test);
        }
    }
    compound.css += &text[start..];
    Ok(compound)
}

fn test(name: &str, argument: &str, depth: usize) -> Parsed<Option<Test>> {
    let malformed = || format!("has a malformed :{name}()");
    let string = |written| quoted(written).map(|(text, _)| text).ok_or_else(malformed);
    Ok(Some(match name {
        "is" | "where" => Test::Is(parse(argument, depth)?),
        "not" => Test::Not(parse(argument, depth)?),
        "has" => Test::Has(parse(argument, depth)?),
        "light" => Test::Light(parse(argument, depth)?),
        "nth-match" => {
            let (list, place) = argument.rsplit_once(',').ok_or_else(malformed)?;
            Test::NthMatch(parse(list, depth)?, place.trim().parse().map_err(|_| malformed())?)
        }
        "text" => Test::Text(Wanted::Part(string(argument)?)),
        "text-is" => Test::Text(Wanted::Own(string(argument)?)),
        "has-text" => Test::HasText(Wanted::Part(string(argument)?)),
        "text-matches" => {
            let arguments = split_at_commas(argument);
            let flags = arguments.get(1).map(|flags| string(flags)).transpose()?;
            Test::Text(Wanted::Pattern(string(arguments[0])?, flags.unwrap_or_default()))
        }
        "visible" => Test::Visible,
        "scope" => Test::Scope,
        "above" | "below" | "left-of" | "right-of" | "near" => return Err(format!("uses the layout test :{name}()")),
        _ => return Ok(None),
    }))
}
