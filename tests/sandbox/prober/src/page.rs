use tabscope_sdk::browser::Command;
use tabscope_sdk::prelude::*;
use tabscope_sdk::{runtime, tools};

#[derive(Args)]
pub struct Raw {
    /// The request, as JSON.
    json: String,
}

/// Send a `Command`.
#[tool(script)]
pub fn prober_send(tab: &Tab, raw: Raw) -> Result<Reply> {
    Ok(Reply::json(&tab.send_one(serde_json::from_str(&raw.json)?)?.parse::<Value>()?))
}

/// Perform a `TabOperation`.
#[tool(script)]
pub fn prober_perform(tab: &Tab, raw: Raw) -> Result<Reply> {
    Ok(Reply::json(&tab.perform::<Value>(&serde_json::from_str(&raw.json)?)?))
}

/// Hold on to a tab until it is at another address, then read its title.
#[tool(read_only)]
pub fn prober_linger(tab: &Tab) -> Result<Reply> {
    let first = tab.url();
    runtime::progress(0, 1, "attached");
    while tab.refresh()?.frames[0].url == first {
        runtime::sleep(10);
    }
    let read = Command::new("Runtime.evaluate", json!({ "expression": "document.title" }));
    Ok(Reply::json(&tab.send_one(read)?.returned::<String>()?))
}

#[derive(Args)]
pub struct Entry {
    /// Its key.
    key: String,
    /// Store that many bytes under it first.
    bytes: Option<usize>,
}

/// Tell the length of a kept value.
#[tool(read_only)]
pub fn prober_state(tab: &Tab, entry: Entry) -> Result<Reply> {
    if let Some(bytes) = entry.bytes {
        tab.store_bytes(&entry.key, Some(&vec![0; bytes]))?;
    }
    Ok(Reply::json(&tab.load_bytes(&entry.key)?.map(|value| value.len())))
}

/// Call another tool, given as its name and its arguments.
#[tool(input)]
pub fn prober_call(raw: Raw) -> Result<Reply> {
    let (tool, arguments): (String, Value) = serde_json::from_str(&raw.json)?;
    tools::call(&tool, &arguments)
}
