//! The JSON that crosses `pack.wit`. The host and the SDK both compile these files.

pub mod browser;
pub mod files;
pub mod manifest;
pub mod reply;
