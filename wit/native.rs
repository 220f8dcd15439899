//! `pack.wit` as JSON messages over a C ABI, for packs that are native libraries.
//!
//! A library exports one [`Entry`] named [`ENTRY`]. The host calls it with an [`Export`], on a thread of its own. The
//! library makes each [`Import`] through [`Ask`], and ends with [`Import::Return`]. Texts are UTF-8 and end in NUL.

use std::ffi::{c_char, c_void};

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The ABI's version is in the name, so a library of another version is never called.
pub const ENTRY: &str = "tabscope_pack_v1";

pub type Entry = unsafe extern "C" fn(export: *const c_char, host: *mut c_void, ask: Ask);

/// Takes an [`Import`] and gives an [`Answer`], which is valid until the next is asked for.
pub type Ask = unsafe extern "C" fn(host: *mut c_void, import: *const c_char) -> *const c_char;

/// On success, what the function of `pack.wit` gives. A resource is a number.
pub type Answer = Result<Value, Failure>;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Failure {
    pub kind: String,
    pub message: String,
    pub next: Option<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Block {
    pub media_type: String,
    pub body: Vec<u8>,
}

#[derive(Deserialize, Serialize)]
pub enum Export {
    Describe,
    Call(String, String),
}

/// Each variant is the function of that name in `pack.wit`, with its parameters in order.
#[derive(Debug, Deserialize, Serialize)]
pub enum Import {
    Log(String, String),
    Progress(f64, Option<f64>, String),
    Now,
    Sleep(u32),
    Settings,
    Validate(String, String),
    Open(String),
    Create(String),
    InputInfo(u32),
    InputRead(u32, u64, u32),
    InputEntries(u32),
    InputChild(u32, String),
    InputDrop(u32),
    OutputWrite(u32, Vec<u8>),
    OutputCommit(u32),
    OutputDrop(u32),
    Attach(String),
    Perform(String),
    TabSend(u32, String),
    TabPerform(u32, String),
    TabDrop(u32),
    Register(String),
    Mask(Vec<String>),
    TypeNamed(u32, String),
    Get(u32, String),
    Set(u32, String, Option<Vec<u8>>),
    Call(String, String),
    Parse(Vec<String>, String),
    Announce(String, String),
    /// The result of the export.
    Return(Answer),
}
