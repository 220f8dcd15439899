//! Console messages as text.

use tabscope_sdk::browser::{SourcePosition, TabOperation};
use tabscope_sdk::prelude::*;

use super::messages::{Level, Message};
use crate::look::{clip_to, items_of, quoted, str_of};

/// An entry for each message, or run of the same message. An error has up to `frames` places, anything else one.
pub fn entries(tab: &Tab, messages: &[&Message], letters: usize, frames: usize) -> Vec<String> {
    let described = messages.iter().map(|message| {
        let places = places(message).into_iter().take(if message.level == Level::Error { frames } else { 1 });
        (label(message), text(message), places.collect::<Vec<_>>())
    });
    let described: Vec<_> = described.collect();
    let runs: Vec<_> = described.chunk_by(|one, other| one.0 == other.0 && one.1 == other.1).collect();
    let places = runs.iter().flat_map(|run| &run[0].2).cloned().collect();
    let mut places = originals(tab, places).into_iter();
    let entries = runs.iter().map(|run| {
        let (label, text, own_places) = &run[0];
        let mut entry = format!("{label} {}", quoted(text, letters));
        if run.len() > 1 {
            entry += &format!(" ({} times)", run.len());
        }
        for (at, place) in places.by_ref().take(own_places.len()).enumerate() {
            entry += &format!("{}at {place}", if at == 0 { " " } else { "\n  " });
        }
        entry
    });
    entries.collect()
}

/// Each place as `file:line:column`, in the original source where a source map tells. Line 0 is a whole file.
pub fn originals(tab: &Tab, places: Vec<SourcePosition>) -> Vec<String> {
    let in_scripts: Vec<_> = places.iter().filter(|place| place.line > 0).cloned().collect();
    let mapped = (!in_scripts.is_empty()).then(|| tab.perform(&TabOperation::MapSources(in_scripts)).ok());
    let mut mapped = mapped.flatten().unwrap_or_else(Vec::<Option<SourcePosition>>::new).into_iter();
    let printed = places.into_iter().map(|place| {
        let place = if place.line > 0 { mapped.next().flatten().unwrap_or(place) } else { place };
        let file = clip_to(&place.file, 160).replace(char::is_control, " ");
        if place.line > 0 { format!("{file}:{}:{}", place.line, place.column) } else { file }
    });
    printed.collect()
}

fn label(message: &Message) -> &'static str {
    if message.event.method == "Runtime.exceptionThrown" { "uncaught" } else { message.level.as_str() }
}

pub fn text(message: &Message) -> String {
    let params = &message.event.params;
    let details = &params["exceptionDetails"];
    match params["entry"]["text"].as_str() {
        Some(text) => text.to_owned(),
        None if details["exception"].is_object() => value(&details["exception"]),
        None if details.is_object() => str_of(&details["text"]).to_owned(),
        None => formatted(items_of(&params["args"])),
    }
}

/// The arguments of a `console` call, with the first one's `%s` and the like filled in.
fn formatted(arguments: &[Value]) -> String {
    let Some((first, rest)) = arguments.split_first() else { return String::new() };
    let (mut rest, template) = (rest.iter(), value(first));
    let mut pieces = template.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
            Some(_) if piece.starts_with('c') => text.push_str(&piece[1..]),
            Some(argument) => text.extend([&value(argument), &piece[1..]]),
            None => text.extend(["%", piece]),
        }
    }
    rest.fold(text, |text, argument| text + " " + &value(argument))
}

/// A `Runtime.RemoteObject`, as far as its preview goes.
fn value(object: &Value) -> String {
    let (description, preview) = (str_of(&object["description"]), &object["preview"]);
    let properties = items_of(&preview["properties"]).iter();
    let shown = |property: &Value| match str_of(&property["type"]) {
        "string" => property["value"].to_string(),
        "function" => "function".to_owned(),
        _ => str_of(&property["value"]).to_owned(),
    };
    let more = (preview["overflow"] == true).then(|| "…".to_owned());
    match (object.get("value"), str_of(&object["subtype"])) {
        (Some(Value::String(text)), _) => text.clone(),
        (Some(plain), _) => plain.to_string(),
        (_, "error") => description.split("\n    at ").next().unwrap_or_default().to_owned(),
        (_, "array") if preview.is_object() => {
            format!("[{}]", properties.map(shown).chain(more).collect::<Vec<_>>().join(", "))
        }
        (_, "") if preview.is_object() => {
            let pairs = properties.map(|property| format!("{}: {}", str_of(&property["name"]), shown(property)));
            format!("{{{}}}", pairs.chain(more).collect::<Vec<_>>().join(", "))
        }
        _ if description.is_empty() => str_of(&object["type"]).to_owned(),
        _ => description.to_owned(),
    }
}

/// Where a message came from, innermost first.
fn places(message: &Message) -> Vec<SourcePosition> {
    let params = &message.event.params;
    let holder = ["entry", "exceptionDetails"].into_iter().find_map(|key| params.get(key)).unwrap_or(params);
    let from_one = |number: &Value| number.as_u64().map(|number| number as u32 + 1);
    let frames = match items_of(&holder["stackTrace"]["callFrames"]) {
        frames if frames.is_empty() || holder["source"] == "network" => std::slice::from_ref(holder),
        frames => frames,
    };
    let places = frames.iter().map(|frame| SourcePosition {
        file: str_of(&frame["url"]).to_owned(),
        line: from_one(&frame["lineNumber"]).unwrap_or(0),
        column: from_one(&frame["columnNumber"]).unwrap_or(1),
    });
    places.filter(|place| !place.file.is_empty()).collect()
}
