use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use serde::Serialize;

use crate::bindings::messages::Import;
use crate::bindings::{Connection, Failure};
use crate::browser::{Batch, Command, FrameInfo, RefNode, TabInfo, TabOperation};
use crate::internal::Declared;
use crate::text::quote;
use crate::{Error, Reply, Result, Value, json};

/// A tab that answers as the test says. Whatever else a tool asks of the host fails as `unscripted`.
///
/// State lasts from call to call, time passes only by sleeping, and nothing is masked or checked against grants.
///
/// ```
/// use tabscope_sdk::prelude::*;
/// use tabscope_sdk::testing::ScriptedTab;
///
/// /// Say the page's title.
/// #[tool(read_only)]
/// fn title(tab: &Tab) -> Result<Reply> {
///     Ok(Reply::text(tab.call::<String>("function () { return document.title }", ())?))
/// }
///
/// let tab = ScriptedTab::default().on_script("document.title", "Shop");
/// assert_eq!(tab.call::<title>(json!({})).unwrap().shown_text(), "Shop");
/// ```
#[derive(Default)]
pub struct ScriptedTab(Rc<RefCell<Script>>);

#[derive(Default)]
struct Script {
    url: Option<String>,
    settings: Option<Value>,
    selectors: Vec<String>,
    scripts: Vec<(String, Value)>,
    commands: HashMap<String, Value>,
    operations: HashMap<String, Value>,
    tools: HashMap<String, Reply>,
    state: HashMap<String, Vec<u8>>,
    refs: Vec<RefNode>,
    sent: Vec<Command>,
    clock: f64,
}

impl ScriptedTab {
    /// Sets its address, which is otherwise `http://localhost/`.
    pub fn at(self, url: &str) -> Self {
        self.with(|script| script.url = Some(url.into()))
    }

    /// Sets the pack's settings, as a user does in `plugins.toml`.
    pub fn with_settings(self, settings: Value) -> Self {
        self.with(|script| script.settings = Some(settings))
    }

    /// Lets that selector find an element.
    pub fn with_element(self, selector: &str) -> Self {
        self.with(|script| script.selectors.push(selector.into()))
    }

    /// Has each script whose text holds `part` return that value. The first match counts.
    pub fn on_script(self, part: &str, value: impl Serialize) -> Self {
        self.with(|script| script.scripts.push((part.into(), json!({ "result": { "value": value } }))))
    }

    /// Has each script whose text holds `part` throw.
    pub fn on_script_throw(self, part: &str, message: &str) -> Self {
        let thrown = json!({ "result": {}, "exceptionDetails": { "exception": { "description": message } } });
        self.with(|script| script.scripts.push((part.into(), thrown)))
    }

    /// Gives the result of a DevTools Protocol method.
    pub fn on_command(self, method: &str, result: Value) -> Self {
        self.with(|script| script.commands.insert(method.into(), result))
    }

    /// Gives the result of a tab's or the browser's operation, by its name in snake case, such as `events`.
    pub fn on_operation(self, name: &str, result: impl Serialize) -> Self {
        self.with(|script| script.operations.insert(name.into(), json!(result)))
    }

    /// Gives the reply of another tool.
    pub fn on_tool(self, name: &str, reply: Reply) -> Self {
        self.with(|script| script.tools.insert(name.into(), reply))
    }

    /// Calls the tool whose function is named `Tool`, with a JSON object of arguments.
    pub fn call<Tool: Declared>(&self, arguments: Value) -> Result<Reply> {
        let script = self.0.clone();
        let _connection = Connection::to(move |import| Ok(script.borrow_mut().answer(import)?));
        let mut arguments: serde_json::Map<_, _> = serde_json::from_value(arguments)?;
        let schema = Tool::declare().schema;
        if let Some(unknown) = arguments.keys().find(|name| schema["properties"][name].is_null()) {
            return Err(Error::invalid(format!("{} takes no `{unknown}`", Tool::NAME)));
        }
        Tool::run(&mut arguments)
    }

    /// The DevTools Protocol commands that tools have sent, oldest first.
    pub fn sent(&self) -> Vec<Command> {
        self.0.borrow().sent.clone()
    }

    fn with<T>(self, change: impl FnOnce(&mut Script) -> T) -> Self {
        change(&mut self.0.borrow_mut());
        self
    }
}

