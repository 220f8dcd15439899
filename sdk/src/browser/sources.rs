//! From a function or a position in a served script to the original file and line.

use serde_json::{Value, json};

use super::{Frame, Object, SourcePosition, Tab, TabOperation};
use crate::Result;

impl Tab {
    /// Each position's place in the original source, where a source map tells.
    pub fn map_sources(&self, positions: Vec<SourcePosition>) -> Result<Vec<Option<SourcePosition>>> {
        if positions.is_empty() {
            return Ok(Vec::new());
        }
        self.perform(&TabOperation::MapSources(positions))
    }
}

impl<'t> Object<'t> {
    /// What the debugger sees inside it under a name such as `[[Scopes]]`, if that is an object.
    pub fn internal(&self, name: &str) -> Result<Option<Object<'t>>> {
        let listed: Value = self.frame().send("Runtime.getProperties", self.own_properties())?;
        Ok(Object::from_remote(self.frame(), internal(&listed, name)))
    }

    fn own_properties(&self) -> Value {
        json!({ "objectId": self.id(), "ownProperties": true })
    }
}

impl Frame<'_> {
    /// Where each of this frame's functions or classes is defined, in its served script. None is called.
    pub fn definitions(&self, functions: &[Object]) -> Result<Vec<Option<SourcePosition>>> {
        let tab = self.tab();
        let mark = tab.refresh()?.mark;
        let mut commands: Vec<_> =
            functions.iter().map(|function| self.command("Runtime.getProperties", function.own_properties())).collect();
        // Only the debugger tells a script's URL. Left on, it would halt the page at a `debugger` statement.
        commands.extend(["Debugger.enable", "Debugger.disable"].map(|method| self.command(method, json!({}))));
        let responses = tab.send_all(commands, None)?;
        let scripts = tab.events(mark, &["Debugger.scriptParsed"], 0)?.events;
        let scripts: Vec<_> = scripts.into_iter().filter(|script| script.frame == self.info().process_root).collect();
        let position = |location: &Value| {
            let script = scripts.iter().find(|script| script.params["scriptId"] == location["scriptId"])?;
            let from_one = |key: &str| location[key].as_u64().map(|from_zero| from_zero as u32 + 1);
            let file = script.params["url"].as_str().filter(|url| !url.is_empty())?.to_owned();
            Some(SourcePosition { file, line: from_one("lineNumber")?, column: from_one("columnNumber")? })
        };
        let listings = responses[..functions.len()].iter().map(|response| response.parse::<Value>());
        listings.map(|listed| Ok(position(&internal(&listed?, "[[FunctionLocation]]")["value"]))).collect()
    }
}

fn internal<'a>(listed: &'a Value, name: &str) -> &'a Value {
    let mut properties = listed["internalProperties"].as_array().into_iter().flatten();
    properties.find(|property| property["name"] == name).map_or(&Value::Null, |property| &property["value"])
}
