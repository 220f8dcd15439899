//! One thing that the test did: the runner's step and the browser's call, joined.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Kind {
    /// A hook or a fixture.
    Setup,
    /// A `test.step`, or a group in library mode.
    Step,
    /// An assertion.
    Expect,
    Attach,
    /// A call of Playwright's API.
    #[default]
    Call,
}

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct StackFrame {
    pub file: String,
    pub line: u32,
    pub column: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
}

#[derive(Clone, Debug)]
pub struct LogLine {
    /// Format 4 records none.
    pub time: Option<f64>,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct Action {
    pub kind: Kind,
    /// The id of the browser's call, if there was one.
    pub call_id: Option<String>,
    /// An earlier action.
    pub parent: Option<usize>,
    /// The call's class and method in Playwright's protocol, such as `Frame` and `click`. Empty without a call.
    pub class: String,
    pub method: String,
    /// The step's title, or the name of the API as the test called it. May be empty.
    pub title: String,
    /// The locator as the step names it.
    pub(crate) step_locator: Option<String>,
    /// The call's parameters, or without a call the step's flattened ones.
    pub params: Value,
    pub result: Value,
    pub start: f64,
    /// None if it never ended.
    pub end: Option<f64>,
    /// The step's full error where there is one, else the call's.
    pub error: Option<String>,
    pub log: Vec<LogLine>,
    /// Innermost first.
    pub stack: Vec<StackFrame>,
    /// An index into the trace's contexts.
    pub context: Option<usize>,
    pub page: Option<Rc<str>>,
}

const INPUTS: &[&str] = &[
    "check",
    "click",
    "dblclick",
    "dispatchEvent",
    "dragAndDrop",
    "fill",
    "hover",
    "keyboardInsertText",
    "keyboardPress",
    "keyboardType",
    "mouseClick",
    "mouseUp",
    "mouseWheel",
    "press",
    "selectOption",
    "setInputFiles",
    "tap",
    "touchscreenTap",
    "type",
    "uncheck",
];
const NAVIGATIONS: &[&str] = &["goBack", "goForward", "goto", "reload", "setContent"];

impl Action {
    /// Whether it acts on the page as a person would.
    pub fn is_input(&self) -> bool {
        INPUTS.contains(&self.method.as_str())
    }

    pub fn is_navigation(&self) -> bool {
        NAVIGATIONS.contains(&self.method.as_str())
    }

    /// Whether it sends a request from the test itself.
    pub fn is_api_request(&self) -> bool {
        self.method == "fetch"
    }

    /// Whether it is the runner's step that holds all clean-up.
    pub fn is_teardown(&self) -> bool {
        self.kind == Kind::Setup && self.title == "After Hooks"
    }

    /// The call's method, unless that is only how Playwright begins what the test asked for.
    pub fn verb(&self) -> &str {
        match (&*self.method, &*self.title) {
            ("__waitInfo__" | "waitForEventInfo", "") => "waitForEvent",
            (method, "") => method,
            ("__waitInfo__" | "setNetworkInterceptionPatterns" | "waitForEventInfo" | "waitForSelector", title) => {
                title
            }
            (method, _) => method,
        }
    }

    pub fn param(&self, name: &str) -> Option<&str> {
        self.params[name].as_str()
    }

    /// The selector in Playwright's internal syntax.
    pub fn selector(&self) -> Option<&str> {
        self.param("selector").filter(|selector| !selector.is_empty() && *selector != ":root")
    }

    /// The locator as a test would write it, or failing that the selector.
    pub fn locator(&self) -> Option<&str> {
        let logged = || {
            self.log.iter().find_map(|line| {
                let rest =
                    line.text.strip_prefix("waiting for ").or(line.text.strip_prefix("checking visibility of "))?;
                Some(&rest[..=rest.rfind(')')?])
            })
        };
        self.step_locator.as_deref().or_else(|| self.selector().map(|selector| logged().unwrap_or(selector)))
    }

    /// The text that it types.
    pub fn typed_text(&self) -> Option<&str> {
        match self.method.as_str() {
            "fill" => self.param("value"),
            "type" | "keyboardType" | "keyboardInsertText" => self.param("text"),
            _ => None,
        }
    }

    /// The last line of the log that starts so, without that start.
    pub fn last_logged(&self, start: &str) -> Option<&str> {
        self.log.iter().rev().find_map(|line| line.text.strip_prefix(start))
    }

    /// An assertion's matcher, such as `toHaveText` or `not toBeVisible`.
    pub fn matcher(&self) -> Option<String> {
        if self.kind != Kind::Expect {
            return None;
        }
        if let Some(expression) = self.param("expression") {
            // The title is exact, but a custom message can take its place.
            let titled = self.title.rsplit(['.', ' ', '"']).find(|word| !word.is_empty());
            let name = titled
                .filter(|word| word.starts_with("to") && word.len() > 3)
                .map_or_else(|| camel_case(expression), str::to_owned);
            return Some(format!("{}{name}", if self.params["isNot"] == true { "not " } else { "" }));
        }
        let name = self.title.strip_prefix("expect.").or(self.title.strip_prefix("Expect "));
        Some(name.unwrap_or(&self.title).trim_matches('"').to_owned())
    }

    /// What an assertion expects: texts in quotes, and patterns between slashes.
    pub fn expected(&self) -> Option<String> {
        let show = |text: &Value| match text["regexSource"].as_str() {
            Some(pattern) => format!("/{pattern}/"),
            None => text["string"].to_string(),
        };
        match (&self.params["expectedText"], &self.params["expectedNumber"]) {
            (Value::Array(texts), _) => Some(texts.iter().map(show).collect::<Vec<_>>().join(", ")),
            (_, Value::Number(number)) => Some(number.to_string()),
            _ => None,
        }
    }

    /// What a failed assertion on the page last saw.
    pub fn received(&self) -> Option<String> {
        let received = &self.result["received"];
        let logged = || self.last_logged("unexpected value \"").and_then(|value| value.strip_suffix('"'));
        let text = received["s"].as_str().or_else(logged).map(str::to_owned);
        text.or_else(|| received["n"].as_f64().map(|number| number.to_string()))
    }
}

/// `to.be.visible` becomes `toBeVisible`.
fn camel_case(dotted: &str) -> String {
    let mut words = dotted.split('.');
    let first = words.next().unwrap_or_default().to_owned();
    words
        .filter_map(|word| word.split_at_checked(1))
        .fold(first, |name, (initial, rest)| name + &initial.to_uppercase() + rest)
}
