//! The interfaces of `pack.wit`, with the signatures that wit-bindgen gives them.

use super::messages::Import;
use super::{Failure, Reply, ask, demand, tell};

type Result<T> = std::result::Result<T, Failure>;

macro_rules! resource {
    ($name:ident, $drop:ident) => {
        #[derive(Debug, serde::Deserialize)]
        pub struct $name(pub(super) u32);

        impl Drop for $name {
            fn drop(&mut self) {
                tell(Import::$drop(self.0));
            }
        }
    };
}

pub mod runtime {
    use super::*;

    pub fn log(level: &str, message: &str) {
        tell(Import::Log(level.into(), message.into()));
    }

    pub fn progress(done: f64, total: Option<f64>, message: &str) {
        tell(Import::Progress(done, total, message.into()));
    }

    pub fn now() -> f64 {
        demand(Import::Now)
    }

    pub fn sleep(milliseconds: u32) {
        demand(Import::Sleep(milliseconds))
    }

    pub fn settings() -> String {
        demand(Import::Settings)
    }

    pub fn validate(schema: &str, value: &str) -> Result<Vec<String>> {
        ask(Import::Validate(schema.into(), value.into()))
    }
}

pub mod files {
    use super::*;

    resource!(Input, InputDrop);
    resource!(Output, OutputDrop);

    pub fn open(path: &str) -> Result<Input> {
        ask(Import::Open(path.into()))
    }

    pub fn create(place: &str) -> Result<Output> {
        ask(Import::Create(place.into()))
    }

    impl Input {
        pub fn info(&self) -> String {
            demand(Import::InputInfo(self.0))
        }

        pub fn read(&self, offset: u64, length: u32) -> Result<Vec<u8>> {
            ask(Import::InputRead(self.0, offset, length))
        }

        pub fn entries(&self) -> Result<String> {
            ask(Import::InputEntries(self.0))
        }

        pub fn child(&self, path: &str) -> Result<Input> {
            ask(Import::InputChild(self.0, path.into()))
        }
    }

    impl Output {
        pub fn write(&self, bytes: &[u8]) -> Result<()> {
            ask(Import::OutputWrite(self.0, bytes.into()))
        }

        pub fn commit(&self) -> Result<String> {
            ask(Import::OutputCommit(self.0))
        }
    }
}

pub mod browser {
    use super::*;

    resource!(Tab, TabDrop);

    pub fn attach(choice: &str) -> Result<(Tab, String)> {
        ask(Import::Attach(choice.into()))
    }

    pub fn perform(operation: &str) -> Result<String> {
        ask(Import::Perform(operation.into()))
    }

    impl Tab {
        pub fn send(&self, batch: &str) -> Result<Vec<Result<String>>> {
            ask(Import::TabSend(self.0, batch.into()))
        }

        pub fn perform(&self, operation: &str) -> Result<String> {
            ask(Import::TabPerform(self.0, operation.into()))
        }
    }
}

pub mod secrets {
    use super::*;

    pub fn register(value: &str) -> Result<()> {
        ask(Import::Register(value.into()))
    }

    pub fn mask(texts: &[String]) -> Vec<String> {
        demand(Import::Mask(texts.into()))
    }

    pub fn type_named(tab: &browser::Tab, name: &str) -> Result<()> {
        ask(Import::TypeNamed(tab.0, name.into()))
    }
}

pub mod state {
    use super::*;

    pub fn get(tab: &browser::Tab, key: &str) -> Result<Option<Vec<u8>>> {
        ask(Import::Get(tab.0, key.into()))
    }

    pub fn set(tab: &browser::Tab, key: &str, value: Option<&[u8]>) -> Result<()> {
        ask(Import::Set(tab.0, key.into(), value.map(Vec::from)))
    }
}

pub mod tools {
    use super::*;

    pub fn call(tool: &str, arguments: &str) -> Result<Reply> {
        ask(Import::Call(tool.into(), arguments.into()))
    }

    pub fn parse(words: &[String], given: &str) -> Result<(String, String)> {
        ask(Import::Parse(words.into(), given.into()))
    }

    pub fn announce(event: &str, arguments: &str) -> Vec<String> {
        demand(Import::Announce(event.into(), arguments.into()))
    }
}
