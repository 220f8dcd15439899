//! `tabscope demo`: runs the commands of `host/demo/steps.toml` on embedded files, apart from all that is the user's.

mod site;

use std::process::ExitCode;
use std::sync::Arc;
use std::{env, fs};

use serde::Deserialize;

use crate::cli::{Printer, say};
use crate::config::Config;
use crate::dispatch::{Answer, Arguments, Host, Invocation, Session};
use crate::failure::{Failure, Result};
use crate::words;

/// Everything under `host/demo`, by its path there.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/demo.rs"));

#[derive(Deserialize)]
struct Script {
    inputs: Vec<String>,
    step: Vec<Step>,
    clean_up: Vec<String>,
    ending: String,
}

#[derive(Deserialize)]
struct Step {
    say: Option<String>,
    run: Vec<String>,
    stop_at: Option<Excuse>,
}

/// A failure that ends the demo early without failing it.
#[derive(Deserialize)]
struct Excuse {
    kind: String,
    say: String,
}

pub async fn run(mut config: Config, session: &Session) -> Result<ExitCode> {
    let script: Script =
        toml::from_slice(file("steps.toml").unwrap_or_default()).expect("the embedded steps are valid");
    let scratch = tempfile::Builder::new().prefix("tabscope-").tempdir()?;
    for name in &script.inputs {
        fs::write(scratch.path().join(name), file(name).unwrap_or_default())?;
    }
    config.browser = Arc::new(config.browser.apart(scratch.path().join("run")));
    config.output_folder = Some(scratch.path().join("output"));
    let demo = Demo { host: Host::start(config).await?, session, site: site::serve().await? };

    env::set_current_dir(scratch.path())?;
    let outcome = tokio::select! {
        biased;
        Ok(()) = tokio::signal::ctrl_c() => Err(Failure::new("cancelled", "interrupted")),
        outcome = demo.perform(&script) => outcome,
    };
    demo.call(&script.clean_up).await.ok();
    // Windows cannot remove the working directory.
    env::set_current_dir(env::temp_dir())?;
    outcome
}

struct Demo<'a> {
    host: Arc<Host>,
    session: &'a Session,
    site: String,
}

impl Demo<'_> {
    async fn perform(&self, script: &Script) -> Result<ExitCode> {
        let printer = Printer { json: self.session.wants_data };
        for step in &script.step {
            let words: Vec<_> = step.run.iter().map(|word| word.replace("{site}", &self.site)).collect();
            let command = words.iter().map(|word| words::shell_quoted(word)).collect::<Vec<_>>().join(" ");
            let comment = step.say.as_ref().map(|text| format!("# {text}\n")).unwrap_or_default();
            say(&format!("{comment}$ tabscope {command}"));
            match (self.call(&words).await?, &step.stop_at) {
                ((asked, Ok(done)), _) => drop(printer.done(done, &self.host, &asked.tool)?),
                ((_, Err(failed)), Some(excuse)) if failed.kind == excuse.kind => return Ok(say(&excuse.say)),
                ((_, Err(failed)), _) => return Ok(printer.failed(&failed)),
            }
            say("");
        }
        Ok(say(&script.ending))
    }

    async fn call(&self, words: &[String]) -> Result<(Invocation, Answer)> {
        let asked = words::parse(&self.host.catalog, words, &Arguments::new())?;
        let answer = self.host.answer(self.session, &asked, None).await;
        Ok((asked, answer))
    }
}

fn file(path: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| *name == path).map(|(_, bytes)| *bytes)
}
