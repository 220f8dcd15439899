//! The declarations that bear on an element, in the order of the cascade.

use tabscope_sdk::prelude::*;

use super::properties::{Flow, is_inherited};
use crate::look::{items_of, str_of};

/// What one declaration says of one longhand.
pub struct Declaration<'m> {
    /// The same for all the longhands of one declaration.
    pub id: usize,
    pub property: String,
    /// The `CSS.CSSProperty` as it was written, which may be a shorthand.
    pub written: &'m Value,
    /// Its `CSS.CSSRule`, unless it is in an attribute.
    pub rule: Option<&'m Value>,
    /// It is for the element itself, and not an ancestor.
    pub is_own: bool,
    /// The greater wins.
    rank: (isize, bool, bool, bool, isize, usize),
}

impl Declaration<'_> {
    pub fn is_default(&self) -> bool {
        self.rule.is_some_and(|rule| rule["origin"] == "user-agent")
    }

    /// Such as `@media (width < 600px) .lead { color: red }`.
    pub fn text(&self) -> String {
        let mut parts = Vec::new();
        let rule = self.rule.unwrap_or(&Value::Null);
        let conditions =
            [("layers", "@layer"), ("media", "@media"), ("supports", "@supports"), ("containerQueries", "@container")];
        for (key, at_rule) in conditions.into_iter().chain([("scopes", "@scope")]) {
            parts
                .extend(items_of(&rule[key]).iter().rev().map(|outer| format!("{at_rule} {}", str_of(&outer["text"]))));
        }
        parts.extend(items_of(&rule["nestingSelectors"]).iter().rev().map(|outer| str_of(outer).to_owned()));
        parts.push(rule["selectorList"]["text"].as_str().unwrap_or("style").to_owned());
        let value = str_of(&self.written["value"]).trim_end_matches("!important").trim_end();
        let importance = if self.written["important"] == true { " !important" } else { "" };
        format!("{} {{ {}: {value}{importance} }}", parts.join(" "), str_of(&self.written["name"]))
    }
}

/// Reads the result of `CSS.getMatchedStylesForNode`. For each property, the winner comes first.
pub fn declarations<'m>(matched: &'m Value, flow: &Flow) -> Vec<Declaration<'m>> {
    let mut all = Vec::new();
    let mut id = 0;
    for (distance, styles) in [matched].into_iter().chain(items_of(&matched["inherited"])).enumerate() {
        // The browser lists rules from the weakest to the strongest, as long as none is important.
        let rules = items_of(&styles["matchedCSSRules"])
            .iter()
            .map(|found| (Some(&found["rule"]), &found["rule"]["style"], false));
        let blocks = [(None, &styles["attributesStyle"], false)].into_iter().chain(rules).chain([(
            None,
            &styles["inlineStyle"],
            true,
        )]);
        let (mut layer, mut layer_number) = (Vec::new(), 0);
        for (rule, style, is_inline) in blocks {
            let names: Vec<_> = items_of(rule.map_or(&Value::Null, |rule| &rule["layers"]))
                .iter()
                .map(|layer| &layer["text"])
                .collect();
            layer_number += isize::from(names != layer);
            layer = names;
            let is_default = rule.is_some_and(|rule| rule["origin"] == "user-agent");
            for written in as_written(style) {
                id += 1;
                // Importance turns the order of origins and of layers around.
                let important = written["important"] == true;
                let layer_rank = if important { -layer_number } else { 0 };
                let rank = (-(distance as isize), important, important == is_default, is_inline, layer_rank, id);
                let longhands = items_of(&written["longhandProperties"]);
                for longhand in if longhands.is_empty() { std::slice::from_ref(written) } else { longhands } {
                    let property = flow.physical(str_of(&longhand["name"]));
                    if distance == 0 || is_inherited(&property) {
                        all.push(Declaration { id, property, written, rule, is_own: distance == 0, rank });
                    }
                }
            }
        }
    }
    all.sort_by_key(|declaration| std::cmp::Reverse(declaration.rank));
    all
}

/// A block's valid declarations. Where it has a source, the browser repeats them without a range, as it parsed them.
fn as_written(style: &Value) -> impl Iterator<Item = &Value> {
    let all = items_of(&style["cssProperties"]);
    let has_source = all.iter().any(|property| property["range"].is_object());
    all.iter().filter(move |property| {
        property["range"].is_object() == has_source && property["parsedOk"] != false && property["disabled"] != true
    })
}
