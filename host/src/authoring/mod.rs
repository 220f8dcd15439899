//! The `tabscope pack` commands for those who write packs.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};

use crate::cli::{Options, failed, say};
use crate::config::PackConfig;
use crate::failure::Result;
use crate::packs::{self, Pack};

pub fn commands() -> Vec<Command> {
    let path = |name: &'static str, help: &'static str| {
        Arg::new(name).help(help).required(true).value_parser(value_parser!(PathBuf))
    };
    vec![
        Command::new("build")
            .about("Build a Rust crate into a pack, and print the component's path")
            .arg(path("DIR", "The crate's folder, or a module that cargo has built already")),
        Command::new("describe")
            .about("Check a pack, and print its manifest as JSON")
            .arg(path("FILE", "The component")),
    ]
}

/// Runs one of [`commands`].
pub async fn run(command: &str, matches: &ArgMatches, _options: &Options) -> Result<ExitCode> {
    let path = |name| matches.get_one::<PathBuf>(name).cloned().unwrap_or_default();
    match command {
        "build" => Ok(say(&packs::build::build(&path("DIR")).map_err(failed)?.display().to_string())),
        "describe" => {
            let file = std::path::absolute(path("FILE"))?;
            let pack = Pack::load(PackConfig::new(file.display().to_string(), Some(file))).await.map_err(failed)?;
            Ok(say(&serde_json::to_string(&pack.manifest)?))
        }
        _ => unreachable!("clap accepts only the commands above"),
    }
}
