//! Whether a step fails here as it did in the recording.

use std::collections::HashSet;

use tabscope_aria::collapse;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};

use super::UNREPEATABLE;
use super::recording::{Failure, Step, plain};
use super::run::Run;
use crate::selector::AMBIGUOUS;
use crate::volatile;

/// The kind of failure for an assertion that does not hold. Its message is the JSON of what it got.
pub const UNEXPECTED: &str = "unexpected-value";

/// By a phrase of Playwright's log, the kind of failure that our tools have for the same thing.
const OBSTACLES: [(&str, &str); 7] = [
    ("intercepts pointer events", "covered"),
    ("element is not enabled", "disabled"),
    ("element is disabled", "disabled"),
    ("element is not editable", "read-only"),
    ("element is not visible", "no-click-box"),
    ("element is outside of the viewport", "no-click-box"),
    ("did not find some options", "no-option"),
];

/// What came of one recorded failure.
pub enum Finding {
    Same(String),
    Passes,
    /// Why it cannot be told.
    Unknown(String),
}

pub struct Ending {
    /// By step.
    pub findings: Vec<(usize, Finding)>,
    /// The step at which the run left the recording, and how.
    pub stop: Option<(usize, String)>,
}

impl Ending {
    pub fn stopped(findings: Vec<(usize, Finding)>, step: usize, why: String) -> Self {
        Self { findings, stop: Some((step, why)) }
    }
}

/// What a failure here comes to, as the end of a sentence.
pub fn words(error: &Error) -> String {
    let message = clip(error.message.lines().next().unwrap_or_default(), 300);
    match error.kind.as_str() {
        UNEXPECTED => format!("it got {message}"),
        "script-error" => format!("its script threw {}", quote(&message)),
        _ => message,
    }
}

pub fn divergence(step: &Step, failure: Option<&Failure>, error: &Error) -> String {
    match failure {
        _ if error.is(UNREPEATABLE) || error.is("policy") => format!("It cannot be repeated: {}", words(error)),
        None => format!("It passed in the recording, and fails here: {}", words(error)),
        Some(failure) => {
            let received = step.received.as_ref().map(|received| format!("it got {}", quote(&clip(received, 300))));
            let then = received.unwrap_or_else(|| headline(failure));
            format!("It fails in another way: {}\nIn the recording: {then}", words(error))
        }
    }
}

fn headline(failure: &Failure) -> String {
    quote(&clip(&collapse(failure.message.split("Call log:").next().unwrap_or_default()), 300))
}

/// `message` is the recorded failure's.
pub fn is_same(step: &Step, message: &str, error: &Error) -> bool {
    let has_logged = |phrase| step.log.iter().any(|line| line.contains(phrase));
    let is_about_one = !matches!(step.text("selector"), "" | ":root") && !step.text("expression").ends_with(".array");
    let obstacle = step.log.iter().rev().find_map(|line| OBSTACLES.iter().find(|(phrase, _)| line.contains(phrase)));
    match step.text("expression") {
        _ if message.contains("strict mode violation") => error.is(AMBIGUOUS),
        "to.have.count" => error.is(UNEXPECTED) && got_the_same(step, message, &error.message),
        _ if message.contains("element(s) not found") => error.is("no-element"),
        _ if let Some((_, kind)) = obstacle => error.is(kind),
        _ if is_about_one && !step.log.is_empty() && !has_logged("resolved to") && !has_logged("unexpected value") => {
            error.is("no-element")
        }
        // Older versions call an element that is not there hidden.
        "to.be.visible" if !has_logged("resolved to") => error.is("no-element"),
        _ if step.is_assertion => error.is(UNEXPECTED) && got_the_same(step, message, &error.message),
        _ if error.is("script-error") => {
            let thrown = error.message.lines().next().unwrap_or_default();
            steady(message).contains(&steady(thrown.split_once(": ").map_or(thrown, |(_, text)| text)))
        }
        _ => [UNEXPECTED, "navigation-failed", "still-waiting", "timeout", "unchanged", "unresponsive"]
            .contains(&error.kind.as_str()),
    }
}

/// A text without what differs from run to run.
fn steady(text: &str) -> String {
    volatile::starred(&collapse(text), &HashSet::new())
}

fn got_the_same(step: &Step, message: &str, received: &str) -> bool {
    match (serde_json::from_str(received).unwrap_or_default(), &step.received) {
        // A state has only one way not to hold.
        _ if step.text("expression").starts_with("to.be.") => true,
        (Value::Array(items), _) => {
            let counts = step
                .log
                .iter()
                .rev()
                .find_map(|line| line.split_once("resolved to ")?.1.split(' ').next()?.parse().ok());
            // A long list's difference leaves out the items that were as expected.
            let is_expected = |item: &Value| step.list("expectedText").iter().any(|text| text["string"] == *item);
            let was_received = |item: &Value| {
                let quoted = steady(&json!(collapse(item.as_str().unwrap_or_default())).to_string());
                let mut lines = message.lines().filter(|line| !line.starts_with('-')).map(steady);
                lines.any(|line| line.contains(&quoted))
                    || is_expected(item) && message.contains("@@")
                    || !message.contains('[')
            };
            counts
                .filter(|_| step.text("expression").ends_with(".array"))
                .is_none_or(|count: usize| count == items.len())
                && items.iter().all(was_received)
        }
        (Value::String(text), Some(recorded)) => match recorded.strip_suffix('…') {
            Some(start) => steady(&text).starts_with(&steady(start)),
            None => steady(&text) == steady(recorded),
        },
        (Value::Number(number), Some(recorded)) => number.as_f64() == recorded.parse().ok(),
        _ => true,
    }
}

/// Equality in which 1 is 1.0.
pub fn is_equal(one: &Value, other: &Value) -> bool {
    one == other || one.as_f64().is_some() && one.as_f64() == other.as_f64()
}

/// What a step read in the recording.
pub fn recorded_value(step: &Step) -> Option<Value> {
    let value = &step.result["value"];
    if value.is_object() { plain(value) } else { Some(value.clone()) }
}

/// The test's own code cannot be run. But if it failed on the value that it had just read, that can be compared.
pub fn own_code(run: &Run, failure: &Failure) -> Finding {
    let stated = |start| {
        let mut lines = failure.message.lines().filter(|line| line.starts_with(start));
        serde_json::from_str::<Value>(lines.next()?.split_once(':')?.1).ok()
    };
    let read =
        run.done.last().and_then(|(step, now)| Some((recorded_value(&run.recording.steps[*step])?, now.as_ref()?)));
    let unknown = |what: &str| {
        Finding::Unknown(format!(
            "It failed in the test's own code, which is not run here: {}{what}",
            headline(failure)
        ))
    };
    let Some((then, now)) =
        read.filter(|(then, _)| stated("Received").is_some_and(|received| is_equal(&received, then)))
    else {
        return unknown("");
    };
    let matcher = failure.message.lines().next().unwrap_or_default();
    let holds = |expected: Value| match (now.as_str(), expected.as_str()) {
        (Some(text), Some(part)) if matcher.contains(").toContain(") => text.contains(part),
        _ => {
            [").toBe(", ").toEqual(", ").toStrictEqual("].iter().any(|name| matcher.contains(name))
                && is_equal(now, &expected)
        }
    };
    match () {
        () if is_equal(now, &then) => Finding::Same(format!("it got {}", clip(&now.to_string(), 300))),
        () if stated("Expected").is_some_and(holds) => Finding::Passes,
        () => unknown(&format!("\nThe value that it read is now {}", clip(&now.to_string(), 300))),
    }
}
