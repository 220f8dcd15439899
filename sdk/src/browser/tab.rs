use std::cell::RefCell;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{
    Batch, Command, DialogAnswer, EventQuery, Events, Frame, RefNode, Response, TabChoice, TabInfo, TabOperation,
};
use crate::Result;
use crate::bindings::{browser as host, secrets, state};
use crate::error::to_json;

/// A tab of the user's browser. A tool that takes `&Tab` gets the one that its caller means.
#[derive(Debug)]
pub struct Tab {
    handle: host::Tab,
    id: String,
    info: RefCell<TabInfo>,
}

impl Tab {
    /// Attaches to a tab, which becomes the caller's current one.
    pub fn attach(choice: &TabChoice) -> Result<Self> {
        let (handle, info) = host::attach(&to_json(choice))?;
        let info: TabInfo = serde_json::from_str(&info)?;
        Ok(Self { handle, id: info.id.clone(), info: RefCell::new(info) })
    }

    /// The id by which callers name it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How the tab stood when it was attached, or last refreshed.
    pub fn info(&self) -> TabInfo {
        self.info.borrow().clone()
    }

    /// Learns how the tab stands now. The page is not asked, so this also works on a stuck one.
    pub fn refresh(&self) -> Result<TabInfo> {
        self.update(&TabOperation::Info)
    }

    /// Waits until no other call is acting on this tab, and keeps others out until this call ends.
    /// Native dialogs that open meanwhile get that answer; by default they are dismissed.
    pub fn take_turn(&self, dialogs: Option<DialogAnswer>) -> Result<TabInfo> {
        self.update(&TabOperation::TakeTurn(dialogs))
    }

    fn update(&self, operation: &TabOperation) -> Result<TabInfo> {
        self.info.replace(self.perform(operation)?);
        Ok(self.info())
    }

    /// The address of its document.
    pub fn url(&self) -> String {
        self.main_frame().info().url.clone()
    }

    /// The top frame.
    pub fn main_frame(&self) -> Frame<'_> {
        Frame::new(self, self.info.borrow().frames.first().cloned().unwrap_or_default())
    }

    /// The frames that policy lets the pack into, the main one first.
    pub fn frames(&self) -> Vec<Frame<'_>> {
        let open = self.info().frames.into_iter().filter(|frame| frame.withheld.is_none());
        open.map(|frame| Frame::new(self, frame)).collect()
    }

    /// The frame with that id.
    pub fn frame(&self, id: &str) -> Option<Frame<'_>> {
        self.info.borrow().frames.iter().find(|frame| frame.id == id).map(|frame| Frame::new(self, frame.clone()))
    }

    /// Runs a script among the main frame's own scripts, and gives what it returns.
    pub fn call<T: DeserializeOwned>(&self, script: &str, arguments: impl Serialize) -> Result<T> {
        self.main_frame().call(script, arguments)
    }

    /// Sends a DevTools Protocol command to the main frame.
    pub fn send<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T> {
        self.send_one(Command::new(method, params))?.parse()
    }

    /// Sends one command.
    pub fn send_one(&self, command: Command) -> Result<Response> {
        Ok(self.send_all(vec![command], None)?.remove(0))
    }

    /// Sends commands in one round trip. A page that does not answer in time fails as `unresponsive`.
    pub fn send_all(&self, commands: Vec<Command>, timeout_ms: Option<u64>) -> Result<Vec<Response>> {
        let results = self.handle.send(&to_json(&Batch { commands, timeout_ms }))?;
        Ok(results.into_iter().map(|result| Response(result.map_err(Into::into))).collect())
    }

    /// Performs a checked operation.
    pub fn perform<T: DeserializeOwned>(&self, operation: &TabOperation) -> Result<T> {
        Ok(serde_json::from_str(&self.handle.perform(&to_json(operation))?)?)
    }

    /// The buffered events after a mark whose names start with one of `methods`, waiting up to `wait_ms` for one.
    /// Page, Runtime, Log and Network events are recorded from the first time that the tab is attached.
    pub fn events(&self, after: u64, methods: &[&str], wait_ms: u64) -> Result<Events> {
        let methods = methods.iter().map(|&method| method.to_owned()).collect();
        self.perform(&TabOperation::Events(EventQuery { after, methods, wait_ms }))
    }

    /// Gives each node the number by which any pack's tools can name it, as in `@12`.
    pub fn assign_refs(&self, nodes: Vec<RefNode>) -> Result<Vec<u64>> {
        self.perform(&TabOperation::AssignRefs(nodes))
    }

    /// Types the user's secret of that name into the focused field. Needs `secrets`.
    pub fn type_secret(&self, name: &str) -> Result<()> {
        Ok(secrets::type_named(&self.handle, name)?)
    }

    /// Reads a value that this pack keeps for this tab. Needs `state`.
    pub fn load<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(self.load_bytes(key)?.map(|bytes| serde_json::from_slice(&bytes)).transpose()?)
    }

    /// Keeps a value until the tab closes, for this pack's later calls from any process. Needs `state`.
    pub fn store(&self, key: &str, value: &impl Serialize) -> Result<()> {
        self.store_bytes(key, Some(to_json(value).as_bytes()))
    }

    /// As [`load`](Self::load), for bytes.
    pub fn load_bytes(&self, key: &str) -> Result<Option<Vec<u8>>> {
        Ok(state::get(&self.handle, key)?)
    }

    /// As [`store`](Self::store), for bytes. `None` removes the key.
    pub fn store_bytes(&self, key: &str, value: Option<&[u8]>) -> Result<()> {
        Ok(state::set(&self.handle, key, value)?)
    }
}
