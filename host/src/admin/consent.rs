//! Saying in plain words what a pack asks for, and asking the user.

use std::io::{self, IsTerminal};

use crate::failure::{Failure, Result};
use crate::mask::{one_line, printable};
use crate::shapes::manifest::Capability::{self, *};

/// The kind of the failure when nobody is there to ask.
pub const NEEDED: &str = "consent-needed";
pub const OUTSIDE_THE_SANDBOX: &str = "a native library, which runs outside the sandbox with all your rights";
pub const CAPABILITIES: [Capability; 9] =
    [ReadFiles, WriteFiles, PageObserve, PageInteract, PageScript, BrowserControl, Secrets, State, Tools];
const MAX_QUOTED_CHARACTERS: usize = 120;

/// As `plugins.toml` spells it.
pub fn word(capability: Capability) -> String {
    serde_json::json!(capability).as_str().unwrap_or_default().to_owned()
}

pub fn meaning(capability: Capability) -> &'static str {
    match capability {
        ReadFiles => "Read the files, folders and URLs that a call names",
        WriteFiles => "Create new files",
        PageObserve => "List tabs and read pages",
        PageInteract => "Click, type and navigate in pages",
        PageScript => "Run scripts in pages, which is to act as you on those sites",
        BrowserControl => "Start and stop a browser, open and close tabs, read cookies, upload and download",
        Secrets => "Type your named secrets into pages, and mark values as secret",
        State => "Keep values for each tab",
        Tools => "Call other packs' tools, with no more rights than its own",
    }
}

/// A pack's own words, which must not forge a line or push the question off the screen.
pub fn brief(text: &str) -> String {
    let mut line = one_line(text);
    if let Some((end, _)) = line.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        line.replace_range(end.., "…");
    }
    line
}

pub fn title(name: &str, version: &str, description: &str) -> String {
    let title = format!("{name} {}", brief(version)).trim_end().to_owned();
    if description.is_empty() { title } else { format!("{title}: {}", brief(description)) }
}

pub fn ask(offer: &str, question: &str) -> Result<()> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Err(Failure::new(NEEDED, format!("nothing was installed: there is no terminal to ask on.\n{offer}")));
    }
    eprint!("{}\n{question} [y/N] ", printable(offer));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err(Failure::new("declined", "nothing was installed")),
    }
}
