//! Checking arguments against a tool's schema, with complaints that say what to change.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jsonschema::error::ValidationErrorKind;
use jsonschema::{Draft, PatternOptions, ValidationError, Validator};
use serde_json::{Value, json};

use super::Arguments;
use crate::failure::{Failure, Result};
use crate::nearest::{advice, nearest};
use crate::packs::Entry;
use crate::shapes::manifest::Tool;
use crate::shapes::reply::Next;
use crate::words::properties;

const MAX_COMPLAINTS: usize = 5;
const MAX_SCHEMA_BYTES: usize = 128 << 10;

/// Each is built when its tool is first called.
#[derive(Default)]
pub struct Validators(Mutex<HashMap<(String, String), Arc<Validator>>>);

impl Validators {
    pub fn check(&self, entry: Entry, arguments: &Arguments) -> Result<()> {
        let validator = self.get(entry)?;
        let arguments = Value::Object(arguments.clone());
        if validator.is_valid(&arguments) {
            return Ok(());
        }
        let mut review = Review { tool: entry.tool, arguments: &arguments, complaints: Vec::new(), fix: Next::again() };
        let mut errors: Vec<_> = validator.iter_errors(&arguments).take(MAX_COMPLAINTS).collect();
        // A misspelt name explains a missing one, so it comes first.
        errors.sort_by_key(|error| !matches!(error.kind(), ValidationErrorKind::AdditionalProperties { .. }));
        errors.iter().for_each(|error| review.add(error));
        let failure = Failure::invalid(review.complaints.join("\n"));
        Err(if review.fix == Next::again() { failure } else { failure.next(review.fix) })
    }

    fn get(&self, Entry { pack, tool }: Entry) -> Result<Arc<Validator>> {
        let key = (pack.config.name.clone(), tool.name.clone());
        let mut built = self.0.lock().unwrap();
        if let Some(validator) = built.get(&key) {
            return Ok(validator.clone());
        }
        Ok(built.entry(key).or_insert(validator(tool)?.into()).clone())
    }
}

pub fn validator(tool: &Tool) -> Result<Validator> {
    let mut schema = tool.schema.clone();
    for (name, second) in &tool.also_accepts {
        if let Some(first) = schema.get_mut("properties").and_then(|properties| properties.get_mut(name)) {
            *first = json!({ "anyOf": [first.take(), second] });
        }
    }
    compile(&schema, Draft::Draft7).map_err(|why| Failure::new("pack-broken", why))
}

/// A schema is given neither the network nor a pattern engine that can be made to backtrack.
fn compile(schema: &Value, draft: Draft) -> Result<Validator, String> {
    let options = jsonschema::options().with_draft(draft).offline().with_pattern_options(PatternOptions::regex());
    options.should_validate_formats(false).build(schema).map_err(|error| format!("the schema is not valid: {error}"))
}

/// What is wrong with a value by a schema that a pack came across, such as one in a page.
pub fn complaints(schema: &str, value: &str) -> Result<Vec<String>> {
    if schema.len() > MAX_SCHEMA_BYTES {
        return Err(Failure::new("limit", format!("the schema is larger than {} KiB", MAX_SCHEMA_BYTES >> 10)));
    }
    let (schema, value): (Value, Value) = (serde_json::from_str(schema)?, serde_json::from_str(value)?);
    let validator = compile(&schema, Draft::Draft7.detect(&schema)).map_err(|why| Failure::new("bad-schema", why))?;
    let complaint = |error: ValidationError| {
        let what = error.masked_with(brief(error.instance()));
        match error.instance_path().as_str().trim_start_matches('/') {
            "" => what.to_string(),
            field => format!("`{}`: {what}", field.replace('/', ".")),
        }
    };
    Ok(validator.iter_errors(&value).take(MAX_COMPLAINTS).map(complaint).collect())
}

