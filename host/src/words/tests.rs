use serde_json::{Value, json};

use super::parse::parse_arguments;
use super::{hyphenated, shell_quoted, spell};
use crate::dispatch::Arguments;
use crate::seeded::Seeded;
use crate::shapes::manifest::Tool;

fn tool(positionals: &[&str], required: &[&str], last_takes_rest: bool) -> Tool {
    let text = json!({ "type": "string" });
    let properties = json!({
        "target": text, "element": text, "value": text, "rootUid": text,
        "depth": { "type": "integer" }, "js": { "type": "boolean" }, "all": { "type": "boolean" },
        "files": { "type": "array", "items": text }, "params": { "type": "object" },
    });
    Tool {
        name: "do_it".into(),
        schema: json!({ "type": "object", "properties": properties, "required": required }),
        positionals: positionals.iter().map(|name| name.to_string()).collect(),
        shorts: [("depth".into(), 'd'), ("all".into(), 'C')].into(),
        last_takes_rest,
        ..Tool::default()
    }
}

fn parse(tool: &Tool, words: &[&str]) -> Value {
    let words: Vec<_> = words.iter().map(|word| word.to_string()).collect();
    parse_arguments(tool, &words, &Arguments::new()).map_or_else(|failure| failure.message.into(), Value::Object)
}

#[test]
fn the_leading_target_may_be_left_out() {
    let fill = tool(&["target", "element", "value"], &["element"], false);
    for (words, expected) in [
        (&["@3", "hi"][..], json!({ "element": "@3", "value": "hi" })),
        (&["tab", "@3", "hi"], json!({ "target": "tab", "element": "@3", "value": "hi" })),
        (&["AB12CD34", "@3"], json!({ "target": "AB12CD34", "element": "@3" })),
        (&["ABCD", "@3"], json!({ "target": "ABCD", "element": "@3" })),
        (&["face", "hi"], json!({ "element": "face", "value": "hi" })),
        (&["AB12CD34"], json!({ "element": "AB12CD34" })),
        (&["AB12", "--element", "@3"], json!({ "element": "@3", "target": "AB12" })),
        (&["--target", "AB12", "CD34", "hi"], json!({ "target": "AB12", "element": "CD34", "value": "hi" })),
    ] {
        assert_eq!(parse(&fill, words), expected, "{words:?}");
    }
}

#[test]
fn the_last_positional_may_take_the_rest() {
    let eval = tool(&["target", "value"], &["value"], true);
    assert_eq!(parse(&eval, &["a", "-", "-b.c", "--js"]), json!({ "js": true, "value": "a - -b.c" }));
    assert_eq!(parse(&eval, &["AB12", "1", "+", "1"]), json!({ "target": "AB12", "value": "1 + 1" }));
    let upload = tool(&["target", "element", "files"], &["element"], false);
    assert_eq!(parse(&upload, &["@1", "a", "b c"]), json!({ "element": "@1", "files": ["a", "b c"] }));
}

#[test]
fn flags_and_values_are_told_apart() {
    let fill = tool(&["element", "value"], &[], false);
    for (words, expected) in [
        (&["@1", ""][..], json!({ "element": "@1", "value": "" })),
        (&["@1", "-5", "-d", "-2"], json!({ "element": "@1", "value": "-5", "depth": -2 })),
        (&["@1", "- milk"], json!({ "element": "@1", "value": "- milk" })),
        (&["@1", "--", "--js"], json!({ "element": "@1", "value": "--js" })),
        (&["-Cd8"], json!({ "all": true, "depth": 8 })),
        (&["--root-uid=a=b", "--no-js"], json!({ "rootUid": "a=b", "js": false })),
        (&["--rootUid", "7", "--depth", "deep"], json!({ "rootUid": "7", "depth": "deep" })),
        (&["--files", "a", "--files", r#"["b"]"#], json!({ "files": ["a", "b"] })),
        (&["--params", r#"{"a":1}"#], json!({ "params": { "a": 1 } })),
        (&["--detph", "1"], json!("do-it has no flag --detph; did you mean --depth?")),
        (&["--depth", "--js"], json!("--depth needs a value")),
        (&["-d1", "-d2"], json!("--depth is given twice")),
        (&["a", "b", "c"], json!("do-it has no place for \"c\"; a value with spaces needs quotes")),
    ] {
        assert_eq!(parse(&fill, words), expected, "{words:?}");
    }
}

#[test]
fn names_become_kebab_case() {
    assert_eq!(["wait_ms", "rootUid", "b64", "pageURL"].map(hyphenated), ["wait-ms", "root-uid", "b64", "page-url"]);
}

#[test]
fn a_spelt_call_reads_back_the_same() {
    let pieces =
        ["", "-", "--", "--js", "-d", "-h", "AB12", "@3", " ", "a", "'", "\"", "$(x)", "=", "#", "é", "[]", "5"];
    let mut seeded = Seeded::new(1);
    for _ in 0..3000 {
        let tool = tool(&["target", "element", "value"], &["element"], seeded.below(2) == 0);
        let mut arguments = Arguments::new();
        for name in ["target", "element", "value", "rootUid", "depth", "js", "files"] {
            let value = match name {
                _ if name != "element" && seeded.below(2) == 0 => continue,
                "depth" => json!(seeded.below(9) as i64 - 4),
                "js" => json!(seeded.below(2) == 0),
                "files" => json!([seeded.text(&pieces, 3)]),
                _ => json!(seeded.text(&pieces, 3)),
            };
            arguments.insert(name.into(), value);
        }
        let line = spell(&tool, &arguments).iter().map(|word| shell_quoted(word)).collect::<Vec<_>>().join(" ");
        let words = shlex::split(&line).unwrap();
        assert_eq!(parse_arguments(&tool, &words[1..], &Arguments::new()).ok(), Some(arguments), "{line}");
        assert!(!words.contains(&"-h".to_owned()), "{line}");
    }
}
