//! Playwright's assertions and getters, which read the same things from a page.

use tabscope_sdk::browser::{Object, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};

use super::act::{matches, missing};
use super::judge::{UNEXPECTED, is_equal};
use super::recording::{Recording, Step, plain};
use super::run::Run;
use super::unrepeatable;
use crate::selector::{identify, one_of};

/// For each state that can be asserted: what is read for it, the answer for which it holds, and its opposite.
const STATES: [(&str, &str, bool, &str); 12] = [
    ("attached", "attached", true, "detached"),
    ("detached", "attached", false, "attached"),
    ("visible", "visible", true, "hidden"),
    ("hidden", "visible", false, "visible"),
    ("enabled", "disabled", false, "disabled"),
    ("disabled", "disabled", true, "enabled"),
    ("editable", "editable", true, "readonly"),
    ("readonly", "editable", false, "editable"),
    ("checked", "checked", true, "unchecked"),
    ("unchecked", "checked", false, "checked"),
    ("focused", "focused", true, "not focused"),
    ("empty", "empty", true, "not empty"),
];
/// Each getter, with what it reads.
const GETTERS: [(&str, &str); 13] = [
    ("getAttribute", "attribute"),
    ("innerHTML", "innerHTML"),
    ("innerText", "innerText"),
    ("inputValue", "value"),
    ("isChecked", "checked"),
    ("isDisabled", "disabled"),
    ("isEditable", "editable"),
    ("isEnabled", "disabled"),
    ("isHidden", "visible"),
    ("isVisible", "visible"),
    ("queryCount", "count"),
    ("textContent", "textContent"),
    ("title", "title"),
];

fn read(elements: &Object, subject: &str, name: &str) -> Result<Value> {
    elements.call(script!("observe.js"), (subject, name))
}

pub fn read_one(element: &Object, subject: &str) -> Result<Value> {
    read(&list_of(element)?, subject, "")
}

fn list_of<'t>(element: &Object<'t>) -> Result<Object<'t>> {
    element.call_for_object("function () { return [this] }", ())?.ok_or_else(missing)
}

fn unexpected(received: &Value) -> Error {
    Error::new(UNEXPECTED, received.to_string())
}

/// Fails unless the first of some elements is in a state. Without an element, it is only hidden and detached.
pub fn check_state(elements: Option<&Object>, state: &str) -> Result<()> {
    let Some(&(_, subject, wanted, opposite)) = STATES.iter().find(|(name, ..)| *name == state) else {
        return unrepeatable(format!("the state {} is not among those that are checked", quote(&clip(state, 40))));
    };
    match elements {
        None if matches!(state, "hidden" | "detached") => Ok(()),
        None => Err(missing()),
        Some(elements) if read(elements, subject, "")? == wanted => Ok(()),
        Some(_) => Err(unexpected(&opposite.into())),
    }
}

pub fn is_getter(step: &Step) -> bool {
    GETTERS.iter().any(|(method, _)| *method == step.method)
}

pub fn get(run: &Run, tab: &Tab, step: &Step) -> Result<Value> {
    let subject = GETTERS.iter().find(|(method, _)| *method == step.method).map_or("", |(_, subject)| subject);
    let value = match subject {
        "title" => read(&tab.main_frame().global(World::Isolated), subject, "")?,
        "count" => matches(tab, step.text("selector"))?.map_or(Ok(0.into()), |found| read(&found, subject, ""))?,
        _ => match run.subject(tab, step) {
            Err(error) if subject == "visible" && error.is("no-element") => false.into(),
            element => read(&list_of(&element?)?, subject, step.text("name"))?,
        },
    };
    Ok(if matches!(step.method.as_str(), "isEnabled" | "isHidden") { (value == false).into() } else { value })
}