/// What is wrong with a call, and the call that would be right.
struct Review<'a> {
    tool: &'a Tool,
    arguments: &'a Value,
    complaints: Vec<String>,
    fix: Next,
}

impl Review<'_> {
    fn add(&mut self, error: &ValidationError) {
        let field = error.instance_path().as_str().trim_start_matches('/').replace('/', ".");
        let is_argument = self.arguments.get(&field).is_some();
        match error.kind() {
            ValidationErrorKind::AdditionalProperties { unexpected } if field.is_empty() => {
                unexpected.iter().take(MAX_COMPLAINTS).for_each(|name| self.add_unknown(name));
            }
            // That is how an object with no properties at all refuses one.
            ValidationErrorKind::FalseSchema if field.is_empty() => {
                self.arguments.as_object().into_iter().flatten().for_each(|(name, _)| self.add_unknown(name));
            }
            ValidationErrorKind::Required { property: Value::String(name) } if field.is_empty() => {
                if !self.fix.arguments.contains_key(name) {
                    let description = self.tool.schema["properties"][name]["description"].as_str();
                    let description = description.map(|text| format!(": {text}")).unwrap_or_default();
                    self.complaints.push(format!("`{name}` is required{description}"));
                }
            }
            ValidationErrorKind::AnyOf { context } if context.first().is_some_and(|errors| !errors.is_empty()) => {
                self.add(&context[0][0]);
            }
            ValidationErrorKind::Enum { options } => {
                let choices = || options.as_array().into_iter().flatten().filter_map(Value::as_str);
                let typed = error.instance().as_str().unwrap_or_default();
                self.complaints.push(format!(
                    "`{field}` cannot be {}; {}",
                    brief(error.instance()),
                    advice(typed, choices())
                ));
                if let Some(choice) = nearest(typed, choices()).filter(|_| is_argument) {
                    self.fix.arguments.insert(field, choice.into());
                }
            }
            kind => {
                self.complaints.push(format!("`{field}`: {}", error.masked_with(brief(error.instance()))));
                if let Some(value) = nearest_valid(kind, error.instance(), &self.tool.schema["properties"][&field]) {
                    self.fix.arguments.extend(is_argument.then_some((field, value)));
                }
            }
        }
    }

    fn add_unknown(&mut self, name: &str) {
        let names = || properties(self.tool).map(|(name, _)| name.as_str());
        self.complaints.push(format!("{} has no argument `{name}`; {}", self.tool.name, advice(name, names())));
        self.fix.arguments.insert(name.to_owned(), Value::Null);
        if let Some(meant) = nearest(name, names()).filter(|meant| self.arguments.get(meant).is_none()) {
            self.fix.arguments.insert(meant.to_owned(), self.arguments[name].clone());
        }
    }
}

/// A number brought into range, or a value that was only quoted, or not quoted, by mistake.
fn nearest_valid(error: &ValidationErrorKind, value: &Value, schema: &Value) -> Option<Value> {
    match (error, value, schema["type"].as_str()?) {
        (ValidationErrorKind::Minimum { limit } | ValidationErrorKind::Maximum { limit }, ..) => Some(limit.clone()),
        (ValidationErrorKind::Type { .. }, Value::Number(_) | Value::Bool(_), "string") => {
            Some(value.to_string().into())
        }
        (ValidationErrorKind::Type { .. }, Value::String(text), wanted) => {
            let parsed: Value = serde_json::from_str(text).ok()?;
            let fits = match wanted {
                "integer" => parsed.is_i64(),
                "number" => parsed.is_number(),
                "boolean" => parsed.is_boolean(),
                "array" => parsed.is_array(),
                _ => parsed.is_object(),
            };
            fits.then_some(parsed)
        }
        _ => None,
    }
}

/// A long value is not cut, because half a secret would not be recognised.
fn brief(value: &Value) -> String {
    Some(value.to_string()).filter(|text| text.len() <= 80).unwrap_or_else(|| "the value".to_owned())
}
