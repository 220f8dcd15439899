//! Invoking a WebMCP tool. The DevTools Protocol is used because the page's own API hides what a tool throws.

use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::Deadline;

use crate::execute::PATIENCE_MS;

pub fn invoke(tab: &Tab, name: &str, input: Value) -> Result<Value> {
    let mut mark = tab.refresh()?.mark;
    tab.send::<Value>("WebMCP.enable", json!({}))?;
    let call = json!({ "frameId": tab.main_frame().info().id, "toolName": name, "input": input });
    let invocation: Value = tab.send("WebMCP.invokeTool", call)?;

    let deadline = Deadline::after(PATIENCE_MS);
    while !deadline.passed() {
        let found = tab.events(mark, &["WebMCP.toolResponded"], deadline.remaining())?;
        mark = found.mark;
        let mut responses = found.events.into_iter().map(|event| event.params);
        if let Some(response) = responses.find(|response| response["invocationId"] == invocation["invocationId"]) {
            return outcome(response);
        }
    }
    tab.send::<Value>("WebMCP.cancelInvocation", invocation)?;
    let seconds = PATIENCE_MS / 1000;
    Err(Error::new(
        "timeout",
        format!("the tool gave no result in {seconds} s; a form's tool may wait for the user to submit it"),
    ))
}

fn outcome(mut response: Value) -> Result<Value> {
    if response["status"] == "Completed" {
        return Ok(response["output"].take());
    }
    let thrown = &response["exception"];
    let accounts = [&thrown["description"], &thrown["value"], &response["errorText"], &response["status"]];
    let message = accounts.into_iter().filter_map(Value::as_str).find(|text| !text.is_empty());
    Err(Error::new("script-error", message.unwrap_or_default()))
}
