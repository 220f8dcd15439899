//! The words that the commands take.

use clap::{Arg, ArgAction, ArgGroup, Command};

use crate::config::Pin;

pub fn commands() -> Vec<Command> {
    let named = |command, about| Command::new(command).about(about).arg(required("NAME", "The pack"));
    let switch = |command, about| {
        named(command, about).arg(Arg::new("TOOL").num_args(1..).help("Only these tools, not the whole pack"))
    };
    let rights = |command, about| {
        let repeated = |name: &'static str| Arg::new(name).long(name).action(ArgAction::Append);
        named(command, about)
            .arg(Arg::new("CAPABILITY").num_args(1..).help("Such as page_script; `pack info` has what a pack asks for"))
            .arg(repeated("origin").value_name("ORIGIN").help("Pages, such as https://example.com or *.example.com"))
            .arg(repeated("tool").value_name("NAME").help("A tool, or a whole pack, that it may call"))
            .group(ArgGroup::new("rights").args(["CAPABILITY", "origin", "tool"]).multiple(true).required(true))
            .override_usage(format!("tabscope pack {command} <NAME> [CAPABILITY]... [--origin ORIGIN] [--tool NAME]"))
    };
    vec![
        Command::new("list").about("List the packs"),
        named("info", "Show a pack's tools, version and digest, what it asks for and what it has"),
        install(),
        named("remove", "Remove an installed pack and its settings"),
        switch("enable", "Switch a pack, or some of its tools, on"),
        switch("disable", "Switch a pack, or some of its tools, off"),
        rights("grant", "Allow a pack more"),
        rights("revoke", "Allow a pack less"),
        Command::new("publish")
            .about("Push a pack to an OCI registry")
            .arg(required("FILE", "The component"))
            .arg(required("REFERENCE", "Such as oci://registry.example.com/team/ruler:1.0")),
    ]
}

fn install() -> Command {
    let flag = |name: &'static str, help: &'static str| Arg::new(name).long(name).help(help);
    let pin = |written: &str| Pin::try_from(written.to_owned()).map(|pin| pin.0);
    Command::new("install")
        .about("Install or update a pack, after showing what it asks for")
        .arg(required("SOURCE", "A file, an https:// URL or an oci:// reference"))
        .arg(flag("yes", "Agree to what it asks for").short('y').action(ArgAction::SetTrue))
        .arg(flag("trust", "Accept a native library, which runs outside the sandbox").action(ArgAction::SetTrue))
        .arg(flag("sha256", "Refuse the file unless it has this hash").value_name("HASH").value_parser(pin))
}

fn required(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).help(help).required(true)
}
