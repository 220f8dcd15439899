//! Test tools with plain `cargo test`: at once against a [`ScriptedTab`], or sandboxed against a [`RealBrowser`].

mod real;
mod scripted;

pub use real::RealBrowser;
pub use scripted::ScriptedTab;
