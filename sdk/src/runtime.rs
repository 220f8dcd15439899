//! Logging, progress, time and validation, which every pack has.

use serde_json::Value;

use crate::Result;
use crate::bindings::runtime as host;

/// Writes a line to the host's log, shown when `TABSCOPE_LOG` is set.
pub fn log(message: &str) {
    host::log("info", message);
}

/// Reports how far a long call has come: an MCP notification, or a bar on a terminal.
pub fn progress(done: usize, total: usize, message: &str) {
    host::progress(done as f64, Some(total as f64), message);
}

/// Unix time in milliseconds.
pub fn now() -> f64 {
    host::now()
}

/// Waits, without holding up any other call.
pub fn sleep(milliseconds: u32) {
    host::sleep(milliseconds);
}

/// The pack's own `settings` table in `plugins.toml`, which is empty unless the user wrote one. Settings that do not
/// fit the type fail as `config`.
pub fn settings<T: serde::de::DeserializeOwned>() -> Result<T> {
    serde_json::from_str(&host::settings())
        .map_err(|error| crate::Error::new("config", format!("the pack's `settings` in plugins.toml: {error}")))
}

/// What is wrong with a value by a JSON Schema; nothing, if it is valid. A schema that refers to another document,
/// or whose patterns look around or back, fails as `bad-schema`.
pub fn validate(schema: &Value, value: &Value) -> Result<Vec<String>> {
    Ok(host::validate(&schema.to_string(), &value.to_string())?)
}

/// A moment by which to give up.
#[derive(Clone, Copy, Debug)]
pub struct Deadline(f64);

impl Deadline {
    /// That many milliseconds from now.
    pub fn after(milliseconds: u64) -> Self {
        Self(now() + milliseconds as f64)
    }

    /// The milliseconds left, rounded up.
    pub fn remaining(self) -> u64 {
        (self.0 - now()).max(0.0).ceil() as u64
    }

    /// Whether no time is left.
    pub fn passed(self) -> bool {
        self.remaining() == 0
    }
}
