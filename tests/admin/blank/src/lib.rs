//! A pack with room for a manifest, which a test writes into a copy of the component. One build makes any pack.

use std::hint::black_box;

use serde_json::{Value, json};
use tabscope_sdk::bindings::{Failure, Guest, Reply};
use tabscope_sdk::runtime;

const MARK: &[u8] = br#"{"name":"blank"}"#;

static MANIFEST: [u8; 16 << 10] = {
    let mut room = [b' '; _];
    room.split_at_mut(MARK.len()).0.copy_from_slice(MARK);
    room
};

struct Blank;

impl Guest for Blank {
    fn describe() -> String {
        String::from_utf8_lossy(black_box(&MANIFEST)).into_owned()
    }

    /// Every tool answers with its name, the pack's version and the pack's settings.
    fn call(tool: String, _: String) -> Result<Reply, Failure> {
        let manifest: Value = serde_json::from_str(&Self::describe()).unwrap_or_default();
        let settings: Value = runtime::settings().unwrap_or_default();
        let answer = json!({ "tool": tool, "version": manifest["version"], "settings": settings });
        Ok(vec![tabscope_sdk::bindings::types::Block {
            media_type: "text/plain".to_owned(),
            body: answer.to_string().into_bytes(),
        }])
    }
}

#[allow(unsafe_code)]
mod exports {
    use super::Blank;
    tabscope_sdk::bindings::export!(Blank with_types_in tabscope_sdk::bindings);
}
