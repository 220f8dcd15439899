//! What stands in for the generated bindings off WebAssembly. Each host call is a message to this thread's host,
//! which is tabscope in a native pack and a scripted tab in a test.

#![allow(missing_docs)]

mod entry;
mod imports;
#[path = "../../wit/native.rs"]
pub mod messages;

use std::cell::RefCell;
use std::rc::Rc;

use serde::de::DeserializeOwned;

pub use self::entry::enter;
pub(crate) use self::imports::{browser, files, runtime, secrets, state, tools};
pub use self::messages::Failure;
use self::messages::{Answer, Import};
use crate::Error;
pub use crate::export_native as export;

pub mod types {
    pub use super::messages::Block;
}

pub type Reply = Vec<types::Block>;

pub trait Guest {
    fn describe() -> String;
    fn call(tool: String, arguments: String) -> Result<Reply, Failure>;
}

type Host = Rc<dyn Fn(Import) -> Answer>;

thread_local!(static HOST: RefCell<Option<Host>> = const { RefCell::new(None) });

/// While this lives, the thread's host calls go to one host.
pub(crate) struct Connection(Option<Host>);

impl Connection {
    pub(crate) fn to(host: impl Fn(Import) -> Answer + 'static) -> Self {
        Self(HOST.replace(Some(Rc::new(host))))
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        HOST.set(self.0.take());
    }
}

fn ask<T: DeserializeOwned>(import: Import) -> Result<T, Failure> {
    let absent = || Error::new("no-host", "the host can be called only during a tool's call, on that call's thread");
    let host = HOST.with_borrow(Clone::clone).ok_or_else(absent)?;
    Ok(serde_json::from_value(host(import)?).map_err(Error::from)?)
}

/// For a function that `pack.wit` does not let fail. Where a component would be stopped, this unwinds.
fn demand<T: DeserializeOwned>(import: Import) -> T {
    ask(import).unwrap_or_else(|failure| panic!("{}", failure.message))
}

/// For what nobody depends on, and what may happen while unwinding.
fn tell(import: Import) {
    ask::<()>(import).ok();
}
