//! Doing again what a trace did, and judging whether its failure comes back.

mod act;
mod answers;
mod assertion;
mod evaluate;
mod judge;
mod mouse;
mod pages;
mod plan;
mod recording;
mod report;
mod run;
mod setup;
mod wait;

use tabscope_sdk::prelude::*;
use tabscope_sdk::text::quote;
use tabscope_view::origin_of;

use self::plan::Plan;
use self::recording::Recording;
use self::run::Run;

/// The kind of failure for a step that cannot be done here at all.
const UNREPEATABLE: &str = "unrepeatable";

fn unrepeatable<T>(why: impl Into<String>) -> Result<T> {
    Err(Error::new(UNREPEATABLE, why))
}

#[derive(Choice, Clone, Copy, PartialEq)]
enum Network {
    Recorded,
    Live,
}

#[derive(Args)]
pub struct Reproduce {
    /// A trace.zip, its folder, or an HTTPS URL.
    #[arg(positional)]
    trace_path: InputPath,
    /// Where the app runs now, such as http://localhost:5173.
    #[arg(positional)]
    base_url: String,
    /// Stop after this action_index.
    until: Option<usize>,
    /// What answers fetch and XHR: the trace, or the real back end.
    #[arg(default = "recorded")]
    network: Network,
    /// CI's time zone, such as UTC, if the trace lacks it.
    timezone: Option<String>,
}

/// Repeat a Playwright trace against the running app, in a fresh browser context, and say whether its failure
/// comes back. The tab stays open at the failure.
#[tool(script, destructive)]
pub fn reproduce_trace(args: Reproduce) -> Result<Reply> {
    let recording = Recording::read(&args.trace_path, &app_origin(&args.base_url)?, args.network)?;
    let plan = Plan::new(&recording, &args)?;
    let mut run = Run::new(&recording, &plan, &args);
    let ending = run.carry_out()?;
    report::write(run, ending)
}

/// The origin as a browser would write it.
fn app_origin(base_url: &str) -> Result<String> {
    let written = base_url.trim().to_lowercase();
    let whole = if written.contains("://") { written } else { format!("http://{written}") };
    let origin = origin_of(&whole);
    let is_host =
        |host: &str| !host.is_empty() && host.chars().all(|it| it.is_ascii_alphanumeric() || ".-_:[]".contains(it));
    let default_port = match origin.split_once("://") {
        Some(("http", host)) if is_host(host) => ":80",
        Some(("https", host)) if is_host(host) => ":443",
        _ => {
            return Err(Error::invalid(format!(
                "`base_url` is the app's http or https address, not {}",
                quote(base_url)
            )));
        }
    };
    Ok(origin.strip_suffix(default_port).unwrap_or(origin).to_owned())
}

#[cfg(test)]
mod tests {
    #[test]
    fn base_urls_as_people_type_them() {
        for written in ["localhost:5173", " HTTP://LocalHost:5173/ ", "http://localhost:5173/cart?x=1"] {
            assert_eq!(super::app_origin(written).unwrap(), "http://localhost:5173");
        }
        assert_eq!(super::app_origin("https://shop.test:443").unwrap(), "https://shop.test");
        for written in ["", "file:///srv/a.html", "http://a\"b", "http://me@shop.test"] {
            assert!(super::app_origin(written).is_err(), "{written}");
        }
    }
}
