//! The cause of a failure, or of a whole run's failures, in one answer.

use std::io::Write;

use tabscope_sdk::prelude::*;

use crate::analysis::run::Run;
use crate::input::{Collection, Opening, open_any};
use crate::report::{self, Case, Entry, Report};

#[derive(Args)]
pub struct TriageArgs {
    /// A trace.zip, a results or report folder, a CI artifact, or an HTTPS URL.
    #[arg(positional)]
    trace_path: InputPath,
    /// Also write an HTML report here.
    html: Option<OutputPath>,
    /// Also write a CI job summary here.
    markdown: Option<OutputPath>,
    /// Groups to skip.
    #[arg(default = 0)]
    offset: usize,
}

/// Start here: why a Playwright test failed, with its line, cause, evidence and page. Groups a folder's failures.
///
/// Given many traces, it groups failures by signature, largest first, and tells flaky tests from broken ones.
#[tool(write)]
pub fn triage(args: TriageArgs) -> Result<Reply> {
    match open_any(&args.trace_path)? {
        Opening::One(trace) => {
            let case = Case::of(&trace, args.html.is_some());
            let reply = report::text::single(&case, &args.trace_path).with_data(&case.json());
            let entries = vec![Entry { group: None, case }];
            write_reports(&args, reply, &Report { source: &trace.path, run: None, entries, omitted: 0 })
        }
        Opening::Many(collection) => triage_run(&args, &collection),
    }
}

fn triage_run(args: &TriageArgs, collection: &Collection) -> Result<Reply> {
    let run = Run::of(collection.places.clone());
    if let ([(label, reason), ..], 0) = (&run.unreadable[..], run.traces) {
        let message = format!("{} holds no readable Playwright trace: {label} {reason}", collection.path());
        return Err(Error::new("not-a-trace", crate::show::clip(&message, 1000)));
    }
    // Only the groups that are shown are diagnosed, each from one of its traces.
    let writes = args.html.is_some() || args.markdown.is_some();
    let shown =
        run.groups.iter().skip(args.offset).take(if writes { report::MOST_WRITTEN } else { report::text::MOST_GROUPS });
    let entries = shown.map(|group| Entry::of(group, args.html.is_some())).collect::<Result<Vec<_>>>()?;
    let omitted = run.groups.len() - entries.len();
    let report = Report { source: collection.path(), run: Some(&run), entries, omitted };
    let reply = report::text::many(&report, &run, args.offset, collection.is_folder());
    write_reports(args, reply.with_data(&report.json()), &report)
}

fn write_reports(args: &TriageArgs, mut reply: Reply, report: &Report) -> Result<Reply> {
    type Render = fn(&Report) -> String;
    let formats: [(_, Render); 2] = [(&args.html, report::html::render), (&args.markdown, report::markdown::render)];
    for (path, render) in formats {
        if let Some(path) = path {
            let mut output = path.create()?;
            output.write_all(render(report).as_bytes())?;
            reply = reply.and_text(format!("Wrote {}", output.commit()?));
        }
    }
    Ok(reply)
}
