//! What the current document has written to the console.

use tabscope_sdk::browser::Event;
use tabscope_sdk::prelude::*;

use crate::look::counted;

const EVENTS: [&str; 3] = ["Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded"];

#[derive(Choice, Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Debug,
    Log,
    Warning,
    Error,
}

pub struct Message {
    pub level: Level,
    pub event: Event,
}

pub struct Messages {
    pub list: Vec<Message>,
    /// The mark to read on from.
    pub mark: u64,
    /// Earlier ones have been dropped.
    pub overflowed: bool,
}

impl Messages {
    /// The current document's messages after a mark.
    pub fn after(tab: &Tab, mark: u64) -> Result<Self> {
        let found = tab.events(mark.max(tab.info().document_mark), &EVENTS, 0)?;
        let list = found.events.into_iter().filter_map(Message::new).collect();
        Ok(Self { list, mark: found.mark, overflowed: found.overflowed })
    }

    fn count(&self, level: Level) -> usize {
        self.list.iter().filter(|message| message.level == level).count()
    }

    /// Such as `2 errors, 1 warning`.
    pub fn tally(&self) -> String {
        format!("{}, {}", counted(self.count(Level::Error), "error"), counted(self.count(Level::Warning), "warning"))
    }
}

/// The `Console:` line, if there are errors.
pub fn count_line(tab: &Tab) -> Result<Option<String>> {
    let messages = Messages::after(tab, 0)?;
    Ok((messages.count(Level::Error) > 0).then(|| format!("Console: {}", messages.tally())))
}

impl Message {
    fn new(event: Event) -> Option<Self> {
        let entry = &event.params["entry"];
        // The browser asks for an icon by itself, so a missing one is no fault of the page.
        if entry["url"].as_str().is_some_and(|url| url.ends_with("/favicon.ico")) {
            return None;
        }
        let level = match entry["level"].as_str().or(event.params["type"].as_str()) {
            None | Some("error" | "assert") => Level::Error,
            Some("warning") => Level::Warning,
            Some("debug" | "verbose") => Level::Debug,
            Some("endGroup" | "clear") => return None,
            Some(_) => Level::Log,
        };
        Some(Self { level, event })
    }
}
