//! A trace as `get_replay_script` gives it, moved from its own origin to the app's.

use serde::Deserialize;
use serde_json::value::RawValue;
use tabscope_sdk::prelude::*;
use tabscope_sdk::tools;

use super::Network;

const SOURCE: &str = "get_replay_script";

/// Times are milliseconds since the trace began.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Recording {
    /// The app's, which has taken the recorded one's place in every text.
    pub origin: String,
    #[serde(skip)]
    pub recorded_origin: String,
    pub browser: String,
    /// Each browser context's options.
    pub contexts: Vec<Value>,
    pub steps: Vec<Step>,
    pub requests: Vec<Request>,
    pub failures: Vec<Failure>,
    pub warnings: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Step {
    /// These two are empty for what only the test runner did.
    pub class: String,
    pub method: String,
    pub title: String,
    /// One line that says what it did.
    pub shown: String,
    pub place: Option<String>,
    pub is_assertion: bool,
    pub is_input: bool,
    pub parent: Option<usize>,
    pub params: Value,
    pub result: Value,
    /// The absolute form of its `url`.
    pub goal: String,
    pub start: f64,
    pub end: f64,
    pub error: Option<String>,
    pub received: Option<String>,
    pub log: Vec<String>,
    pub context: usize,
    pub page: Option<String>,
    pub url_before: Option<String>,
    pub url_after: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    pub method: String,
    pub url: String,
    /// `document`, `fetch`, `xhr`, or `api` if the test itself sent it.
    pub kind: String,
    pub page: Option<String>,
    pub start: f64,
    pub end: Option<f64>,
    pub status: i32,
    pub failure: Option<String>,
    pub cancelled: bool,
    pub routed: bool,
    pub request_headers: Vec<(String, String)>,
    pub request_body: Option<String>,
    pub headers: Vec<(String, String)>,
    pub size: u64,
    pub body: Option<String>,
    pub base64: bool,
}

#[derive(Deserialize)]
pub struct Failure {
    pub step: Option<usize>,
    pub message: String,
    pub time: f64,
}

impl Recording {
    pub fn read(path: &InputPath, origin: &str, network: Network) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            origin: String,
        }
        let arguments = json!({ "trace_path": path.as_str(), "bodies": network == Network::Recorded });
        let script: Box<RawValue> = tools::call(SOURCE, &arguments)?.data()?;
        let recorded_origin = serde_json::from_str::<Head>(script.get())?.origin;
        let moved: Self = serde_json::from_str(&moved(script.get(), &recorded_origin, origin))?;
        Ok(Self { origin: origin.to_owned(), recorded_origin, ..moved })
    }

    /// The lines of the page's outline after a step, if the trace has a snapshot by then.
    pub fn outline_after(&self, path: &InputPath, step: usize) -> Result<Option<Vec<String>>> {
        let lines: Box<RawValue> =
            tools::call(SOURCE, &json!({ "trace_path": path.as_str(), "action_index": step }))?.data()?;
        Ok(serde_json::from_str(&moved(lines.get(), &self.recorded_origin, &self.origin))?)
    }

    /// A step, and each one that it is inside.
    pub fn lineage(&self, step: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(step), |&step| self.steps[step].parent.filter(|parent| *parent < step))
    }
}

impl Step {
    pub fn text(&self, name: &str) -> &str {
        self.params[name].as_str().unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.params[name] == true
    }

    pub fn list(&self, name: &str) -> &[Value] {
        self.params[name].as_array().map_or(&[], Vec::as_slice)
    }

    pub fn duration(&self) -> u64 {
        (self.end - self.start) as u64
    }

    pub fn is_wait(&self) -> bool {
        matches!(self.method.as_str(), "__waitInfo__" | "waitForEventInfo")
    }

    /// Whether the page's next requests can be its doing.
    pub fn may_act(&self) -> bool {
        self.is_input || self.method.starts_with("eval")
    }
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.request_headers.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }
}

/// Replaces one origin by another, except where it is only the start of a longer host or port.
fn moved(text: &str, from: &str, to: &str) -> String {
    if from.is_empty() {
        return text.to_owned();
    }
    let mut pieces = text.split(from);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let is_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let goes_on = piece.strip_prefix(['.', ':']).unwrap_or(piece).starts_with(is_name);
        text + if goes_on { from } else { to } + piece
    })
}

/// A value in the form in which Playwright sends it to and from pages. None for what JSON cannot hold.
pub fn plain(sent: &Value) -> Option<Value> {
    let (tag, inner) = sent.as_object()?.iter().find(|(tag, _)| *tag != "id")?;
    match tag.as_str() {
        "s" | "n" | "b" => Some(inner.clone()),
        "v" if inner == "undefined" || inner == "null" => Some(Value::Null),
        "a" => inner.as_array()?.iter().map(plain).collect(),
        "o" => {
            let members = inner.as_array()?.iter().filter(|member| member["v"]["v"] != "undefined");
            members.map(|member| Some((member["k"].as_str()?, plain(&member["v"])?))).collect()
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_whole_origin_moves() {
        let text = "http://ci/a, http://ci:81/b, http://ci.test, http://city and http://ci.";
        assert_eq!(moved(text, "http://ci", "X"), "X/a, http://ci:81/b, http://ci.test, http://city and X.");
    }
}
