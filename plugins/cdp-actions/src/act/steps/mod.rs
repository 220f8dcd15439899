//! Several commands in one call.

mod split;

use tabscope_sdk::prelude::*;
use tabscope_sdk::text::clip;
use tabscope_sdk::{Arg, tools};

const STEP_LIMIT: usize = 100;

#[derive(Args)]
pub struct Flow {
    /// Tab id. Default: the current tab.
    #[arg(positional)]
    target: Option<String>,
    /// Commands as on the command line, split by semicolons: fill #q "red kettle"; press Enter
    #[arg(positional)]
    steps: String,
}

/// Run commands in order on one tab, and stop at the first that fails.
///
/// Quoting:
///   - A semicolon ends a step only outside quotes.
///   - A quote (", ' or `) opens only at the start of a word, and the same character always closes it.
///   - Inside quotes a backslash is itself, except that \; is a semicolon. So a value may end
///     with one: fill #p "C:\a\"; summary
///   - A value with significant spaces or quotes needs a kind of quote that it does not hold.
///   - Unquoted words of a fill or type value are joined by single spaces.
///   - In an unquoted word, \; is a semicolon. Before a command's name it is an error.
///   - eval, eval64 and call take the rest of the step as one script, with its spaces, line breaks
///     and semicolons. It ends at a semicolon that is outside the script's strings and brackets and
///     is followed by a command's name; write \; to keep such a one. Flags go before the script.
///   - wait 2000 is the wait command.
///
/// Every step is read before the first one runs. After an open step, later steps use the new tab.
#[tool(input, destructive)]
pub fn flow(args: Flow) -> Result<Reply> {
    run(args.target, words_of(&args.steps, ';')?)
}

#[derive(Args)]
pub struct Batch {
    /// Tab id. Default: the current tab.
    #[arg(positional)]
    target: Option<String>,
    /// JSON such as [{"tool":"click","args":{"element":"@3"}}], or commands split by |
    #[arg(positional)]
    steps: Steps,
}

/// JSON, as itself or as text, or else commands.
struct Steps(Value);

impl Arg for Steps {
    fn schema() -> Value {
        String::schema()
    }

    fn also_accepts() -> Option<Value> {
        Some(json!({ "type": "array" }))
    }

    fn read(value: Value) -> Option<Self> {
        Some(Self(value))
    }
}

/// As flow, with the steps as JSON or split by |.
///
/// A JSON step is {"tool": NAME, "args": {...}}, {"cmd": NAME, "args": [WORD, ...]} or one command as a string.
#[tool(input, destructive)]
pub fn batch(args: Batch) -> Result<Reply> {
    let listed = match args.steps.0 {
        Value::String(text) => match text.trim_start_matches('\u{feff}').trim() {
            json if json.starts_with(['[', '{']) => serde_json::from_str(json)
                .map_err(|error| Error::invalid(format!("`steps` is not valid JSON: {error}")))?,
            commands => return run(args.target, words_of(commands, '|')?),
        },
        listed => listed,
    };
    let Value::Array(listed) = listed else { return Err(Error::invalid("`steps` must be a JSON array")) };
    let steps =
        listed.into_iter().enumerate().map(|(index, step)| from_json(step).map_err(|error| in_step(index, error)));
    run(args.target, steps.collect::<Result<Vec<_>>>()?.concat())
}

#[derive(Clone)]
struct Step {
    words: Vec<String>,
    /// Arguments given by name.
    named: Value,
}

fn words_of(text: &str, separator: char) -> Result<Vec<Step>> {
    let is_command =
        |word: &str| !tools::parse(&[word.to_owned()], &json!({})).is_err_and(|error| error.is("unknown-tool"));
    Ok(split::split(text, separator, &is_command)
        .map_err(Error::invalid)?
        .into_iter()
        .map(|words| Step { words, named: json!({}) })
        .collect())
}

