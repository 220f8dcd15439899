//! Showing a page's values, which may be huge, cyclic or throw when read, as a small piece of JSON.

use serde::Deserialize;
use serde_json::Value;

use crate::text::{clip, quote};
use crate::{Error, Result};

/// The script `preview(value, options)`, for a pack's own script to call. It gives a [`Preview`].
pub const SCRIPT: &str = include_str!("preview.js");

/// Ever tighter limits on the items of a container and the characters of a text.
const LIMITS: [(usize, usize); 7] = [(100, 8000), (100, 1000), (50, 300), (20, 120), (8, 80), (3, 60), (0, 30)];

/// The part of a value that [`SCRIPT`] copied.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Preview {
    copy: Value,
    /// How many steps of the path could be followed, if not all.
    missing: Option<usize>,
    /// For each step of the path that enters the `value` of a `{name, value}` pair, that name.
    names: Vec<Option<String>>,
}

impl Preview {
    /// As much of the value as fits in about that many bytes. What is left out is counted in its place.
    /// The outer `whole_levels` keep all their items.
    pub fn fit(&self, bytes: usize, whole_levels: usize) -> Value {
        let mut shown = Value::Null;
        for (width, text) in LIMITS {
            shown = show(&self.copy, whole_levels, width, text);
            if shown.to_string().len() <= bytes {
                break;
            }
        }
        shown
    }

    /// As [`fit`](Self::fit), for the preview of a path. The value stays inside the keys and names that lead to it,
    /// because those are what tells the masker that it is secret.
    pub fn fit_at(&self, path: &[String], bytes: usize) -> Result<Value> {
        if let Some(depth) = self.missing {
            return Err(Error::not_found(format!("there is nothing at {}", quote(&path[..=depth].join(".")))));
        }
        let nest = |inner, (key, name): (&String, &Option<String>)| {
            let name = name.as_deref().map(|name| ("name".to_owned(), name.into()));
            Value::Object(name.into_iter().chain([(key.clone(), inner)]).collect())
        };
        Ok(path.iter().zip(&self.names).rev().fold(self.fit(bytes, 0), nest))
    }
}

/// The steps of a path such as `user.roles[0]` or `routes["a.b"].0`.
pub fn parse_path(path: &str) -> Result<Vec<String>> {
    let malformed = || Error::invalid(format!("{} is not a path such as user.roles[0]", quote(path)));
    let (mut steps, mut rest) = (Vec::new(), path.trim());
    while !rest.is_empty() {
        let (step, after) = match rest.strip_prefix('[') {
            Some(inside) if inside.starts_with('"') => {
                let mut texts = serde_json::Deserializer::from_str(inside).into_iter::<String>();
                let step = texts.next().and_then(Result::ok).ok_or_else(malformed)?;
                (step, inside[texts.byte_offset()..].strip_prefix(']').ok_or_else(malformed)?)
            }
            Some(inside) => {
                let (step, after) = inside.split_once(']').ok_or_else(malformed)?;
                (step.trim_matches('\'').to_owned(), after)
            }
            None => match rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())) {
                ("", _) => return Err(malformed()),
                (step, after) => (step.to_owned(), after),
            },
        };
        steps.push(step);
        rest = after.strip_prefix('.').unwrap_or(after);
    }
    Ok(steps)
}

fn show(copy: &Value, whole_levels: usize, width: usize, text_limit: usize) -> Value {
    let size = copy["size"].as_u64().map(|size| size as usize);
    if let Some(text) = copy.as_str().or(copy["text"].as_str()) {
        let size = size.unwrap_or_else(|| text.chars().count());
        let start = clip(text, text_limit);
        return if size > text_limit { format!("{start} [{size} characters]") } else { start }.into();
    }
    let Some(items) = copy["items"].as_array() else { return copy.clone() };
    let kept = if whole_levels > 0 { items.len() } else { items.len().min(width) };
    let shown = items[..kept].iter().map(|item| show(item, whole_levels.saturating_sub(1), width, text_limit));
    let more = size.filter(|&size| size > kept).map(|size| Value::from(format!("[{} more]", size - kept)));
    let Some(keys) = copy["keys"].as_array() else { return shown.chain(more).collect() };
    let kind = copy.get("kind").map(|kind| ("[type]".to_owned(), kind.clone()));
    let members = keys.iter().map(|key| clip(key.as_str().unwrap_or_default(), 200)).zip(shown);
    Value::Object(kind.into_iter().chain(members).chain(more.map(|more| ("…".to_owned(), more))).collect())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn narrows_containers_until_the_value_fits() {
        let list = json!({ "size": 5000, "items": (0..100).collect::<Vec<_>>() });
        let copy = json!({ "size": 2, "keys": ["list", "on"], "items": [list, true] });
        let shown = Preview { copy, ..Preview::default() }.fit(45, 1);
        assert_eq!(shown, json!({ "list": [0, 1, 2, "[4997 more]"], "on": true }));
    }

    #[test]
    fn reads_paths_as_people_write_them() {
        assert_eq!(parse_path("user.roles[0]['a'].1").unwrap(), ["user", "roles", "0", "a", "1"]);
        for malformed in ["a..b", "a[0", "a[\"b]", ".a"] {
            assert!(parse_path(malformed).unwrap_err().is("invalid-arguments"), "{malformed}");
        }
    }

    #[test]
    fn any_keys_survive_quoting_and_no_path_panics() {
        let letters = ['a', '.', '[', ']', '"', '\\', '\'', 'é', '0'];
        let mut seed = 7_u32;
        for _ in 0..2000 {
            let mut letter = || {
                seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                letters[(seed >> 16) as usize % letters.len()]
            };
            let keys: Vec<String> = (0..3).map(|length| (0..length * 3).map(|_| letter()).collect()).collect();
            let path: String = keys.iter().map(|key| format!("[{}]", quote(key))).collect();
            assert_eq!(parse_path(&path).unwrap(), keys);
            drop(parse_path(&keys.concat()));
        }
    }
}
