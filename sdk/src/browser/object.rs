use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Command, Frame, Response, World};
use crate::{Error, Result};

/// A JavaScript object in a page. Scripts called on it get it as `this`. It lasts until the call ends.
#[derive(Clone, Debug)]
pub struct Object<'t> {
    frame: Frame<'t>,
    handle: Handle,
}

#[derive(Clone, Debug)]
enum Handle {
    Global(World),
    Id(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluation<T> {
    result: T,
    exception_details: Option<Value>,
}

#[derive(Deserialize)]
struct ByValue<'a> {
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

impl<'t> Object<'t> {
    pub(super) fn global(frame: Frame<'t>, world: World) -> Self {
        Self { frame, handle: Handle::Global(world) }
    }

    /// The object behind a `Runtime.RemoteObject` of that frame, unless it is a plain value.
    pub fn from_remote(frame: &Frame<'t>, remote: &Value) -> Option<Self> {
        Some(Self { frame: frame.clone(), handle: Handle::Id(remote["objectId"].as_str()?.to_owned()) })
    }

    /// The frame that it lives in.
    pub fn frame(&self) -> &Frame<'t> {
        &self.frame
    }

    /// Its `objectId`, for DevTools Protocol commands. A [global](Frame::global) has none.
    pub fn id(&self) -> Option<&str> {
        match &self.handle {
            Handle::Id(id) => Some(id),
            Handle::Global(_) => None,
        }
    }

    /// Runs a script on it, and gives what that returns. Other objects of the same world can be arguments.
    pub fn call<T: DeserializeOwned>(&self, script: &str, arguments: impl Serialize) -> Result<T> {
        self.frame.tab().send_one(self.command(script, arguments))?.returned()
    }

    /// Runs a script on it, and gives the object that it returns, if it returns one.
    pub fn call_for_object(&self, script: &str, arguments: impl Serialize) -> Result<Option<Object<'t>>> {
        let mut command = self.command(script, arguments);
        command.params["returnByValue"] = false.into();
        command.params["objectGroup"] = self.frame.tab().info().object_group.into();
        Ok(Self::from_remote(&self.frame, &self.frame.tab().send_one(command)?.evaluated()?))
    }

    /// The command behind [`call`](Self::call), to send with others. Read it with [`Response::returned`].
    pub fn command(&self, script: &str, arguments: impl Serialize) -> Command {
        let arguments = match json!(arguments) {
            Value::Null => Vec::new(),
            Value::Array(each) => each,
            only => vec![only],
        };
        let arguments: Vec<Value> = arguments
            .into_iter()
            .map(|value| match value.get(OBJECT_KEY) {
                Some(id) => json!({ "objectId": id }),
                None => json!({ "value": value }),
            })
            .collect();
        let params = json!({ "functionDeclaration": script, "arguments": arguments, "returnByValue": true, "awaitPromise": true });
        let mut command = self.frame.command("Runtime.callFunctionOn", params);
        match &self.handle {
            Handle::Global(world) => command.world = Some(*world),
            Handle::Id(id) => command.params["objectId"] = id.as_str().into(),
        }
        command
    }

    /// The objects in this array.
    pub fn items(&self) -> Result<Vec<Object<'t>>> {
        let listed: Value =
            self.frame.send("Runtime.getProperties", json!({ "objectId": self.id(), "ownProperties": true }))?;
        let properties = listed["result"].as_array().into_iter().flatten();
        let items = properties.filter(|property| property["enumerable"] == true);
        Ok(items.filter_map(|item| Self::from_remote(&self.frame, &item["value"])).collect())
    }
}

/// Marks an argument that stands for an object.
const OBJECT_KEY: &str = "\0tabscope object";

impl Serialize for Object<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map([(OBJECT_KEY, self.id())])
    }
}

impl Response {
    /// What a script returned. What it threw is a `script-error`.
    pub fn returned<T: DeserializeOwned>(&self) -> Result<T> {
        let ByValue { value } = self.evaluated()?;
        Ok(serde_json::from_str(value.map_or("null", RawValue::get))?)
    }

    /// The `Runtime.RemoteObject` that an evaluation gave. What it threw is a `script-error`.
    pub fn evaluated<'a, T: Deserialize<'a>>(&'a self) -> Result<T> {
        let Evaluation { result, exception_details } = self.parse()?;
        let Some(details) = exception_details else { return Ok(result) };
        let thrown = &details["exception"];
        let message = match thrown["description"].as_str().or(thrown["value"].as_str()) {
            Some(message) => message.to_owned(),
            None => format!("{} {}", details["text"].as_str().unwrap_or("Uncaught"), thrown["value"]),
        };
        Err(Error::new("script-error", message))
    }
}
