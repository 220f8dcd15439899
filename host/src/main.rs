//! The tabscope host. docs/architecture.md has the map.

mod admin;
mod authoring;
mod browser;
mod capabilities;
mod cli;
mod config;
mod demo;
mod dispatch;
mod failure;
mod folders;
mod mask;
mod mcp;
mod nearest;
mod packs;
#[cfg(test)]
mod seeded;
#[allow(dead_code, reason = "some shapes are only for packs")]
#[path = "../../wit/shapes/mod.rs"]
mod shapes;
mod words;

use std::process::ExitCode;

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    match words.split_first() {
        Some((first, rest)) if first == browser::BROKER_COMMAND => {
            browser::run_broker(rest);
            ExitCode::SUCCESS
        }
        _ => cli::run(words),
    }
}
