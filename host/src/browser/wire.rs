//! What a call and the broker say to each other: one line of JSON each, over one socket per call.
//!
//! Closing the socket ends the call, so a cancelled or killed client leaves nothing held.

use serde::{Deserialize, Serialize};

use super::reach::Reach;
use crate::failure::Result;
use crate::shapes::browser::{Batch, Isolation, TabChoice, TabOperation};

/// Raise this with every change to the messages. A client replaces a broker with a lower one.
pub const REVISION: u32 = 2;

/// The broker's first line. This and [`QUIT`] never change.
#[derive(Deserialize, Serialize)]
pub struct Greeting {
    pub revision: u32,
    pub version: String,
}

/// The line that makes a broker of any revision end.
pub const QUIT: &str = "quit";

#[derive(Deserialize, Serialize)]
pub struct Request {
    pub id: u64,
    pub scope: Scope,
    pub action: Action,
}

/// A new request abandons the one before it, whose reply may still arrive.
#[derive(Deserialize, Serialize)]
pub struct Response<T> {
    pub id: u64,
    pub result: Result<T>,
    /// Lines for the caller, whatever the pack says.
    pub notes: Vec<String>,
}

/// Who asks, and within which limits.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Scope {
    /// Whose current tab is meant.
    pub client: String,
    pub pack: String,
    pub nonce: String,
    pub reach: Reach,
    pub foreground: bool,
    pub sees_cookies: bool,
}

#[derive(Deserialize, Serialize)]
pub enum Action {
    /// Gives the browser's product name.
    Version,
    Tabs,
    Open {
        url: String,
        foreground: bool,
    },
    OpenIsolated(Isolation),
    Stop,
    /// Gives the tab's whole id and its `TabInfo`.
    Attach(TabChoice),
    OnTab(String, TabAction),
    ShareSecret(Secret),
    /// Gives every [`Secret`] known, after looking at the tabs that this call has used.
    Secrets,
}

#[derive(Deserialize, Serialize)]
pub enum TabAction {
    Send(Batch),
    Perform(TabOperation),
    GetState(String),
    /// The value is in base64.
    SetState(String, Option<String>),
}

/// A value that replies must not show.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Secret {
    pub value: String,
    /// The name under which the user gave it.
    pub label: Option<String>,
    /// Typed through tabscope, so that nothing unmasks it.
    pub typed: bool,
}

/// A finished download, still in the broker's folder.
#[derive(Deserialize, Serialize)]
pub struct HeldDownload {
    pub path: std::path::PathBuf,
    pub suggested_name: String,
}
