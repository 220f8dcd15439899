use std::cell::OnceCell;
use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Command, Frame, Object, RefNode, Response, Tab, TabOperation, World};
use crate::text::quote;
use crate::{Arg, Error, Result};

/// An argument that names an element: a ref such as `@12`, or a CSS selector. `{"uid": "@12"}` is a ref too.
#[derive(Clone, Debug, PartialEq)]
pub enum Locator {
    /// A number that some tool printed after `@`.
    Ref(u64),
    /// A CSS selector.
    Selector(String),
}

impl From<&str> for Locator {
    fn from(text: &str) -> Self {
        match text.trim().strip_prefix('@').and_then(|number| number.parse().ok()) {
            Some(number) => Self::Ref(number),
            None => Self::Selector(text.to_owned()),
        }
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(number) => write!(out, "@{number}"),
            Self::Selector(selector) => out.write_str(selector),
        }
    }
}

impl Arg for Locator {
    fn schema() -> Value {
        String::schema()
    }

    fn also_accepts() -> Option<Value> {
        Some(json!({ "type": "object", "properties": { "uid": { "type": "string" } }, "required": ["uid"] }))
    }

    fn read(value: Value) -> Option<Self> {
        value.as_str().or(value["uid"].as_str()).map(Self::from)
    }
}

/// An element of a page. It prints as the locator that found it.
#[derive(Clone, Debug)]
pub struct Element<'t> {
    locator: Locator,
    isolated: Object<'t>,
    page: OnceCell<Object<'t>>,
    node: OnceCell<i64>,
    meaning: String,
}

impl Tab {
    /// The element of a ref, or the first that a selector matches, looking through open shadow roots and frames.
    pub fn find(&self, locator: &Locator) -> Result<Element<'_>> {
        let selector = match locator {
            Locator::Ref(number) => return self.find_ref(*number),
            Locator::Selector(selector) => selector,
        };
        for frame in self.frames() {
            match frame.global(World::Isolated).call_for_object(include_str!("find.js"), (selector,)) {
                Ok(Some(found)) => return Ok(Element::new(locator.clone(), found)),
                Err(error) if error.is("script-error") => {
                    return Err(Error::invalid(format!("{} is not a ref or a valid CSS selector", quote(selector))));
                }
                Err(error) if frame.info().parent.is_none() => return Err(error),
                _ => {}
            }
        }
        Err(Error::new("no-element", format!("no element matches {}", quote(selector))))
    }

    fn find_ref(&self, number: u64) -> Result<Element<'_>> {
        let element = self.resolve_ref(number)?;
        element.check_connected(&self.send_one(element.ask_connected())?)?;
        Ok(element)
    }

    /// As [`find`](Self::find), but the element may have been taken off the page. Send
    /// [`Element::ask_connected`] along with the next commands, to save a round trip.
    pub fn resolve_ref(&self, number: u64) -> Result<Element<'_>> {
        let RefNode { frame, node, meaning } = self.perform(&TabOperation::ResolveRef(number))?;
        let locator = Locator::Ref(number);
        let isolated = match self.frame(&frame).ok_or_else(|| gone(&locator))?.resolve_node(node, World::Isolated) {
            Err(error) if error.is("cdp") || error.is("not-found") => return Err(gone(&locator)),
            resolved => resolved?,
        };
        Ok(Element { meaning, node: node.into(), ..Element::new(locator, isolated) })
    }
}

fn gone(locator: &Locator) -> Error {
    Error::new("stale-ref", format!("the element of {locator} is no longer on the page"))
}

impl Frame<'_> {
    /// A ref's number for each of this frame's elements, in two round trips however many they are.
    pub fn refs_of(&self, elements: &[Object]) -> Result<Vec<u64>> {
        let described = self.tab().send_all(elements.iter().map(describe).collect(), None)?;
        let named =
            |response| Ok(RefNode { frame: self.info().id.clone(), node: node_in(response)?, meaning: String::new() });
        self.tab().assign_refs(described.iter().map(named).collect::<Result<_>>()?)
    }
}

impl<'t> Element<'t> {
    /// The element behind an object of the isolated world.
    pub fn new(locator: Locator, isolated: Object<'t>) -> Self {
        Self { locator, isolated, page: OnceCell::new(), node: OnceCell::new(), meaning: String::new() }
    }

    /// The element behind an object of any world. It gets a ref, and prints as that.
    pub fn from_object(object: &Object<'t>) -> Result<Self> {
        let (frame, node) = (object.frame(), node_of(object)?);
        let named = RefNode { frame: frame.info().id.clone(), node, meaning: String::new() };
        let number = frame.tab().assign_refs(vec![named])?[0];
        Ok(Self { node: node.into(), ..Self::new(Locator::Ref(number), frame.resolve_node(node, World::Isolated)?) })
    }

    /// What found it.
    pub fn locator(&self) -> &Locator {
        &self.locator
    }

    /// The frame that it is in.
    pub fn frame(&self) -> &Frame<'t> {
        self.isolated.frame()
    }

    /// What its ref stood for when it was shown; see [`RefNode`]. Empty if a selector found it.
    pub fn meaning(&self) -> &str {
        &self.meaning
    }

    /// The command that asks whether it is still on the page.
    pub fn ask_connected(&self) -> Command {
        self.isolated.command("function () { return this.isConnected }", ())
    }

    /// Fails as `stale-ref` if the answer to [`ask_connected`](Self::ask_connected) is no.
    pub fn check_connected(&self, answer: &Response) -> Result<()> {
        if answer.returned()? { Ok(()) } else { Err(gone(&self.locator)) }
    }

    /// Its `backendNodeId`.
    pub fn node(&self) -> Result<i64> {
        cached(&self.node, || node_of(&self.isolated)).copied()
    }

    /// The element as the isolated world sees it.
    pub fn isolated(&self) -> &Object<'t> {
        &self.isolated
    }

    /// The element as the page's own scripts see it.
    pub fn in_page(&self) -> Result<&Object<'t>> {
        cached(&self.page, || self.frame().resolve_node(self.node()?, World::Page))
    }

    /// Runs a script among the page's own scripts, with the element as `this`.
    pub fn call<T: DeserializeOwned>(&self, script: &str, arguments: impl Serialize) -> Result<T> {
        self.in_page()?.call(script, arguments)
    }
}

impl fmt::Display for Element<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.locator.fmt(out)
    }
}

fn node_of(object: &Object) -> Result<i64> {
    node_in(&object.frame().tab().send_one(describe(object))?)
}

fn describe(object: &Object) -> Command {
    object.frame().command("DOM.describeNode", json!({ "objectId": object.id() }))
}

fn node_in(described: &Response) -> Result<i64> {
    Ok(i64::deserialize(&described.parse::<Value>()?["node"]["backendNodeId"])?)
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
