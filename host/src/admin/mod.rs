//! The `tabscope pack` commands that install and manage packs. Nothing here can be reached through MCP.

mod candidate;
mod change;
mod commands;
mod consent;
mod edit;
mod fetch;
mod install;
mod oci;
mod show;
mod store;

use std::process::ExitCode;

use clap::ArgMatches;
use serde_json::Value;

pub use self::commands::commands;
use crate::cli::{Options, Printer, say};
use crate::config::{Config, Flags, PackConfig};
use crate::dispatch::Failed;
use crate::failure::{Failure, Result};
use crate::mask::{Masker, printable};
use crate::nearest::advice;
use crate::words::shell_quoted;

/// What a command did, for people and for programs.
struct Report {
    text: String,
    json: Value,
}

pub fn has(command: &str) -> bool {
    commands().iter().any(|each| each.get_name() == command)
}

/// Runs one of [`commands`].
pub async fn run(command: &str, matches: &ArgMatches, options: &Options) -> ExitCode {
    // `--packs` narrows one run, and must not hide a pack from the checks for clashes.
    let flags = Flags { packs: None, ..options.flags.clone() };
    match report(command, matches, &flags).await {
        Ok(report) => say(&printable(&if options.json { report.json.to_string() } else { report.text })),
        Err(failure) => {
            let masker = Masker::default();
            let next = printable(&masker.mask(&next_step(&failure, matches, &flags))).into_owned();
            Printer { json: options.json }.failed(&Failed::new(&failure, next, &masker))
        }
    }
}

async fn report(command: &str, matches: &ArgMatches, flags: &Flags) -> Result<Report> {
    let word = |name| matches.get_one::<String>(name).map_or("", String::as_str);
    let words = |name| matches.get_many::<String>(name).into_iter().flatten().cloned().collect::<Vec<_>>();
    match command {
        "list" => Ok(show::list(&Config::load(flags)?).await),
        "info" => Ok(show::info(find(&Config::load(flags)?, word("NAME"))?).await),
        "install" => {
            let (yes, trust) = (matches.get_flag("yes"), matches.get_flag("trust"));
            let sha256 = matches.get_one::<String>("sha256").cloned();
            install::install(flags, word("SOURCE"), &install::Terms { yes, trust, sha256 }).await
        }
        "publish" => oci::publish(&Config::load(flags)?, word("FILE"), word("REFERENCE")).await,
        "remove" => change::remove(flags, word("NAME")).await,
        "enable" | "disable" => change::switch(flags, word("NAME"), &words("TOOL"), command == "enable").await,
        "grant" | "revoke" => {
            let rights = change::Rights::read(&words("CAPABILITY"), words("origin"), words("tool"))?;
            change::allow(flags, word("NAME"), rights, command == "grant").await
        }
        _ => unreachable!("clap accepts only the commands above"),
    }
}

fn next_step(failure: &Failure, matches: &ArgMatches, flags: &Flags) -> String {
    let config = flags.config.as_ref().map(|file| format!(" --config {}", shell_quoted(file))).unwrap_or_default();
    match failure.kind.as_str() {
        consent::NEEDED => {
            let source = matches.get_one::<String>("SOURCE").map_or("", String::as_str);
            let trust = if matches.get_flag("trust") { " --trust" } else { "" };
            let pin = matches.get_one::<String>("sha256").map(|pin| format!(" --sha256 {pin}")).unwrap_or_default();
            let source = shell_quoted(source);
            format!("tabscope pack install {source}{trust}{pin}{config} --yes  # only once the user has agreed")
        }
        "unknown-pack" | "name-clash" => format!("tabscope pack list{config}"),
        _ => "tabscope help pack".to_owned(),
    }
}

fn find<'a>(config: &'a Config, name: &str) -> Result<&'a PackConfig> {
    config.all_packs().find(|pack| pack.name == name).ok_or_else(|| {
        let advice = advice(name, config.all_packs().map(|pack| pack.name.as_str()));
        Failure::new("unknown-pack", format!("there is no pack `{name}`; {advice}"))
    })
}

/// For a person to read.
fn listed(words: &[String]) -> String {
    if words.is_empty() { "none".to_owned() } else { words.join(", ") }
}
