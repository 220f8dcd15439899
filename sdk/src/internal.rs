//! What the macros expand to. Packs do not use this themselves.

#![allow(missing_docs)]

use serde_json::{Map, Value, json};

use crate::browser::Tab;
use crate::shapes::browser::TabChoice;
pub use crate::shapes::manifest::{Class, Manifest, Tool};
use crate::shapes::manifest::{TARGET_ARGUMENT, UNMASK_ARGUMENT};
use crate::{Arg, Error, Reply, Result, bindings};

pub type Values = Map<String, Value>;
type Run = fn(&mut Values) -> Result<Reply>;

pub trait Declared {
    const NAME: &'static str;
    fn declare() -> Tool;
    fn run(values: &mut Values) -> Result<Reply>;
}

pub mod needs {
    pub use crate::shapes::manifest::Capability::{
        BrowserControl as browser_control, PageInteract as page_interact, PageObserve as page_observe,
        PageScript as page_script, ReadFiles as read_files, Secrets as secrets, State as state, Tools as tools,
        WriteFiles as write_files,
    };
}

#[derive(Default)]
pub struct Field {
    pub name: &'static str,
    pub description: &'static str,
    pub positional: bool,
    pub rest: bool,
    pub short: Option<char>,
    pub default: Option<Value>,
    pub min: Option<Value>,
    pub max: Option<Value>,
}

impl Field {
    pub fn declare<T: Arg>(self, tool: &mut Tool) {
        if let Some(role) = T::PATH {
            tool.paths.insert(self.name.into(), role);
        }
        if let Some(schema) = T::also_accepts() {
            tool.also_accepts.insert(self.name.into(), schema);
        }
        self.declare_schema(tool, T::schema(), T::absent().is_some());
    }

    fn declare_schema(self, tool: &mut Tool, mut schema: Value, optional: bool) {
        if !optional && self.default.is_none() {
            match tool.schema["required"].as_array_mut() {
                Some(required) => required.push(self.name.into()),
                None => tool.schema["required"] = json!([self.name]),
            }
        }
        let description = Some(self.description.into());
        for (key, value) in
            [("description", description), ("default", self.default), ("minimum", self.min), ("maximum", self.max)]
        {
            if let Some(value) = value {
                schema[key] = value;
            }
        }
        tool.schema["properties"][self.name] = schema;
        tool.shorts.extend(self.short.map(|letter| (self.name.into(), letter)));
        tool.last_takes_rest |= self.rest;
        if self.positional || self.rest {
            tool.positionals.push(self.name.into());
        }
    }

    pub fn take<T: Arg>(self, values: &mut Values) -> Result<T> {
        let name = self.name;
        match values.remove(name).filter(|value| !value.is_null()).or(self.default) {
            Some(value) => T::read(value).ok_or_else(|| Error::invalid(format!("`{name}` cannot have that value"))),
            None => T::absent().ok_or_else(|| Error::invalid(format!("`{name}` is required"))),
        }
    }
}

pub fn new_tool(name: &str, description: &str, details: &str, class: Class) -> Tool {
    Tool {
        name: name.into(),
        description: description.into(),
        details: details.into(),
        class,
        schema: json!({ "type": "object", "properties": {}, "additionalProperties": false }),
        ..Tool::default()
    }
}

fn target() -> Field {
    Field {
        name: TARGET_ARGUMENT,
        description: "Tab id. Default: the current tab.",
        positional: true,
        ..Field::default()
    }
}

fn follow_url() -> Field {
    Field { name: "follow_url", description: "Follow a tab whose id changed.", ..Field::default() }
}

fn foreground() -> Field {
    Field { name: "foreground", description: "Bring the tab to the front first.", ..Field::default() }
}

pub fn declare_foreground(tool: &mut Tool) {
    foreground().declare::<bool>(tool);
}

pub fn declare_target(tool: &mut Tool) {
    target().declare::<Option<String>>(tool);
}

pub fn declare_follow_url(tool: &mut Tool) {
    follow_url().declare::<bool>(tool);
}

pub fn declare_unsafe_full(tool: &mut Tool) {
    Field { name: UNMASK_ARGUMENT, description: "Show masked values.", ..Field::default() }.declare::<bool>(tool);
}

pub fn take_tab(values: &mut Values) -> Result<Tab> {
    Tab::attach(&TabChoice {
        target: target().take(values)?,
        follow_url: follow_url().take(values)?,
        foreground: foreground().take(values)?,
    })
}

pub fn describe(manifest: Manifest) -> String {
    crate::error::to_json(&manifest)
}

pub fn call(tools: &[(&str, Run)], name: &str, arguments: &str) -> Result<bindings::Reply, bindings::Failure> {
    // A trap carries no words, so the host is told the panic's message first.
    #[cfg(target_family = "wasm")]
    std::panic::set_hook(Box::new(|panic| bindings::runtime::log("panic", &panic.to_string())));
    let (_, run) =
        tools.iter().find(|(tool, _)| *tool == name).ok_or_else(|| Error::not_found(format!("no tool {name}")))?;
    let mut values = serde_json::from_str(arguments).map_err(Error::from)?;
    Ok(run(&mut values)?.into_blocks())
}
