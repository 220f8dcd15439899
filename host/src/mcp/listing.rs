//! The answer to `tools/list`. Schemas are copied as text: parsing them only to print them again would be
//! a third of the server's start.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::packs::Catalog;
use crate::shapes::manifest::Class;

#[derive(Deserialize)]
struct Declared<'a> {
    name: &'a RawValue,
    #[serde(borrow)]
    description: Option<&'a RawValue>,
    schema: &'a RawValue,
    #[serde(default)]
    class: Class,
    #[serde(default)]
    destructive: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Listed<'a> {
    name: &'a RawValue,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a RawValue>,
    input_schema: &'a RawValue,
    annotations: Annotations,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Annotations {
    read_only_hint: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    destructive_hint: Option<bool>,
}

/// A JSON array, on one line. Every byte is paid for on each request to the model, so it leaves out that
/// unknown arguments are refused.
pub fn tools(catalog: &Catalog) -> serde_json::Result<String> {
    let listed = |json| {
        let Declared { name, description, schema, class, destructive } = serde_json::from_str(json)?;
        let read_only_hint = class == Class::Read;
        let annotations = Annotations { read_only_hint, destructive_hint: (!read_only_hint).then_some(destructive) };
        Ok(Listed { name, description, input_schema: schema, annotations })
    };
    let tools: Vec<_> = catalog.listed_as_json().map(listed).collect::<serde_json::Result<_>>()?;
    Ok(serde_json::to_string(&tools)?.replace(r#","additionalProperties":false"#, ""))
}
