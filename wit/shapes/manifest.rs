//! What a pack says about itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::reply::Next;

/// A pack's answer to `describe`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Manifest<T = Tool> {
    /// Lower-case words joined by hyphens.
    pub name: String,
    /// The pack's own version.
    pub version: String,
    /// One line on what the pack is for.
    pub description: String,
    /// A few sentences for a model on how the tools work together. They join the MCP server's instructions.
    pub instructions: String,
    /// Markdown that `tabscope skill` prints.
    pub skill: String,
    /// What the pack asks for. It gets what `plugins.toml` also grants.
    pub needs: Vec<Capability>,
    /// The tools, in the order in which they are listed.
    pub tools: Vec<T>,
    /// By error kind, the call that helps when any pack's failure of that kind names none.
    pub remedies: BTreeMap<String, Next>,
}

/// Something that a pack may do.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Capability {
    /// Read the files and URLs that a call names.
    ReadFiles,
    /// Write new files.
    WriteFiles,
    /// List tabs and read pages.
    PageObserve,
    /// Click, type, navigate and emulate.
    PageInteract,
    /// Run scripts in pages, which is to act as the user on those sites.
    PageScript,
    /// Start and stop a browser, open and close tabs, read cookies, upload and download.
    BrowserControl,
    /// Register values as secret, and type the user's named secrets.
    Secrets,
    /// Keep values per tab.
    State,
    /// Call the tools that `plugins.toml` names for the pack.
    Tools,
}

/// One tool. Its MCP listing, its command and its help all come from this.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Tool {
    /// Lower-case words joined by underscores.
    pub name: String,
    /// What a model reads when it chooses a tool.
    pub description: String,
    /// More text, for the command's help only.
    pub details: String,
    /// What kind of thing the tool does. Policy can deny a whole class.
    pub class: Class,
    /// Whether the tool can change or remove something that cannot be put back.
    pub destructive: bool,
    /// The JSON Schema of the arguments: an object, inlined, with one type for each property.
    pub schema: Value,
    /// By argument, a second schema that validation accepts and listings leave out.
    pub also_accepts: BTreeMap<String, Value>,
    /// The arguments that name files.
    pub paths: BTreeMap<String, PathRole>,
    /// The arguments that the command takes by position, in order. Each also has a flag.
    pub positionals: Vec<String>,
    /// Whether the last positional takes all remaining words, joined by spaces.
    pub last_takes_rest: bool,
    /// One-letter flags, by argument.
    pub shorts: BTreeMap<String, char>,
    /// Other names for the command. Words after the name are added as arguments: `eval64 --b64`.
    pub aliases: Vec<String>,
    /// How much text a reply may have, where the host's default is too little.
    pub max_reply_bytes: Option<usize>,
    /// The event that this tool listens for. Such a tool is not listed, and only `announce` calls it.
    pub listens: Option<String>,
}

/// What kind of thing a tool does.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Changes nothing.
    Read,
    /// Writes new files, and changes nothing else.
    Write,
    /// Acts on a page as a person would.
    Input,
    /// Changes which pages are open.
    Navigate,
    /// Runs the caller's code in a page.
    #[default]
    Script,
}

/// What an argument's path is for.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PathRole {
    /// The pack may read it.
    Input,
    /// The pack may create it, or save a download into it.
    Output,
}

/// The argument that names a tab. As a leading positional it may be left out.
pub const TARGET_ARGUMENT: &str = "target";
/// The argument that turns masking off, for all but typed secrets.
pub const UNMASK_ARGUMENT: &str = "unsafe_full";