fn from_json(step: Value) -> Result<Vec<Step>> {
    let Value::Object(mut fields) = step else {
        return words_of(step.as_str().ok_or_else(|| Error::invalid("a step is an object or a string"))?, '|');
    };
    let name = ["tool", "cmd", "command"].iter().find_map(|key| Some(fields.remove(*key)?.as_str()?.to_owned()));
    let mut words = vec![name.ok_or_else(|| Error::invalid("a step names its tool in \"tool\""))?];
    match fields.remove("args").or_else(|| fields.remove("arguments")) {
        Some(Value::Array(items)) => {
            words.extend(items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)))
        }
        Some(Value::Object(named)) => fields.extend(named),
        Some(_) => return Err(Error::invalid("\"args\" is an object or an array")),
        None => {}
    }
    Ok(vec![Step { words, named: fields.into() }])
}

impl Step {
    fn resolve(&self, target: &Option<String>) -> Result<(String, Value)> {
        let mut given = self.named.clone();
        if given.get("target").is_none() {
            // Even with no tab named, this keeps a first word from being read as a tab's id.
            given["target"] = target.clone().unwrap_or_default().into();
        }
        let (tool, mut arguments) = tools::parse(&self.words, &given)?;
        if let (Some(arguments), Some(named)) = (arguments.as_object_mut(), self.named.as_object()) {
            arguments.retain(|name, value| name != "target" || value != "");
            // Those that the tool does not take are for validation to refuse.
            arguments.extend(named.clone());
        }
        Ok((tool, arguments))
    }
}

fn in_step(index: usize, error: Error) -> Error {
    Error::invalid(format!("step {}: {}; no step was run", index + 1, error.message))
}

fn run(mut target: Option<String>, steps: Vec<Step>) -> Result<Reply> {
    if !(1..=STEP_LIMIT).contains(&steps.len()) {
        return Err(Error::invalid(format!("`steps` must have 1 to {STEP_LIMIT} steps, and has {}", steps.len())));
    }
    for (index, step) in steps.iter().enumerate() {
        step.resolve(&target).map_err(|error| in_step(index, error))?;
    }
    let (mut reply, mut log, mut results) = (Reply::default(), Vec::new(), Vec::new());
    for (index, step) in steps.iter().enumerate() {
        tabscope_sdk::runtime::progress(index, steps.len(), &step.words[0]);
        let (tool, arguments) = step.resolve(&target)?;
        let outcome = tools::call(&tool, &arguments).map_err(|error| {
            let earlier: String = log
                .iter()
                .map(|line: &String| format!("\n{}", clip(line.lines().next().unwrap_or_default(), 200)))
                .collect();
            let earlier = if index == 0 {
                earlier
            } else {
                format!("\nThese steps were done, and must not be repeated:{earlier}")
            };
            let message = format!("step {} of {} ({tool}): {}{earlier}", index + 1, steps.len(), error.message);
            Error::new(&error.kind, message).next(next_after(error, &tool, arguments.clone()))
        })?;
        let data = outcome.data::<Value>().unwrap_or_default();
        // The tab is pinned once known, so that another client's command cannot move the rest of the flow.
        if tool == "open" || tool == "closetab" || target.is_none() {
            target = data["target"].as_str().map(str::to_owned);
        }
        log.push(format!("{}. {}", index + 1, outcome.shown_text()));
        results.push(json!({ "tool": tool, "text": outcome.shown_text(), "data": data }));
        reply = reply.and_pictures(outcome);
    }
    Ok(Reply::text(log.join("\n")).and_pictures(reply).with_data(&results))
}

/// The failed step's own advice. "Again" means that step, never the whole flow.
fn next_after(error: Error, tool: &str, arguments: Value) -> Next {
    let remedy =
        || super::remedies().remove(&error.kind).unwrap_or_else(|| Next::again().note("once the cause is dealt with"));
    let mut next = error.next.clone().map_or_else(remedy, |next| *next);
    let Value::Object(mut own) = arguments else { return next };
    if next.tool.is_none() {
        own.append(&mut next.arguments);
        own.retain(|_, value| !value.is_null());
        (next.tool, next.arguments) = (Some(tool.to_owned()), own);
    }
    next
}
