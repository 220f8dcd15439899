//! The broker: one background process for each user and browser.
//!
//! Chrome asks the user's permission for every connection, and a ref from one shell command must work
//! in the next, so the connection and all that is known about tabs live here. It runs on one thread.

mod browser;
mod call;
mod capture;
mod cdp;
mod contexts;
mod dial;
mod dialogs;
mod downloads;
mod events;
mod frames;
mod guard;
mod held;
mod init_scripts;
mod mocks;
mod navigation;
mod original;
mod refs;
mod secrets;
mod send;
mod server;
mod snapshot;
mod source_maps;
mod tab;
mod targets;
mod turn;

pub use server::run_broker;