impl Script {
    fn answer(&mut self, import: Import) -> Result<Value> {
        Ok(match import {
            Import::Log(..) | Import::Progress(..) | Import::Register(_) | Import::TabDrop(_) => Value::Null,
            Import::Now => json!(self.clock),
            Import::Sleep(milliseconds) => {
                self.clock += f64::from(milliseconds);
                Value::Null
            }
            Import::Settings => self.settings.as_ref().map_or("{}".into(), Value::to_string).into(),
            Import::Mask(texts) => json!(texts),
            Import::Attach(_) => json!((0, json!(self.info()).to_string())),
            Import::TabSend(_, batch) => {
                let commands = serde_json::from_str::<Batch>(&batch)?.commands;
                self.sent.extend(commands.clone());
                let results = commands.iter().map(|command| Ok(self.result_of(command)?.to_string()));
                json!(results.collect::<Vec<Result<_, Failure>>>())
            }
            Import::TabPerform(_, operation) | Import::Perform(operation) => {
                self.perform(serde_json::from_str(&operation)?)?.to_string().into()
            }
            Import::Get(_, key) => json!(self.state.get(&key)),
            Import::Set(_, key, value) => {
                self.state.remove(&key);
                self.state.extend(value.map(|value| (key, value)));
                Value::Null
            }
            Import::Call(tool, _) => json!(self.tools.get(&tool).ok_or_else(|| unscripted(&tool))?.0),
            Import::Announce(..) => json!([]),
            other => return Err(unscripted(&format!("{other:?}"))),
        })
    }

    fn info(&self) -> TabInfo {
        let (id, url) = ("5C819ED0".to_owned(), self.url.as_deref().unwrap_or("http://localhost/").to_owned());
        let frames = vec![FrameInfo { id: id.clone(), process_root: id.clone(), url, ..FrameInfo::default() }];
        let (mark, document_mark, object_group, nonce, dialog) = Default::default();
        TabInfo { id, frames, mark, document_mark, object_group, nonce, dialog }
    }

    fn result_of(&self, Command { method, params, .. }: &Command) -> Result<Value> {
        let source = params["functionDeclaration"].as_str().or(params["expression"].as_str());
        let script = source.and_then(|source| self.scripts.iter().find(|(part, _)| source.contains(part)));
        if let Some(result) = script.map(|(_, result)| result).or(self.commands.get(method)) {
            return Ok(result.clone());
        }
        // What is left are the SDK's own ways to an element.
        let element = json!({ "objectId": "element" });
        match (method.as_str(), source) {
            ("DOM.describeNode", _) => Ok(json!({ "node": { "backendNodeId": 1 } })),
            ("DOM.resolveNode", _) => Ok(json!({ "object": element })),
            (_, Some(include_str!("../browser/find.js"))) => {
                let is_there = self.selectors.iter().any(|selector| params["arguments"][0]["value"] == *selector);
                Ok(json!({ "result": if is_there { element } else { json!({}) } }))
            }
            (_, Some(source)) if source.contains("this.isConnected") => Ok(json!({ "result": { "value": true } })),
            (_, Some(source)) => Err(unscripted(&format!("the script {}", quote(source)))),
            (method, None) => Err(unscripted(method)),
        }
    }

    fn perform(&mut self, operation: Value) -> Result<Value> {
        let name = operation.as_str().or_else(|| Some(operation.as_object()?.keys().next()?)).unwrap_or_default();
        if let Some(result) = self.operations.get(name) {
            return Ok(result.clone());
        }
        match serde_json::from_value(operation.clone()) {
            Ok(TabOperation::Info | TabOperation::TakeTurn(_)) => Ok(json!(self.info())),
            Ok(TabOperation::AssignRefs(nodes)) => {
                let first = self.refs.len() + 1;
                self.refs.extend(nodes);
                Ok((first..=self.refs.len()).collect())
            }
            Ok(TabOperation::ResolveRef(number)) => {
                let found = (1..).zip(&self.refs).find(|(each, _)| *each == number);
                Ok(json!(found.ok_or_else(|| unscripted(&format!("@{number}")))?.1))
            }
            _ => Err(unscripted(&format!("the operation {name}"))),
        }
    }
}

fn unscripted(what: &str) -> Error {
    Error::new("unscripted", format!("the scripted tab has no answer for {what}"))
}
