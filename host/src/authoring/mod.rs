//! The `tabscope pack` commands for those who write packs.

mod check;
mod dev;
mod new;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use serde_json::json;

use crate::cli::{Options, failed, say};
use crate::config::PackConfig;
use crate::failure::{Failure, Result};
use crate::packs::Pack;
use crate::packs::build::{self, Kind};
use crate::shapes::manifest::Manifest;

pub fn commands() -> Vec<Command> {
    let path = |name: &'static str, help: &'static str| {
        Arg::new("path").value_name(name).help(help).value_parser(value_parser!(PathBuf))
    };
    let switch =
        |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help).action(ArgAction::SetTrue);
    vec![
        Command::new("new")
            .about("Make a Rust crate that is a working pack")
            .arg(path("NAME", "The pack's name, and its new folder").required(true)),
        Command::new("build")
            .about("Build a Rust crate into a pack, and print the component's path")
            .arg(path("DIR", "The crate's folder, or a module that cargo has built already").default_value("."))
            .arg(switch("native", "Build a native library, which runs outside the sandbox")),
        Command::new("check")
            .about("Look for mistakes in a pack")
            .arg(path("PACK", "A crate's folder, which is built, or a component").default_value(".")),
        Command::new("dev")
            .about("Build and install a pack whenever it is saved")
            .arg(path("DIR", "The crate's folder").default_value("."))
            .arg(switch("yes", "Grant what it asks for without a question")),
        Command::new("describe")
            .about("Print a pack's manifest as JSON")
            .arg(switch("index", "Print the form that the host embeds"))
            .arg(path("FILE", "The component").required(true)),
    ]
}

/// Runs one of [`commands`].
pub async fn run(command: &str, matches: &ArgMatches, options: &Options) -> Result<ExitCode> {
    let path = matches.get_one::<PathBuf>("path").expect("it is required or has a default");
    let answer = |text: String, data: serde_json::Value| Ok(say(&if options.json { data.to_string() } else { text }));
    match command {
        "new" => {
            new::create(path).map_err(failed)?;
            let folder = path.display().to_string();
            answer(
                format!("Made {folder}. Build it with `tabscope pack build` in that folder."),
                json!({ "path": folder }),
            )
        }
        "build" => {
            let kind = if matches.get_flag("native") { Kind::Native } else { Kind::Component };
            let built = build::build(path, kind).map_err(failed)?.display().to_string();
            answer(built.clone(), json!({ "path": built }))
        }
        "check" => {
            let file = if path.is_dir() { &build::build(path, Kind::Component).map_err(failed)? } else { path };
            let manifest = manifest(file).await?;
            let (problems, Manifest { name, tools, .. }) = (check::problems(&manifest), manifest);
            if !problems.is_empty() {
                return Err(Failure::new("pack-flawed", format!("{name} has problems:\n{}", problems.join("\n"))));
            }
            answer(format!("{name} has no problems"), json!({ "name": name, "tools": tools.len() }))
        }
        "dev" => {
            let config = options.flags.config.iter().map(|file| format!("--config={file}"));
            let flags: Vec<_> = config.chain(matches.get_flag("yes").then(|| "--yes".to_owned())).collect();
            dev::watch(path, &flags).map(|()| ExitCode::SUCCESS).map_err(failed)
        }
        "describe" if matches.get_flag("index") => Ok(say(&crate::packs::index::write(manifest(path).await?))),
        "describe" => Ok(say(&serde_json::to_string(&manifest(path).await?)?)),
        _ => unreachable!("clap accepts only the commands above"),
    }
}

async fn manifest(file: &Path) -> Result<Manifest> {
    let file = std::path::absolute(file)?;
    let pack = Pack::load(PackConfig::new(file.display().to_string(), Some(file))).await.map_err(failed)?;
    Ok(serde_json::from_str(&serde_json::to_string(&pack.manifest)?)?)
}
