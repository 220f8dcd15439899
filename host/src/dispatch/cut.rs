//! Bringing a reply down to size.

use std::time::Duration;

use serde_json::{Map, Value, json};

use super::Part;
use crate::folders::{self, Shelf};
use crate::mask::is_json;

const WHOLE_REPLIES: Shelf = Shelf { name: "replies", keep: Duration::from_secs(24 * 3600) };
/// Tells a program that reads only the JSON that fields such as counts may describe more than is there.
const CUT_KEY: &str = "_cut";
const MIN_KEYS: usize = 32;
const BYTES_FOR_AN_ITEM: usize = 64;

/// Cuts the parts' text so that it fits the limit together with the notice, which it gives.
pub fn to_size(parts: &mut Vec<Part>, limit: usize) -> Option<String> {
    let texts: Vec<&str> = parts.iter_mut().filter_map(text_of).map(|text| text.as_str()).collect();
    let size = texts.iter().map(|text| text.len() + 1).sum::<usize>().saturating_sub(1);
    if size <= limit {
        return None;
    }
    let whole = texts.join("\n");
    let saved = WHOLE_REPLIES.write(&format!("{}.txt", &folders::sha256(&whole)[..12]), whole.as_bytes());
    let file = saved.map(|path| format!(", or read all of it in {}", path.display())).unwrap_or_default();
    let notice = format!("[Cut: the whole reply has {size} bytes. Ask for a part of it{file}]");

    let mut room = limit.saturating_sub(notice.len() + 1);
    parts.retain_mut(|part| {
        let Some(text) = text_of(part) else { return true };
        if text.len() >= room {
            let fits = room.saturating_sub(1);
            *text = if is_json(text) { cut_json(text, fits) } else { cut_text(text, fits) };
            room = 0;
        }
        room = room.saturating_sub(text.len() + 1);
        !text.is_empty()
    });
    Some(notice)
}

fn text_of(part: &mut Part) -> Option<&mut String> {
    match part {
        Part::Text(text) | Part::Json(text) => Some(text),
        Part::Image { .. } => None,
    }
}

/// Ends at a line's end if one is near, and never inside a word: half of `@123` would be another ref.
fn cut_text(text: &str, limit: usize) -> String {
    let head = &text[..text.floor_char_boundary(limit.saturating_sub('…'.len_utf8()))];
    let near_end = |separator| head.rfind(separator).filter(|end| *end >= head.len() * 3 / 4);
    match near_end('\n') {
        Some(end) => head[..end].to_owned(),
        None if head.is_empty() => String::new(),
        None => format!("{}…", &head[..near_end(' ').unwrap_or(head.len())]),
    }
}

/// Keeps the value's shape, with the longest lists and strings that fit.
fn cut_json(text: &str, limit: usize) -> String {
    // A value that is nested too deeply to parse is shown as the start of its text.
    let value = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    let attempt = |items: usize| {
        let mut room = limit;
        let mut kept = keep(&value, items, &mut room)?;
        if let Some(object) = kept.as_object_mut() {
            object.insert(CUT_KEY.to_owned(), true.into());
        }
        Some(kept.to_string()).filter(|json| json.len() <= limit)
    };
    let sizes: Vec<usize> = (1..=limit).collect();
    let most = sizes.partition_point(|items| attempt(*items).is_some());
    attempt(most)
        .or_else(|| Some(json!({ CUT_KEY: true }).to_string()).filter(|json| json.len() <= limit))
        .unwrap_or_default()
}

/// Gives up as soon as the room is used, so that an attempt costs no more than the limit.
fn keep(value: &Value, items: usize, room: &mut usize) -> Option<Value> {
    *room = room.checked_sub(1)?;
    Some(match value {
        Value::Array(all) => all.iter().take(items).map(|item| keep(item, items, room)).collect::<Option<_>>()?,
        Value::Object(all) => {
            let entries = all.iter().take(items.max(MIN_KEYS));
            entries
                .map(|(key, value)| Some((key.clone(), keep(value, items, room)?)))
                .collect::<Option<Map<_, _>>>()?
                .into()
        }
        Value::String(text) => {
            let head = &text[..text.floor_char_boundary(items.max(1) * BYTES_FOR_AN_ITEM)];
            *room = room.checked_sub(head.len())?;
            if head.len() < text.len() { format!("{head}…").into() } else { head.into() }
        }
        other => other.clone(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_ends_at_a_line_or_a_word() {
        assert_eq!(cut_text("first line of many\nsecond @123", 25), "first line of many");
        assert_eq!(cut_text("a button with the ref @12345", 28), "a button with the ref…");
    }

    #[test]
    fn json_of_any_shape_stays_valid_and_fits() {
        let rows: Vec<_> = (0..5000).map(|id| json!({ "id": id, "name": "é\"\n".repeat(id % 40) })).collect();
        let wide: Map<_, _> = (0..5000).map(|id| (format!("key{id}"), json!(id))).collect();
        let deep = format!("{}{}", "[".repeat(9000), "]".repeat(9000));
        let texts = [json!({ "rows": rows, "total": 5000 }), wide.into(), json!(["😀".repeat(9000)])]
            .map(|json| json.to_string());
        for text in texts.iter().chain([&deep]) {
            for limit in [20, 300, 10_000] {
                let cut = cut_json(text, limit);
                assert!(cut.len() <= limit && serde_json::from_str::<Value>(&cut).is_ok(), "{cut}");
            }
            assert!(cut_json(text, 10_000).len() > 9000);
        }
        let cut: Value = serde_json::from_str(&cut_json(&texts[0], 10_000)).unwrap();
        assert_eq!((&cut["total"], &cut["rows"][3]["id"], &cut[CUT_KEY]), (&json!(5000), &json!(3), &json!(true)));
    }
}
