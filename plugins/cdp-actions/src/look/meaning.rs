//! What a ref stands for, and whether its element still does.
//!
//! A small script answers the usual case, in which nothing that bears on the meaning has changed. Only
//! otherwise is the page captured and the meaning worked out again.

use serde::{Deserialize, Serialize};
use tabscope_aria::{Dom, Kind, Node, NodeId, Page, Step, Tree, is_control, quote};
use tabscope_sdk::browser::{Command, RefNode, Response, TabOperation};
use tabscope_sdk::prelude::*;
use tabscope_view::{Snapshot, View};

use super::rows::{self, Anchor, MAX_NODES, MAX_TEXTS, Rows};
use super::{clip_to, fingerprint};

const NAMING_ATTRIBUTES: [&str; 5] = ["role", "aria-label", "title", "alt", "placeholder"];

#[derive(Deserialize, Serialize)]
struct Meaning {
    /// Such as `button "Save"`.
    #[serde(rename = "s")]
    shown: String,
    /// A fingerprint of its role and its whole name.
    #[serde(rename = "l")]
    label: u32,
    /// A fingerprint of the markup that the name comes from.
    #[serde(rename = "m")]
    markup: u32,
    #[serde(rename = "r", default, skip_serializing_if = "Option::is_none")]
    row: Option<Anchor>,
}

/// Works out the meanings of a page's elements.
pub struct Meanings<'v, 'a> {
    view: &'v View<'a>,
    pub rows: Rows<'v, 'a>,
}

impl<'v, 'a> Meanings<'v, 'a> {
    /// `whole` is the outline of the whole page.
    pub fn new(view: &'v View<'a>, whole: &Tree) -> Self {
        let controls = whole.nodes.iter().filter(|node| node.control && is_control(&node.role));
        let controls: Vec<_> =
            controls.filter_map(|node| Some((node.source?, fingerprint(&(&node.role, &node.name))))).collect();
        Self { view, rows: Rows::new(&view.page, &controls) }
    }

    fn of(&mut self, node: NodeId) -> Meaning {
        let page = &self.view.page;
        let (role, name) = title(page, node);
        // A dropdown may be named by its label and its own value, and it stays the same one when that changes.
        let value = page.value(node).filter(|_| page.referenced(node, "aria-labelledby").any(|label| label == node));
        let label = if is_control(role) {
            fingerprint(&(role, value.and_then(|value| name.strip_suffix(&value)).unwrap_or(&name).trim()))
        } else {
            fingerprint(&(
                role,
                Some(rows::steady(&name)).filter(|steady| !steady.is_empty()).as_ref().unwrap_or(&name),
            ))
        };
        let shown = Node::new(0, role, &name).title(&|text| clip_to(text, 80));
        Meaning { shown, label, markup: without_spaces(&label_markup(page, node)), row: self.rows.anchor(node) }
    }

    /// What to ask for a ref to a node, and how that is shown.
    pub fn ref_node(&mut self, node: NodeId) -> (RefNode, String) {
        let meaning = self.of(node);
        (self.view.ref_node(node, json!(meaning).to_string()), meaning.shown)
    }
}

/// An element's role and name. One that is no control and has no name of its own goes by its first text.
fn title(page: &Page, node: NodeId) -> (&'static str, String) {
    let role = page.role(node);
    let name = if role == "row" { String::new() } else { page.name(node) };
    let first_text = || {
        let (texts, nodes) = rows::texts_of(page, node);
        texts.into_iter().zip(nodes).find(|(_, node)| page.is_visible(*node)).map(|(text, _)| text).unwrap_or_default()
    };
    let name = if name.is_empty() && !is_control(role) { first_text() } else { name };
    (if matches!(role, "generic" | "none" | "paragraph") { "element" } else { role }, name)
}

/// The same as the first thing that `meaning.js` returns.
fn label_markup(page: &Page, node: NodeId) -> String {
    let dom = page.dom();
    let mut markup = String::new();
    let sources = [node].into_iter().chain(page.labels(node).iter().copied());
    for source in sources.chain(page.referenced(node, "aria-labelledby")) {
        let (mut walk, mut budget) = (dom.walk(source), MAX_NODES);
        while let Some(step) = walk.next().filter(|_| budget > 0) {
            let Step::Enter(part) = step else { continue };
            budget -= 1;
            if dom.kind(part) == Kind::Text && !dom.content(part).trim().is_empty() {
                markup.extend([if page.is_visible(part) { "" } else { "!" }, dom.content(part)]);
            }
            markup.extend(NAMING_ATTRIBUTES.iter().filter_map(|name| dom.attribute(part, name)));
            if matches!(page.input_type(part), "button" | "reset" | "submit") {
                markup.extend(dom.attribute(part, "value"));
            }
            if rows::is_opaque(dom.tag(part)) {
                walk.pass(part);
            }
        }
    }
    markup
}

