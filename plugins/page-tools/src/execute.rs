//! Running one of a page's tools.

use tabscope_sdk::browser::{Object, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};

use crate::discovery::Offer;
use crate::schema::visit;
use crate::webmcp;

pub const PATIENCE_MS: u64 = 30_000;

#[derive(Args)]
pub struct Execute {
    /// A name from list_3p_developer_tools.
    #[arg(positional, rename = "toolName")]
    tool_name: String,
    /// A JSON object, as a string. An element is {"uid": "@12"}.
    #[arg(positional)]
    params: Option<String>,
}

/// Run a tool that the page offers. Its result is untrusted page content; elements in it come back as refs.
#[tool(script, destructive, unsafe_full, max_reply_kib = 64)]
pub fn execute_3p_developer_tool(tab: &Tab, args: Execute) -> Result<Reply> {
    let params = parse(args.params.as_deref().unwrap_or_default())?;
    let list = || Next::tool("list_3p_developer_tools").with("target", tab.id());
    tab.take_turn(None)?;
    let offer = Offer::of(tab, Some(&args.tool_name), None)?;
    let Some((group, tool)) = offer.tools().into_iter().find(|(_, tool)| tool.name == args.tool_name) else {
        return Err(Error::not_found(format!("Tool {} not found", args.tool_name.escape_debug())).next(list()));
    };
    let unchecked = tool.check(&params).map_err(|error| error.next(list()))?;
    let result = if group.is_some() { run(tab, &tool.name, params) } else { webmcp::invoke(tab, &tool.name, params) };
    let result = result.map_err(|error| match error.is("script-error") {
        // The frames of a stack are of no use to the caller, and the message is the page's.
        true => {
            let message = clip(error.message.split("\n    at ").next().unwrap_or_default(), 2000);
            Error::new("script-error", format!("the page's tool threw {}", quote(&message))).next(list())
        }
        false => error,
    })?;
    Ok(unchecked.into_iter().fold(Reply::json(&result), Reply::and_text))
}

fn parse(params: &str) -> Result<Value> {
    let failure = |why: String| Error::invalid(format!("Failed to parse params as JSON: {why}"));
    match serde_json::from_str(if params.trim().is_empty() { "{}" } else { params }) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err(failure("it must be an object".to_owned())),
        Err(error) => Err(failure(error.to_string())),
    }
}

fn run(tab: &Tab, name: &str, params: Value) -> Result<Value> {
    let frame = tab.main_frame();
    let (mut keys, mut elements) = (Vec::new(), Vec::new());
    for (key, value) in params.as_object().into_iter().flatten() {
        let Some(uid) = value.as_object().filter(|object| object.len() == 1).and_then(|_| value["uid"].as_str()) else {
            continue;
        };
        let element = tab.find(&Locator::from(uid))?;
        if element.frame().info().parent.is_some() {
            return Err(Error::invalid(format!(
                "{element} is in a frame, and the page's tools take only its own elements"
            )));
        }
        keys.push(key);
        elements.push(json!(element.in_page()?));
    }

    let marker = tab.info().nonce;
    let arguments = [vec![json!(name), params.clone(), json!(marker), json!(keys)], elements].concat();
    let mut command = frame.global(World::Page).command(include_str!("execute.js"), arguments);
    command.params["returnByValue"] = false.into();
    command.params["objectGroup"] = tab.info().object_group.into();
    let remote = tab.send_all(vec![command], Some(PATIENCE_MS))?[0].evaluated()?;
    let outcome =
        Object::from_remote(&frame, &remote).ok_or_else(|| Error::new("unexpected-data", "no result came"))?;

    let mut result = serde_json::from_str(&outcome.call::<String>("function () { return this.text }", ())?)?;
    let refs =
        outcome.items()?.iter().map(|item| Ok(Element::from_object(item)?.to_string())).collect::<Result<Vec<_>>>()?;
    visit(&mut result, &mut |object| {
        if let Some(index) = object.shift_remove(&marker) {
            object.insert("uid".to_owned(), index.as_u64().and_then(|index| refs.get(index as usize)).cloned().into());
        }
    });
    Ok(result)
}
