//! From the calls that a component makes to its tree of hooks, and reaching React's dispatcher late.

use serde::Deserialize;
use tabscope_sdk::browser::Object;
use tabscope_sdk::prelude::*;

use crate::agent::React;
use crate::shapes::inline;

/// A call to one of React's own hooks.
#[derive(Deserialize)]
pub struct Call {
    name: String,
    /// Whether it has an id. Contexts and debug values have none.
    counted: bool,
    /// The custom hooks that it was made in, outermost first: each one's name, and where that was called.
    callers: Vec<(String, String)>,
}

/// The hooks as a tree, with each call's value taken from the list `values`.
pub fn nest(calls: &[Call], values: &Value) -> Vec<Value> {
    let mut ids = 0..;
    let numbered: Vec<_> = calls
        .iter()
        .enumerate()
        .map(|(index, call)| (call, call.counted.then(|| ids.next()).flatten(), &values[index]))
        .collect();
    level(&numbered, 0).0
}

/// The hooks at one depth, and the values that `useDebugValue` gave for the custom hook around them.
fn level(calls: &[(&Call, Option<u32>, &Value)], depth: usize) -> (Vec<Value>, Vec<Value>) {
    let (mut hooks, mut debug_values) = (Vec::new(), Vec::new());
    let same_custom_hook = |a: &Call, b: &Call| a.callers.len() > depth && a.callers.get(depth) == b.callers.get(depth);
    for run in calls.chunk_by(|a, b| same_custom_hook(a.0, b.0)) {
        let (call, id, value) = run[0];
        match call.callers.get(depth) {
            Some((function, _)) => {
                let (inner, mut labels) = level(run, depth + 1);
                let value = if labels.len() > 1 { labels.into() } else { labels.pop().unwrap_or_default() };
                hooks.push(hook(None, custom_name(function), value, inner));
            }
            None if call.name == "DebugValue" => debug_values.push(value.clone()),
            None => hooks.push(hook(id, &call.name, value.clone(), Vec::new())),
        }
    }
    (hooks, debug_values)
}

fn hook(id: Option<u32>, name: &str, value: Value, inner: Vec<Value>) -> Value {
    json!({ "id": id, "name": inline(name), "value": value, "subHooks": inner })
}

fn custom_name(function: &str) -> &str {
    let name = function.rsplit('.').next().unwrap_or(function);
    match name.strip_prefix("use") {
        Some(rest) if rest.starts_with(|letter: char| !letter.is_lowercase()) => rest,
        _ if name.is_empty() => "Anonymous",
        _ => name,
    }
}

/// Hands the agent the scopes of a function of React DOM, where the dispatcher is. This is for pages on which
/// no DevTools hook was told of it. If there is no such function, the agent reads hooks without one.
pub fn find_dispatcher<'t>(react: &React<'t>, frame: &Frame<'t>, uid: &str) -> Result<()> {
    let Some(lead) = react.ask_for_object(frame, "dispatcherLead", &json!(uid))? else { return Ok(()) };
    let mut scopes = scopes_of(&lead)?;
    if scopes.is_none() {
        let found: Value = frame.send("DOMDebugger.getEventListeners", json!({ "objectId": lead.id() }))?;
        let listeners = found["listeners"].as_array().into_iter().flatten();
        // React listens for every event there is, and an app hardly for this one.
        let mut reacts = listeners.filter(|listener| listener["type"] == "lostpointercapture");
        if let Some(handler) = reacts.find_map(|listener| Object::from_remote(frame, &listener["handler"])) {
            scopes = scopes_of(&handler)?;
        }
    }
    scopes.map_or(Ok(()), |scopes| react.ask_about(&scopes, "adoptDispatcher", &json!(uid)))
}

fn scopes_of<'t>(function: &Object<'t>) -> Result<Option<Object<'t>>> {
    function.internal("[[TargetFunction]]")?.as_ref().unwrap_or(function).internal("[[Scopes]]")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_calls_of_one_custom_hook_stay_apart() {
        let call = |name: &str, counted, site: &str| {
            let callers = if site.is_empty() { vec![] } else { vec![("useToggle".to_owned(), site.to_owned())] };
            Call { name: name.to_owned(), counted, callers }
        };
        let calls = [
            call("Theme", false, ""),
            call("State", true, "10"),
            call("DebugValue", false, "10"),
            call("State", true, "40"),
        ];
        let state = |id, value: bool| hook(Some(id), "State", value.into(), vec![]);
        assert_eq!(
            nest(&calls, &json!(["dark", true, "on", false])),
            [
                hook(None, "Theme", "dark".into(), vec![]),
                hook(None, "Toggle", "on".into(), vec![state(0, true)]),
                hook(None, "Toggle", Value::Null, vec![state(1, false)]),
            ]
        );
    }
}