/// Fails unless an assertion holds now.
pub fn check(tab: &Tab, step: &Step, recording: &Recording) -> Result<()> {
    let (expression, is_negated) = (step.text("expression"), step.has("isNot"));
    let is_about_page = matches!(expression, "to.have.title" | "to.have.url");
    let is_about_all = expression == "to.have.count" || expression.ends_with(".array");
    let page = tab.main_frame().global(World::Isolated);
    let found = if is_about_page { Some(page.clone()) } else { matches(tab, step.text("selector"))? };
    let (elements, first) = match found {
        None if is_about_all => (page.call_for_object("function () { return [] }", ())?, None),
        Some(found) if !is_about_all && !is_about_page => {
            let first = one_of(&found, true)?;
            (first.as_ref().and(Some(found)), first)
        }
        found => (found, None),
    };

    let expected = plain(&step.params["expectedValue"]["value"]).unwrap_or_default();
    let state = match expression.strip_prefix("to.be.") {
        Some("checked") if expected["checked"] == false => Some("unchecked"),
        Some("checked") if expected["indeterminate"] == true => None,
        state => state.filter(|state| *state != "in.viewport"),
    };
    if let Some(state) = state {
        let may_be_absent = matches!(state, "visible" | "attached");
        return match check_state(elements.as_ref(), state) {
            Ok(()) if is_negated => Err(unexpected(&state.into())),
            Err(error) if is_negated && (error.is(UNEXPECTED) || error.is("no-element") && may_be_absent) => Ok(()),
            outcome => outcome,
        };
    }
    let Some(elements) = elements else {
        return if is_negated && expression == "to.be.in.viewport" { Ok(()) } else { Err(missing()) };
    };

    let received = receive(step, &elements, first.as_ref())?;
    let holds = match expression {
        "to.be.checked" => received == true,
        "to.be.in.viewport" => {
            received.as_f64() > Some(0.0) && received.as_f64() >= step.params["expectedNumber"].as_f64()
        }
        "to.have.attribute" => !received.is_null(),
        "to.have.count" => is_equal(&received, &step.params["expectedNumber"]),
        "to.have.property" => is_equal(&received, &expected),
        // A pattern may spell out the recorded origin.
        "to.have.url" => {
            let recorded =
                received.as_str().unwrap_or_default().replacen(&recording.origin, &recording.recorded_origin, 1);
            texts_fit(&page, &received, step)? || texts_fit(&page, &recorded.into(), step)?
        }
        _ => !received.is_null() && texts_fit(&page, &received, step)?,
    };
    if holds != is_negated { Ok(()) } else { Err(unexpected(&received)) }
}

/// What an assertion compares with what it expects.
fn receive(step: &Step, elements: &Object, first: Option<&Object>) -> Result<Value> {
    let (expression, name) = (step.text("expression"), step.text("expressionArg"));
    let about = expression.strip_prefix("to.have.").or(expression.strip_prefix("to.contain.")).unwrap_or(expression);
    let element = || Element::from_object(first.ok_or_else(missing)?);
    let subject = match about {
        "role" => return Ok(identify(&element()?)?.0.into()),
        "accessible.name" => return Ok(identify(&element()?)?.1.into()),
        "property" => {
            return element()?
                .call("function (path) { return path.split('.').reduce((at, key) => at?.[key], this) }", (name,));
        }
        "text" if step.has("useInnerText") => "innerText",
        "text.array" if step.has("useInnerText") => "innerTexts",
        "text.array" => "texts",
        "class.array" => "classes",
        "attribute.value" => "attribute",
        "to.be.checked" => "indeterminate",
        "to.be.in.viewport" => "viewport",
        "attribute" | "class" | "count" | "css" | "id" | "text" | "title" | "url" | "value" | "values" => about,
        _ => return unrepeatable("this assertion is not among those that are evaluated"),
    };
    read(elements, subject, name)
}

fn texts_fit(page: &Object, received: &Value, step: &Step) -> Result<bool> {
    let texts = if received.is_array() { received.clone() } else { json!([received]) };
    let expression = step.text("expression");
    let manner = (expression == "to.contain.text.array", expression.starts_with("to.contain.class"));
    page.call(script!("compare.js"), (texts, step.list("expectedText"), manner.0, manner.1))
}
