//! A form field that is about to be changed, and reading it back afterwards.

use serde::Deserialize;
use tabscope_sdk::browser::Object;
use tabscope_sdk::prelude::*;

use super::aftermath::Aftermath;
use super::described::Described;
use super::journal::Sighting;
use super::locate::describe;
use super::{aim, on};
use crate::look::meaning;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Facts {
    element: Described,
    sort: String,
    /// An input's type, `textarea`, `select-one`, `select-multiple` or `rich`.
    #[serde(rename = "type")]
    pub kind: String,
    pub value: String,
    pub secret: bool,
    disabled: bool,
    read_only: bool,
    visible: bool,
    inert: bool,
    /// The browser's complaint about the value.
    pub problem: String,
}

pub struct Field<'t> {
    pub object: Object<'t>,
    /// As a receipt names it.
    pub name: String,
    pub before: Facts,
}

impl<'t> Field<'t> {
    /// The field of that sort (`text`, `select` or `file`) that an element is, labels or wraps.
    pub fn of(element: &Element<'t>, sort: &str) -> Result<Self> {
        let tab = element.frame().tab();
        let inspection = element.isolated().command(script!("inspect_field.js"), (false,));
        let facts: Option<Facts> = meaning::send_verified(element, vec![inspection])?[0].returned()?;
        let name = |described: &Described| described.name(element);
        if facts.as_ref().is_some_and(|facts| facts.sort == sort) {
            return Self::check(element.isolated().clone(), facts, name);
        }
        let Some(object) = element.isolated().call_for_object(script!("field.js"), (sort,))? else {
            let (wanted, next) = match sort {
                "text" => ("takes no text", on(tab, "perceive").note("choose with select or click")),
                "select" => (
                    "is no <select>",
                    on(tab, "click").with("element", element.to_string()).note("then click the option"),
                ),
                _ => (
                    "is no file input, and holds none",
                    on(tab, "upload").with("element", "input[type=file]").with("files", json!(["<path>"])),
                ),
            };
            return Err(Error::new("not-editable", format!("{} {wanted}", describe(element)?.name(element))).next(next));
        };
        Self::inspect(object, name)
    }

    pub fn inspect(object: Object<'t>, name: impl Fn(&Described) -> String) -> Result<Self> {
        let facts = object.call(script!("inspect_field.js"), (false,))?;
        Self::check(object, facts, name)
    }

    fn check(object: Object<'t>, before: Option<Facts>, name: impl Fn(&Described) -> String) -> Result<Self> {
        let tab = object.frame().tab();
        let before = before.ok_or_else(|| Error::new("stale-ref", "the field is no longer on the page"))?;
        let name = name(&before.element);
        let refuse = |kind: &str, why: &str| {
            Err(Error::new(kind, format!("{name} {why}; nothing was sent")).next(on(tab, "perceive")))
        };
        match before {
            Facts { disabled: true, .. } => Err(aim::disabled(tab, &name)),
            Facts { read_only: true, .. } => refuse("read-only", "is read-only"),
            Facts { visible: false, .. } if before.sort != "file" => refuse("no-click-box", "is not shown"),
            Facts { inert: true, .. } => refuse("covered", "is behind a modal dialog"),
            _ => Ok(Self { object, name, before }),
        }
    }

    /// Focuses the field and selects its text. Gives what the journal needs of the moment before.
    pub fn focus(&self) -> Result<Sighting> {
        let commands = vec![Sighting::command(&self.object), self.object.command(script!("focus_field.js"), ())];
        let responses = self.object.frame().tab().send_all(commands, None)?;
        let Some(other) = responses[1].returned::<Option<Described>>()? else {
            return Ok(Sighting::read(&self.object, responses.first()));
        };
        let message = format!(
            "{} did not keep the focus, which is on {}; nothing was typed",
            self.name,
            other.without_page_text()
        );
        Err(Error::new("misdirected", message).next(on(self.object.frame().tab(), "perceive")))
    }

    /// Reads the field after the page has had a frame and a task in which to react. There is nothing to
    /// read if the change has made the page leave.
    pub fn read_back(&self, seen: &mut Aftermath, done: &str) -> Result<Option<Facts>> {
        let read = self.object.call::<Option<Facts>>(script!("inspect_field.js"), (true,));
        seen.gather(0)?;
        seen.check_unhindered(done)?;
        match read {
            Ok(Some(facts)) => Ok(Some(facts)),
            _ if seen.loading.has_begun() => Ok(None),
            Ok(None) => {
                let message = format!("{done}, and the page removed it, so what it took could not be read back");
                Err(Error::new("unverified", message).next(on(seen.tab, "perceive").note("before trying again")))
            }
            Err(error) => Err(error),
        }
    }
}
