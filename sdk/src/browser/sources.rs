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
        let listing = |function: &Object| self.command("Runtime.getProperties", function.own_properties());
        let mut locations = Vec::new();
        for response in self.tab().send_all(functions.iter().map(listing).collect(), None)? {
            locations.push(internal(&response.parse()?, "[[FunctionLocation]]")["value"].clone());
        }
        let ids = locations.iter().filter_map(|location| Some(location["scriptId"].as_str()?.to_owned())).collect();
        let urls: Vec<Option<String>> =
            self.tab().perform(&TabOperation::ScriptUrls { frame: self.info().id.clone(), ids })?;
        let mut urls = urls.into_iter();
        let position = |location: &Value| {
            let file = location.get("scriptId").and_then(|_| urls.next()?).filter(|url| !url.is_empty())?;
            let from_one = |key: &str| location[key].as_u64().map(|from_zero| from_zero as u32 + 1);
            Some(SourcePosition { file, line: from_one("lineNumber")?, column: from_one("columnNumber")? })
        };
        Ok(locations.iter().map(position).collect())
    }
}

fn internal<'a>(listed: &'a Value, name: &str) -> &'a Value {
    let mut properties = listed["internalProperties"].as_array().into_iter().flatten();
    properties.find(|property| property["name"] == name).map_or(&Value::Null, |property| &property["value"])
}
