//! Help and the agent skill, from what the packs declare.

use std::process::ExitCode;

use clap::{Arg, ArgAction, Command};
use serde_json::Value;

use super::print::say;
use super::{options, own_commands};
use crate::dispatch::Host;
use crate::failure::{Failure, Result};
use crate::mask::printable;
use crate::packs::Catalog;
use crate::shapes::manifest::Tool;
use crate::words::{self, hyphenated, requires, type_of};

const SUMMARY_CHARACTERS: usize = 84;

pub fn show(host: &Host, command: Option<&String>) -> Result<ExitCode> {
    let mut own = own_commands();
    own.build();
    let help = match command {
        None => overview(&host.catalog),
        Some(name) => match (own.find_subcommand_mut(name), host.catalog.command(name)) {
            (Some(own), _) => own.render_help().to_string(),
            (_, Some((entry, _))) => tool_command(entry.tool).render_help().to_string(),
            _ => return Err(Failure { next: None, ..host.catalog.unknown(name, hyphenated) }),
        },
    };
    Ok(say(printable(&help).trim_end()))
}

pub fn skill(catalog: &Catalog) -> String {
    let texts = catalog.packs.iter().map(|pack| pack.manifest.skill.trim()).filter(|text| !text.is_empty());
    // A skill file starts with its front matter, whichever pack brings that.
    let (with_front_matter, others): (Vec<_>, Vec<_>) = texts.partition(|text| text.starts_with("---"));
    printable(&[with_front_matter, others].concat().join("\n\n")).into_owned()
}

fn overview(catalog: &Catalog) -> String {
    let own = own_commands();
    let own =
        own.get_subcommands().map(|own| (own.get_name().to_owned(), own.get_about().unwrap_or_default().to_string()));
    let help = ("help".to_owned(), "Show a command's arguments: tabscope help COMMAND".to_owned());
    let mut sections = vec![section("Commands", own.chain([help]).collect())];
    for pack in &catalog.packs {
        let tools = pack.manifest.tools.iter().map(|each| each.tool()).filter(|tool| tool.listens.is_none());
        let rows = tools.map(|tool| (hyphenated(&tool.name), summary(&tool.description))).collect();
        sections.push(section(&format!("{}: {}", pack.config.name, pack.manifest.description), rows));
    }
    let flags = options::for_help().map(|flag| {
        let value = flag.get_value_names().map(|names| format!(" {}", names[0])).unwrap_or_default();
        (format!("{}{value}", flag.get_id()), flag.get_help().unwrap_or_default().to_string())
    });
    sections.push(section("For every command", flags.into()));
    format!("{}\n\nUsage: tabscope COMMAND [ARGUMENTS]\n\n{}", env!("CARGO_PKG_DESCRIPTION"), sections.join("\n"))
}

fn section(title: &str, rows: Vec<(String, String)>) -> String {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    rows.iter().fold(format!("{title}\n"), |text, (name, about)| text + &format!("  {name:width$}  {about}\n"))
}

/// The first sentence, or as many of its words as fit a line.
fn summary(description: &str) -> String {
    let sentence = description.split(". ").next().unwrap_or_default().trim_end_matches('.');
    match sentence.char_indices().nth(SUMMARY_CHARACTERS) {
        Some((end, _)) => format!("{}…", sentence[..sentence[..end].rfind(' ').unwrap_or(end)].trim_end_matches(',')),
        None => sentence.to_owned(),
    }
}

/// For its help only: `words::parse` reads a tool's arguments.
fn tool_command(tool: &Tool) -> Command {
    let name = hyphenated(&tool.name);
    let usage = tool.positionals.iter().fold(format!("tabscope {name}"), |usage, name| {
        let is_many = type_of(tool, name) == "array" || tool.last_takes_rest && tool.positionals.last() == Some(name);
        let word = format!("{}{}", placeholder(name), if is_many { "..." } else { "" });
        if requires(tool, name) { format!("{usage} <{word}>") } else { format!("{usage} [{word}]") }
    });
    let aliases = (!tool.aliases.is_empty()).then(|| format!("Aliases: {}", tool.aliases.join(", ")));
    let details = [Some(tool.details.trim().to_owned()), aliases].into_iter().flatten().filter(|text| !text.is_empty());
    let arguments = words::properties(tool).map(|(name, schema)| argument(tool, name, schema));
    Command::new(name)
        .about(tool.description.clone())
        .override_usage(format!("{usage} [OPTIONS]"))
        .after_help(details.collect::<Vec<_>>().join("\n\n"))
        .disable_help_flag(true)
        .args(arguments)
        .args(options::for_help())
}

fn argument(tool: &Tool, name: &str, schema: &Value) -> Arg {
    let mut help = schema["description"].as_str().unwrap_or_default().to_owned();
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    if let Some(choices) = schema["enum"].as_array().or(schema["items"]["enum"].as_array()) {
        help += &format!(" [{}]", choices.iter().map(plain).collect::<Vec<_>>().join(", "));
    }
    if let (Some(least), Some(most)) = (schema.get("minimum"), schema.get("maximum")) {
        help += &format!(" [{least} to {most}]");
    }
    help.extend(schema.get("default").map(|default| format!(" [default: {}]", plain(default))));
    let is_positional = tool.positionals.iter().any(|positional| positional == name);
    if requires(tool, name) && !is_positional {
        help += " [required]";
    }
    let flag = Arg::new(name.to_owned()).long(hyphenated(name)).short(tool.shorts.get(name).copied()).help(help);
    let flag = flag.help_heading(if is_positional { "Arguments, by position or by flag" } else { "Options" });
    if schema["type"] == "boolean" { flag.action(ArgAction::SetTrue) } else { flag.value_name(placeholder(name)) }
}

fn placeholder(name: &str) -> String {
    hyphenated(name).replace('-', "_").to_uppercase()
}
