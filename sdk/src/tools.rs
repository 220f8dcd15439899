//! Calling other tools. Needs `tools`.

use serde_json::Value;

use crate::bindings::tools as host;
use crate::{Reply, Result};

/// Calls a tool of any pack with an object of arguments. Its reply is not masked or cut yet.
pub fn call(tool: &str, arguments: &Value) -> Result<Reply> {
    Ok(Reply(host::call(tool, &arguments.to_string())?))
}

/// Reads words as the command line does, and gives the tool's name and its arguments.
/// `given` holds arguments that are settled already, such as `target`.
pub fn parse(words: &[String], given: &Value) -> Result<(String, Value)> {
    let (tool, arguments) = host::parse(words, &given.to_string())?;
    Ok((tool, serde_json::from_str(&arguments)?))
}

/// Tells the tools that listen for `event`, and gives the lines that they want added to the reply.
pub fn announce(event: &str, arguments: &Value) -> Vec<String> {
    host::announce(event, &arguments.to_string())
}
