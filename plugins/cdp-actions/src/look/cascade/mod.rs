//! `cascade`: which CSS rule wins, and where it is written.

mod declarations;
mod properties;

use std::collections::HashMap;

use tabscope_sdk::browser::SourcePosition;
use tabscope_sdk::prelude::*;

use self::declarations::{Declaration, declarations};
use self::properties::Flow;
use super::console::wording::originals;
use super::paging::text_page;
use super::{clip_to, fence::Fenced, find, items_of, quoted, str_of};

#[derive(Args)]
pub struct Cascade {
    /// A ref, CSS selector or visible label.
    #[arg(positional)]
    element: Locator,
    /// A CSS property. Default: the winner of each one that the page sets.
    #[arg(positional)]
    property: Option<String>,
    /// Bytes to skip.
    #[arg(default = 0)]
    offset: usize,
}

/// Show which CSS rule wins for an element, which lose, and the file and line of each.
#[tool(read_only, follow_url)]
pub fn cascade(tab: &Tab, args: Cascade) -> Result<Reply> {
    let element = find(tab, &args.element)?;
    let asked = args.property.as_deref().map(|property| longhands(&element, property)).transpose()?;
    let styles = Styles::of(&element)?;
    let flow = Flow::new(styles.computed("writing-mode"), styles.computed("direction"));
    let all = declarations(&styles.matched, &flow);
    let mut properties: Vec<_> = match &asked {
        Some(asked) => asked.iter().map(|name| flow.physical(name)).collect(),
        None => all.iter().filter(|one| one.is_own && !one.is_default()).map(|one| one.property.clone()).collect(),
    };

    properties.sort();
    properties.dedup();

    // Longhands that the same declarations set are told together, as in `margin-left, margin-right`.
    let mut groups: Vec<(Vec<String>, Vec<&Declaration>)> = Vec::new();
    for property in properties {
        let rivals = all.iter().filter(|one| one.property == property);
        let rivals: Vec<_> = rivals.take(if asked.is_some() { usize::MAX } else { 1 }).collect();
        let outcome = format!("{property}: {}", plain(styles.computed(&property)));
        let are_rivals = |others: &[&Declaration]| others.iter().map(|one| one.id).eq(rivals.iter().map(|one| one.id));
        match groups.iter_mut().find(|(_, others)| are_rivals(others)) {
            Some((outcomes, _)) => outcomes.push(outcome),
            None => groups.push((vec![outcome], rivals)),
        }
    }

    let mut lines = Vec::new();
    for (outcomes, rivals) in &groups {
        lines.extend(asked.is_some().then(|| outcomes.join("; ")));
        lines.extend(rivals.is_empty().then(|| "  no rule sets it".to_owned()));
        for (rank, rival) in rivals.iter().enumerate() {
            let verdict = if asked.is_none() {
                ""
            } else if rank == 0 {
                "  wins: "
            } else {
                "  loses: "
            };
            let inherited = if rival.is_own { "" } else { ", inherited" };
            lines.push(format!("{verdict}{} ({}{inherited})", plain(&rival.text()), styles.source(tab, rival)));
        }
    }
    let head = if lines.is_empty() {
        format!("No rule of the page matches {element}")
    } else {
        format!("Styles of {element}")
    };
    text_page(tab, &head, &[(Fenced::origin(element.frame().info()), lines.join("\n"))], args.offset)
}

fn plain(css: &str) -> String {
    clip_to(&tabscope_aria::collapse(css), 400)
}

fn longhands(element: &Element, property: &str) -> Result<Vec<String>> {
    let found: Vec<String> = element.isolated().call(include_str!("longhands.js"), (property.trim(),))?;
    if found.is_empty() {
        return Err(Error::invalid(format!("{} is not a CSS property that this browser knows", quoted(property, 60))));
    }
    Ok(found)
}

struct Styles {
    matched: Value,
    computed: Value,
    /// Each `CSS.CSSStyleSheetHeader`, by its id.
    sheets: HashMap<String, Value>,
}

impl Styles {
    fn of(element: &Element) -> Result<Self> {
        let (frame, tab) = (element.frame(), element.frame().tab());
        // Turning the domain on is what makes the browser list its style sheets.
        let mark = tab.refresh()?.mark;
        let commands = vec![
            frame.command("DOM.enable", json!({})),
            frame.command("CSS.enable", json!({})),
            frame.command("DOM.getDocument", json!({ "depth": 0 })),
            frame.command("DOM.requestNode", json!({ "objectId": element.isolated().id() })),
        ];
        let answers = tab.send_all(commands, None)?;
        let node = answers[3].parse::<Value>().unwrap_or_default();
        let commands = vec![
            frame.command("CSS.getMatchedStylesForNode", node.clone()),
            frame.command("CSS.getComputedStyleForNode", node),
            frame.command("CSS.disable", json!({})),
            frame.command("DOM.disable", json!({})),
        ];
        let styles = tab.send_all(commands, None)?;
        answers.iter().try_for_each(|answer| answer.check())?;
        let headers = tab
            .events(mark, &["CSS.styleSheetAdded"], 0)?
            .events
            .into_iter()
            .map(|mut event| event.params["header"].take());
        let sheets = headers.map(|header| (str_of(&header["styleSheetId"]).to_owned(), header)).collect();
        Ok(Self { matched: styles[0].parse()?, computed: styles[1].parse()?, sheets })
    }

    fn computed(&self, property: &str) -> &str {
        let found = items_of(&self.computed["computedStyle"]).iter().find(|style| style["name"] == property);
        found.map_or("(unset)", |style| str_of(&style["value"]))
    }

    fn source(&self, tab: &Tab, declaration: &Declaration) -> String {
        let Some(rule) = declaration.rule else { return "on the element".to_owned() };
        let Some(sheet) = self.sheets.get(str_of(&rule["styleSheetId"])) else {
            return if declaration.is_default() { "browser default" } else { "unknown sheet" }.to_owned();
        };
        let file = str_of(&sheet["sourceURL"]);
        if file.is_empty() || sheet["isConstructed"] == true {
            return "added by a script".to_owned();
        }
        let number = |value: &Value, key: &str| value[key].as_f64().unwrap_or_default() as u32;
        let range = declaration.written.get("range").unwrap_or(&rule["style"]["range"]);
        // A sheet inside a document starts somewhere within a line of it.
        let indent = if number(range, "startLine") == 0 { number(sheet, "startColumn") } else { 0 };
        let line = number(sheet, "startLine") + number(range, "startLine") + 1;
        let place = SourcePosition { file: file.to_owned(), line, column: indent + number(range, "startColumn") + 1 };
        originals(tab, vec![place]).concat()
    }
}
