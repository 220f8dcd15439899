//! A page's input schema, as callers are shown it and held to it.

use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime;
use tabscope_sdk::text::quote;

use crate::discovery::Tool;

impl Tool {
    /// Its schema, in which an element is an object with a `uid`.
    pub fn shown_schema(&self) -> Option<Value> {
        let mut schema = serde_json::from_str(&self.schema).ok()?;
        visit(&mut schema, &mut |object| {
            if object.get("x-mcp-type").is_some_and(|kind| kind == "HTMLElement") {
                object.insert("type".to_owned(), "object".into());
                object.insert("properties".to_owned(), json!({ "uid": { "type": "string" } }));
                object.insert("required".to_owned(), json!(["uid"]));
                object.shift_remove("x-mcp-type");
            }
        });
        Some(schema)
    }

    /// Fails unless the parameters fit its schema. Gives a sentence if a part of that could not be checked.
    pub fn check(&self, params: &Value) -> Result<Option<String>> {
        let unusable =
            |why: &str| Error::new("bad-schema", format!("Tool {} cannot be called: {why}", quote(&self.name)));
        let mut schema = self.shown_schema().ok_or_else(|| unusable("its schema is not JSON"))?;
        let mut unchecked = None;
        visit(&mut schema, &mut |object| {
            if object.get("pattern").and_then(Value::as_str).is_some_and(needs_backtracking) {
                object.shift_remove("pattern");
                unchecked = Some("A `pattern` that looks around or back was not checked.".to_owned());
            }
        });
        let complaints = runtime::validate(&schema, params).map_err(|error| unusable(&error.message))?;
        if complaints.is_empty() {
            return Ok(unchecked);
        }
        Err(Error::invalid(format!(
            "Invalid parameters for tool {}: {}",
            self.name.escape_debug(),
            complaints.join("; ")
        )))
    }
}

/// The host matches in linear time only, since a page's pattern could otherwise hold it up.
fn needs_backtracking(pattern: &str) -> bool {
    let refers_back = pattern.replace(r"\\", "").split('\\').skip(1).any(|rest| rest.starts_with(['1', '2', '3', 'k']));
    refers_back || ["(?=", "(?!", "(?<=", "(?<!"].iter().any(|opening| pattern.contains(opening))
}

/// Visits each object in a value, outermost first.
pub fn visit(value: &mut Value, change: &mut dyn FnMut(&mut serde_json::Map<String, Value>)) {
    match value {
        Value::Object(object) => {
            change(object);
            object.values_mut().for_each(|member| visit(member, change));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
        _ => {}
    }
}
