//! Running the caller's JavaScript in a page.

use base64::prelude::*;
use tabscope_sdk::browser::{Command, Object, Response, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::Deadline;

use super::aftermath::{Aftermath, Dialogs};
use super::journal;
use super::on;

#[derive(Args)]
pub struct Where {
    /// A frame's id, or part of its URL. Default: the page.
    frame: Option<String>,
    /// When to stop it.
    #[arg(default = 10_000, min = 1, max = 120_000)]
    timeout_ms: u64,
    #[arg(flatten)]
    dialogs: Dialogs,
}

#[derive(Args)]
pub struct Eval {
    /// JavaScript. The last expression is the result, and is awaited.
    #[arg(rest)]
    script: String,
    /// The script is in base64.
    b64: bool,
    #[arg(flatten)]
    place: Where,
}

/// Run JavaScript in the page. let, const and class last for the call; var and globals stay.
#[tool(script, destructive, unsafe_full, alias = "eval64 --b64")]
pub fn eval(tab: &Tab, args: Eval) -> Result<Reply> {
    let script = if args.b64 { decode(&args.script)? } else { args.script };
    Run::start(tab, &args.place)?.reply(&script, false)
}

#[derive(Args)]
pub struct Call {
    /// A function, or any expression that gives one.
    #[arg(rest)]
    function: String,
    /// Its arguments, as a JSON array.
    args: Option<String>,
    #[arg(flatten)]
    place: Where,
}

/// Call a JavaScript function in the page, await it, and return its result as JSON.
#[tool(script, destructive, unsafe_full)]
pub fn call(tab: &Tab, args: Call) -> Result<Reply> {
    let arguments: Vec<Value> = serde_json::from_str(args.args.as_deref().unwrap_or("[]"))
        .map_err(|error| Error::invalid(format!("`args` must be a JSON array: {error}")))?;
    let (function, arguments) = (args.function.trim().trim_end_matches(';'), json!(arguments).to_string());
    // A method keeps its `this` only if it is called by its path.
    let is_path = function.chars().all(|each| each.is_alphanumeric() || "._$".contains(each));
    let script = match is_path {
        true => format!("typeof {function} === 'function' ? {function}(...{arguments}) : {function}"),
        false => format!("(f => typeof f === 'function' ? f(...{arguments}) : f)(({function}\n))"),
    };
    Run::start(tab, &args.place)?.reply(&script, true)
}

fn decode(encoded: &str) -> Result<String> {
    let bytes = BASE64_STANDARD_NO_PAD.decode(encoded.split_whitespace().collect::<String>().trim_end_matches('='));
    bytes
        .ok()
        .and_then(|bytes| String::from_utf8(bytes).ok())
        .ok_or_else(|| Error::invalid("`script` is not base64 of UTF-8 text"))
}

struct Run<'t> {
    seen: Aftermath<'t>,
    frame: Frame<'t>,
    timeout_ms: u64,
    deadline: Deadline,
}

impl<'t> Run<'t> {
    fn start(tab: &'t Tab, place: &Where) -> Result<Self> {
        let seen = Aftermath::begin(tab, place.dialogs.accept_dialog)?;
        let frame = place.frame.as_deref().map_or(Ok(tab.main_frame()), |written| frame_named(tab, written))?;
        journal::note(tab, "eval", json!({}));
        Ok(Self { seen, frame, timeout_ms: place.timeout_ms, deadline: Deadline::after(place.timeout_ms) })
    }

    /// Gives the `Runtime.RemoteObject` of the result. A form that does not compile has run nothing, so the next is tried.
    fn evaluate(&self, script: &str) -> Result<Value> {
        let literal =
            (script.trim_start().starts_with('{') && script.trim_end().ends_with('}')).then(|| format!("({script}\n)"));
        let literal =
            literal.map(|literal| self.send(&literal)).transpose()?.filter(|response| syntax_error(response).is_none());
        // The block scopes let, const and class to this call.
        let block = literal.map_or_else(|| self.send(&format!("{{{script}\n}}")), Ok)?;
        let returns = syntax_error(&block).is_some_and(|error| error.contains("Illegal return"));
        let result: Value =
            if returns { self.send(&format!("await (async () => {{{script}\n}})()"))? } else { block }.evaluated()?;
        if result["subtype"] != "promise" {
            return Ok(result);
        }
        self.wait_for(self.frame.command("Runtime.awaitPromise", json!({ "promiseObjectId": result["objectId"] })))?
            .evaluated()
    }

    fn send(&self, expression: &str) -> Result<Response> {
        // REPL mode allows `await` at the top level, and `timeout` ends an endless loop.
        let params = json!({
            "expression": expression, "replMode": true, "awaitPromise": true, "timeout": self.timeout_ms,
            "objectGroup": self.seen.tab.info().object_group,
        });
        self.wait_for(Command { world: Some(World::Page), ..self.frame.command("Runtime.evaluate", params) })
    }

    fn wait_for(&self, command: Command) -> Result<Response> {
        Ok(self.seen.tab.send_all(vec![command], Some(self.timeout_ms + 500))?.remove(0))
    }

    fn reply(mut self, script: &str, as_json: bool) -> Result<Reply> {
        let value = self.evaluate(script).and_then(|remote| self.value_of(remote));
        self.seen.gather(0)?;
        self.seen.check_unhindered("The script ran")?;
        let reply = match value.map_err(|error| self.explain(error))? {
            Some(Value::String(text)) if !as_json && !text.is_empty() => Reply::text(&text).with_data(&text),
            None if !as_json => Reply::text("undefined").with_data(&Value::Null),
            value => Reply::json(&value),
        };
        Ok(self.seen.dialog_words().fold(reply, Reply::and_text))
    }

    fn value_of(&self, mut remote: Value) -> Result<Option<Value>> {
        match Object::from_remote(&self.frame, &remote).filter(|_| remote["type"] != "symbol") {
            Some(object) => object.call(include_str!("scripts/plain_value.js"), ()).map(Some),
            None => Ok(["value", "description"].iter().find_map(|field| remote.get_mut(field).map(Value::take))),
        }
    }

    fn explain(&self, error: Error) -> Error {
        let look = on(self.seen.tab, "status");
        match error.kind.as_str() {
            "cdp" | "still-loading" if self.seen.loading.has_begun() => {
                Error::new("navigated", "the page began to navigate before the script gave its result").next(look)
            }
            "cdp" | "unresponsive" if self.deadline.passed() => {
                Error::new("timeout", format!("the script gave no result in {} ms", self.timeout_ms)).next(look)
            }
            _ => error,
        }
    }
}

/// A `SyntaxError` that a running script throws, as `JSON.parse` does, has a stack.
fn syntax_error(response: &Response) -> Option<String> {
    let message = response.evaluated::<Value>().err()?.message;
    (message.starts_with("SyntaxError") && !message.contains("\n    at ")).then_some(message)
}

fn frame_named<'t>(tab: &'t Tab, written: &str) -> Result<Frame<'t>> {
    let frames = tab.info().frames;
    let fits: Vec<_> = frames
        .iter()
        .skip(1)
        .filter(|frame| frame.id.starts_with(written) || frame.name == written || frame.url.contains(written))
        .collect();
    match fits[..] {
        [only] => tab.frame(&only.id).ok_or_else(|| Error::not_found("the frame is gone")),
        _ => Err(Error::not_found(format!("{} frames fit {written:?}", fits.len())).next(on(tab, "frame"))),
    }
}
