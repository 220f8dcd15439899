//! Answers on a terminal or in a pipe, and their exit codes.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use crate::capabilities::files::Output;
use crate::dispatch::{Done, Failed, Host, Part, ProgressSink};
use crate::failure::{Failure, Result};
use crate::mask::{Masker, printable};
use crate::words::hyphenated;

const USAGE: u8 = 2;
const INTERRUPTED: u8 = 130;

pub struct Printer {
    pub json: bool,
}

impl Printer {
    /// Where the answer is JSON, that alone goes to standard output, so that it can be piped.
    pub fn done(&self, done: Done, host: &Host, tool: &str) -> Result<ExitCode> {
        let (mut json, mut lines, mut pictures) = (Vec::new(), Vec::new(), Vec::new());
        let closing: Vec<_> = done.closing_lines().collect();
        for part in done.parts {
            match part {
                Part::Json(text) => json.push(text),
                Part::Text(text) => lines.push(text),
                Part::Image { media_type, bytes } => {
                    let path = save_picture(host, tool, &media_type, &bytes)?;
                    lines.extend((!self.json).then(|| format!("Picture: {path}")));
                    pictures.push(path);
                }
            }
        }
        if self.json {
            done.remarks.iter().for_each(|line| remark(line));
            let facts = done
                .data
                .or(json.pop())
                .unwrap_or_else(|| json!({ "text": lines.join("\n"), "next": done.next }).to_string());
            return Ok(say(&with_pictures(facts, pictures)));
        }
        lines.extend(closing);
        if json.is_empty() {
            return Ok(say(&lines.join("\n")));
        }
        let code = say(&json.join("\n"));
        lines.iter().for_each(|line| remark(line));
        Ok(code)
    }

    pub fn failed(&self, failed: &Failed) -> ExitCode {
        if self.json {
            say(&json!({ "error": failed.message, "kind": failed.kind, "next": failed.next }).to_string());
        } else {
            remark(&failed.to_string());
        }
        match failed.kind.as_str() {
            "invalid-arguments" | "unknown-tool" | "config" => USAGE.into(),
            "cancelled" => INTERRUPTED.into(),
            _ => ExitCode::FAILURE,
        }
    }

    pub fn outside_a_call(&self, failure: &Failure) -> ExitCode {
        self.failed(&Failed::new(failure, "tabscope help".to_owned(), &Masker::default()))
    }
}

/// Prints an answer. A reader that has had enough, such as `head`, is no failure.
pub fn say(text: &str) -> ExitCode {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            remark(&format!("tabscope: cannot print the answer: {error}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

pub fn remark(text: &str) {
    writeln!(io::stderr(), "{}", printable(text)).ok();
}

/// A bar that appears with the first report, if there is a terminal to show it on.
pub fn progress_bar() -> Option<(ProgressBar, ProgressSink)> {
    let bar = io::stderr().is_terminal().then(ProgressBar::no_length)?;
    bar.set_style(ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}").expect("a valid template"));
    let shown = bar.clone();
    let sink = move |progress: crate::dispatch::Progress| {
        shown.update(|state| {
            state.set_len(progress.total.map_or(u64::MAX, |total| total as u64));
            state.set_pos(progress.done as u64);
        });
        shown.set_message(progress.message);
    };
    Some((bar, Box::new(sink)))
}

fn save_picture(host: &Host, tool: &str, media_type: &str, bytes: &[u8]) -> Result<String> {
    let name = format!("{}.{}", hyphenated(tool), media_type.trim_start_matches("image/"));
    let mut output = Output::numbered(host.config.output_folder(), &name)?;
    output.write(bytes)?;
    Ok(output.commit()?.display().to_string())
}

fn with_pictures(facts: String, pictures: Vec<String>) -> String {
    if pictures.is_empty() {
        return facts;
    }
    let mut facts = match serde_json::from_str(&facts).unwrap_or_default() {
        Value::Object(fields) => Value::Object(fields),
        other => json!({ "data": other }),
    };
    facts["pictures"] = pictures.into();
    facts.to_string()
}
