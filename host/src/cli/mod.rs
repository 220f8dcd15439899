//! The command line: tabscope's own commands, and one command for each tool.

mod help;
mod options;
mod print;

use std::process::ExitCode;
use std::sync::Arc;

use clap::{Arg, ArgAction, ArgMatches, Command};

pub use self::options::Options;
pub use self::print::{Printer, remark, say};
use crate::config::Config;
use crate::dispatch::{Arguments, Host, Invocation, Session};
use crate::failure::{Failure, Result};
use crate::{admin, authoring, demo, mcp, words};

pub fn run(words: Vec<String>) -> ExitCode {
    let (options, words) = Options::take_from(words);
    let printer = Printer { json: options.json };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime can start");
    let outcome = runtime.block_on(command(&options, &words));
    // A read of standard input, or a cancelled compilation, would otherwise be waited for.
    runtime.shutdown_background();
    outcome.unwrap_or_else(|failure| printer.outside_a_call(&failure))
}

async fn command(options: &Options, words: &[String]) -> Result<ExitCode> {
    options.check()?;
    match words.first().map(String::as_str) {
        None => help::show(&*start(options).await?, None),
        Some("help") => help::show(&*start(options).await?, words.get(1)),
        Some("--version" | "-V") => Ok(say(concat!("tabscope ", env!("CARGO_PKG_VERSION")))),
        // Building clap's commands would be a twentieth of the server's start.
        Some("serve") if words.len() == 1 && !options.help => serve(options, false).await,
        Some(own) if words::RESERVED_COMMANDS.contains(&own) => {
            let help = options.help.then(|| "--help".to_owned());
            match own_commands().try_get_matches_from(words.iter().cloned().chain(help)) {
                Ok(matches) => own_command(options, &matches).await,
                Err(usage) => usage.exit(),
            }
        }
        Some(_) if options.help => help::show(&*start(options).await?, words.first()),
        Some(_) => Ok(tool_command(&start(options).await?, &options.session(), words).await),
    }
}

fn own_commands() -> Command {
    let compact = Arg::new("compact")
        .long("compact")
        .action(ArgAction::SetTrue)
        .help("Offer just two tools: one looks the others up, one calls them");
    Command::new("tabscope").no_binary_name(true).bin_name("tabscope").disable_help_subcommand(true).subcommands([
        Command::new("serve")
            .about("Serve the tools over MCP, on standard input and output")
            .arg(compact)
            .args(options::for_help()),
        Command::new("demo").about("Explain a failed test, then click in a React app and profile it"),
        Command::new("skill").about("Print the agent skill that teaches the tools").args(options::for_help()),
        Command::new("pack")
            .about("Install, manage and build packs")
            .subcommand_required(true)
            .subcommands(admin::commands())
            .subcommands(authoring::commands()),
    ])
}

async fn own_command(options: &Options, matches: &ArgMatches) -> Result<ExitCode> {
    match matches.subcommand().map(|(name, inner)| (name, inner.subcommand())) {
        Some(("serve", _)) => {
            serve(options, matches.subcommand_matches("serve").is_some_and(|serve| serve.get_flag("compact"))).await
        }
        Some(("demo", _)) => demo::run(Config::load(&options.flags)?, &options.session()).await,
        Some(("skill", _)) => Ok(say(&help::skill(&start(options).await?.catalog))),
        Some(("pack", Some((command, matches)))) if admin::has(command) => {
            Ok(admin::run(command, matches, options).await)
        }
        Some(("pack", Some((command, matches)))) => authoring::run(command, matches, options).await,
        _ => unreachable!("clap accepts only the commands above"),
    }
}

async fn serve(options: &Options, is_compact: bool) -> Result<ExitCode> {
    mcp::serve(mcp::Live::start(&options.flags).await?, is_compact).await.map(|()| ExitCode::SUCCESS).map_err(failed)
}

pub fn failed(error: anyhow::Error) -> Failure {
    Failure::new("failed", format!("{error:#}"))
}

async fn start(options: &Options) -> Result<Arc<Host>> {
    let host = Host::start(Config::load(&options.flags)?).await?;
    host.warnings().for_each(|warning| print::remark(&format!("tabscope: {warning}")));
    Ok(host)
}

async fn tool_command(host: &Arc<Host>, session: &Session, words: &[String]) -> ExitCode {
    let printer = Printer { json: session.wants_data };
    let asked = match words::parse(&host.catalog, words, &Arguments::new()) {
        Ok(asked) => asked,
        Err(failure) => return printer.failed(&host.refuse(session, &meant(host, words, &failure), failure)),
    };
    let (bar, progress) = print::progress_bar().unzip();
    let answer = tokio::select! {
        // The signal's handler must be in place before the call begins.
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Err(host.refuse(session, &asked, Failure::new("cancelled", "interrupted"))),
        answer = host.answer(session, &asked, progress) => answer,
    };
    bar.inspect(|bar| bar.finish_and_clear());
    match answer.map(|done| printer.done(done, host, &asked.tool)) {
        Ok(Ok(code)) => code,
        Ok(Err(failure)) => printer.failed(&host.refuse(session, &asked, failure)),
        Err(failed) => printer.failed(&failed),
    }
}

/// What can be told of a call whose words did not parse: its tool, or a misspelt command's arguments.
fn meant(host: &Host, words: &[String], failure: &Failure) -> Invocation {
    if let Some((entry, _)) = host.catalog.command(&words[0]) {
        return Invocation::new(&entry.tool.name, Arguments::new());
    }
    let guess = failure.next.as_ref().and_then(|next| next.tool.clone());
    let corrected: Vec<_> = guess.into_iter().chain(words[1..].iter().cloned()).collect();
    Invocation::new(&words[0], words::parse(&host.catalog, &corrected, &Arguments::new()).unwrap_or_default().arguments)
}
