use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Command, FrameInfo, Object, Tab, World};
use crate::Result;

/// One frame of a tab.
#[derive(Clone, Debug)]
pub struct Frame<'t> {
    tab: &'t Tab,
    info: FrameInfo,
}

impl<'t> Frame<'t> {
    pub(super) fn new(tab: &'t Tab, info: FrameInfo) -> Self {
        Self { tab, info }
    }

    /// The tab that it is in.
    pub fn tab(&self) -> &'t Tab {
        self.tab
    }

    /// Its id, address and place.
    pub fn info(&self) -> &FrameInfo {
        &self.info
    }

    /// The frame that holds it.
    pub fn parent(&self) -> Option<Frame<'t>> {
        self.tab.frame(self.info.parent.as_ref()?)
    }

    /// A DevTools Protocol command for this frame, to send with others.
    pub fn command(&self, method: &str, params: Value) -> Command {
        Command { frame: Some(self.info.id.clone()), ..Command::new(method, params) }
    }

    /// Sends a DevTools Protocol command to this frame.
    pub fn send<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        self.tab.send_one(self.command(method, params))?.parse()
    }

    /// The frame's global object in a world. Taking it costs nothing.
    pub fn global(&self, world: World) -> Object<'t> {
        Object::global(self.clone(), world)
    }

    /// Runs a script among the page's own scripts, and gives what it returns.
    pub fn call<T: DeserializeOwned>(&self, script: &str, arguments: impl Serialize) -> Result<T> {
        self.global(World::Page).call(script, arguments)
    }

    /// Runs a script where the page can neither see it nor have changed its built-ins.
    pub fn call_isolated<T: DeserializeOwned>(&self, script: &str, arguments: impl Serialize) -> Result<T> {
        self.global(World::Isolated).call(script, arguments)
    }

    /// The object in that world for a node of this frame, by its `backendNodeId`.
    pub fn resolve_node(&self, node: i64, world: World) -> Result<Object<'t>> {
        let params = json!({ "backendNodeId": node, "objectGroup": self.tab.info().object_group });
        let command = Command { world: Some(world), ..self.command("DOM.resolveNode", params) };
        let resolved: Value = self.tab.send_one(command)?.parse()?;
        Object::from_remote(self, &resolved["object"]).ok_or_else(|| crate::Error::not_found("the node is gone"))
    }
}
