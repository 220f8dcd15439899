//! Takes withheld frames out of a `DOMSnapshot`, which holds every frame of its process.

use std::collections::HashSet;

use serde_json::value::to_raw_value;
use serde_json::{Value, json};

use super::cdp::Json;
use crate::failure::Result;

/// Where a document points into the snapshot's one table of strings.
const STRINGS: [&str; 18] = [
    "/documentURL",
    "/title",
    "/baseURL",
    "/contentLanguage",
    "/encodingName",
    "/frameId",
    "/nodes/nodeName",
    "/nodes/nodeValue",
    "/nodes/attributes",
    "/nodes/textValue/value",
    "/nodes/inputValue/value",
    "/nodes/shadowRootType/value",
    "/nodes/pseudoType/value",
    "/nodes/pseudoIdentifier/value",
    "/nodes/currentSourceURL/value",
    "/nodes/originURL/value",
    "/layout/text",
    "/layout/styles",
];

/// A withheld document keeps its place and its frame's id, so that indexes stay right, and has no nodes.
pub fn without_frames(snapshot: Json, withheld: &[String]) -> Result<Json> {
    if withheld.is_empty() {
        return Ok(snapshot);
    }
    let mut snapshot: Value = serde_json::from_str(snapshot.get())?;
    let mut strings = snapshot["strings"].take();
    let mut kept = HashSet::new();
    for document in snapshot["documents"].as_array_mut().into_iter().flatten() {
        let frame = document["frameId"].take();
        if withheld.iter().any(|id| frame.as_u64().is_some_and(|index| strings[index as usize] == *id)) {
            empty(document);
        }
        document["frameId"] = frame;
        STRINGS.iter().filter_map(|pointer| document.pointer(pointer)).for_each(|indexes| gather(indexes, &mut kept));
    }
    for (_, unused) in
        (0..).zip(strings.as_array_mut().into_iter().flatten()).filter(|(index, _)| !kept.contains(index))
    {
        *unused = json!("");
    }
    snapshot["strings"] = strings;
    Ok(to_raw_value(&snapshot)?)
}

fn empty(value: &mut Value) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(empty),
        Value::Array(items) => items.clear(),
        Value::Number(_) => *value = json!(-1),
        _ => {}
    }
}

fn gather(indexes: &Value, kept: &mut HashSet<u64>) {
    match indexes {
        Value::Array(items) => items.iter().for_each(|item| gather(item, kept)),
        index => kept.extend(index.as_u64()),
    }
}
