//! The model against small traces that are written here, event by event.

mod formats;
mod properties;

use std::io::Write;
use std::rc::Rc;

use serde_json::{Value, json};
use trace_model::{Archive, ArchiveWriter, Result, Trace};

fn zip(files: &[(&str, &[Value])]) -> Vec<u8> {
    let texts: Vec<_> = files.iter().map(|(name, events)| (*name, lines(events))).collect();
    zip_of_texts(&texts)
}

fn lines(events: &[Value]) -> Vec<u8> {
    events.iter().flat_map(|event| format!("{event}\n").into_bytes()).collect()
}

fn zip_of_texts(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        writer.entry(name).unwrap().write_all(bytes).unwrap();
    }
    writer.finish().unwrap()
}

fn load(zip: Vec<u8>) -> Result<Trace> {
    Trace::load(Rc::new(Archive::from_zip(Rc::new(zip))?), "")
}

fn header(version: u32, origin: &str, monotonic_time: f64) -> Value {
    json!({ "version": version, "type": "context-options", "origin": origin, "wallTime": 1e12, "monotonicTime": monotonic_time })
}

/// A `before` event with some more fields.
fn before(id: &str, [class, method]: [&str; 2], start: f64, more: Value) -> Value {
    let mut event = json!({ "type": "before", "callId": id, "class": class, "method": method, "startTime": start });
    event.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
    event
}

fn after(id: &str, end: f64, error: Option<&str>) -> Value {
    json!({ "type": "after", "callId": id, "endTime": end, "error": error.map(|message| json!({ "message": message })) })
}

fn snapshot(html: Value) -> Value {
    json!({ "type": "frame-snapshot", "snapshot": {
        "callId": "c", "phase": "after", "pageId": "p", "frameId": "f", "html": html,
        "viewport": { "width": 800, "height": 600 }, "isMainFrame": true,
    } })
}