fn without_spaces(text: &str) -> u32 {
    fingerprint(&text.split_whitespace().collect::<String>())
}

fn recorded(element: &Element) -> Option<Meaning> {
    serde_json::from_str(element.meaning()).ok()
}

/// How an element stands to what its ref was shown as.
enum Finding {
    Same,
    Gone,
    Relabelled(Meaning),
    /// Its row says this now.
    Recycled(String),
}

fn question(element: &Element, was: &Meaning) -> Command {
    let arguments = (NAMING_ATTRIBUTES, was.row.as_ref().map(|row| row.levels), MAX_NODES, MAX_TEXTS);
    element.isolated().command(include_str!("meaning.js"), arguments)
}

fn examine(element: &Element, was: &Meaning, answer: &Response) -> Result<Finding> {
    let (markup, texts): (String, Vec<String>) = answer.returned()?;
    if without_spaces(&markup) == was.markup && was.row.as_ref().is_none_or(|row| row.holds(&texts)) {
        return Ok(Finding::Same);
    }

    let snapshot = Snapshot::take(element.frame().tab())?;
    let view = View::new(&snapshot, false)?;
    let Some(node) = view.node_of(element)? else { return Ok(Finding::Gone) };
    let now = Meanings::new(&view, &Tree::of(&view.page, Dom::ROOT)).of(node);
    if let Some(anchor) = &was.row {
        let row = [node].into_iter().chain(view.page.dom().ancestors(node)).nth(anchor.levels);
        let texts = row.map(|row| rows::texts_of(&view.page, row).0).unwrap_or_default();
        let has_moved = now.row.as_ref().is_some_and(|now| now.fingerprint == anchor.fingerprint);
        if !anchor.holds(&texts) && !has_moved {
            return Ok(Finding::Recycled(clip_to(&anchor.words_in(&texts), 60)));
        }
    }
    Ok(if now.label == was.label { Finding::Same } else { Finding::Relabelled(now) })
}

/// Sends commands that change nothing, and in the same round trip checks their element. Fails as `stale-ref`
/// if it has left the page, or if its ref has come to stand for something else than was shown.
pub fn send_verified(element: &Element, mut commands: Vec<Command>) -> Result<Vec<Response>> {
    let (was, count) = (recorded(element), commands.len());
    commands.push(element.ask_connected());
    commands.extend(was.as_ref().map(|was| question(element, was)));
    let mut responses = element.frame().tab().send_all(commands, None)?;
    let answers = responses.split_off(count);
    element.check_connected(&answers[0])?;
    was.map_or(Ok(()), |was| verify(element, was, &answers[1]))?;
    Ok(responses)
}

fn verify(element: &Element, was: Meaning, answer: &Response) -> Result<()> {
    let change = match examine(element, &was, answer)? {
        Finding::Same => return Ok(()),
        Finding::Gone => "and is no longer part of the page".to_owned(),
        Finding::Relabelled(now) => format!("and is now {}", now.shown),
        Finding::Recycled(now) => {
            format!(
                "in the row of {}, which now says {}",
                quote(&was.row.map(|row| row.says).unwrap_or_default()),
                quote(&now)
            )
        }
    };
    let next = Next::tool("perceive").with("target", element.frame().tab().id());
    Err(Error::new("stale-ref", format!("{element} was {} {change}", was.shown)).next(next))
}

/// What a ref was shown as: `button "Save"`.
pub fn shown(element: &Element) -> Option<String> {
    recorded(element).map(|meaning| meaning.shown)
}

/// After an action has changed an element's own label and nothing else of its meaning, lets its ref stand
/// for that, and gives what it now shows.
pub fn follow(element: &Element) -> Result<Option<String>> {
    let (Some(was), &Locator::Ref(number)) = (recorded(element), element.locator()) else { return Ok(None) };
    let answer = element.frame().tab().send_one(question(element, &was))?;
    let Finding::Relabelled(now) = examine(element, &was, &answer)? else { return Ok(None) };
    element.frame().tab().perform::<Value>(&TabOperation::RedefineRef(number, json!(now).to_string()))?;
    Ok(Some(now.shown))
}
