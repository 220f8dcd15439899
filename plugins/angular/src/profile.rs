//! Recording change detection while steps are performed, and ranking what it spent its time on.

use serde::{Deserialize, Serialize};
use tabscope_sdk::browser::Object;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{counted, inline, listed};
use tabscope_sdk::{runtime, tools};

use crate::page::{App, ask, with_kit};
use crate::which::Class;

const MOST_COMPONENTS: usize = 12;
const MOST_LISTENERS: usize = 6;
/// A lifecycle hook that took fewer milliseconds is not worth a mention.
const NOTICEABLE_MS: f64 = 1.0;
const ON_PUSH_NOTE: &str =
    "Eager components are checked whenever their parent is. OnPush skips those whose inputs and signals are unchanged.";

#[derive(Args)]
pub struct Profile {
    /// Steps as for flow: fill #search "a"; press Enter
    #[arg(rest)]
    steps: Option<String>,
    /// Keep recording this long. Default: 0 after steps, else 2.
    #[arg(min = 0, max = 30)]
    seconds: Option<f64>,
}

#[derive(Deserialize, Serialize)]
struct Recording {
    cycles: usize,
    /// Milliseconds in the cycles, without `verifying`.
    time: f64,
    /// Milliseconds in the second pass, which only development builds make.
    verifying: f64,
    /// Whether change detection had come to rest by the end.
    settled: bool,
    listeners: Vec<Cost>,
    /// The costliest classes, in order.
    components: Vec<Checked>,
    /// How many classes ran, and how many checks they had in all.
    classes: usize,
    checks: usize,
}

#[derive(Deserialize, Serialize)]
struct Checked {
    class: Class,
    /// Nothing for a directive.
    on_push: Option<bool>,
    checks: usize,
    instances: usize,
    created: usize,
    markup_changes: usize,
    time: f64,
    hooks: Vec<Cost>,
}

#[derive(Deserialize, Serialize)]
struct Cost {
    name: String,
    count: usize,
    time: f64,
}

/// Profile Angular's change detection during steps, or for some seconds: cycles, and components ranked by time.
///
/// Recording goes on until change detection has come to rest. For an update that comes later, such as a
/// debounced one, end with a step that waits for it. A component's time is its own: its templates, host
/// bindings and lifecycle hooks, without its children.
#[tool(input, destructive)]
pub fn angular_profile(tab: &Tab, args: Profile) -> Result<Reply> {
    let apps = App::debuggable(tab)?;
    let start = with_kit(include_str!("page/recorder.js"));
    let recorders = apps.iter().map(|app| app.window().call_for_object(&start, ())).collect::<Result<Vec<_>>>()?;
    let acted = act(tab, args);
    // Every recorder is stopped even if a step failed, and that failure is the one to report.
    let recordings: Vec<_> = recorders.iter().flatten().map(stop).collect();
    acted?;
    let recordings = recordings.into_iter().collect::<Result<Vec<_>>>()?;
    let lines: Vec<_> = apps.iter().zip(&recordings).flat_map(|(app, recording)| recording.lines(app)).collect();
    Ok(Reply::text(lines.join("\n")).with_data(&recordings))
}

fn act(tab: &Tab, Profile { steps, seconds }: Profile) -> Result<()> {
    if let Some(steps) = &steps {
        tools::call("flow", &json!({ "target": tab.id(), "steps": steps }))?;
    }
    runtime::sleep((seconds.unwrap_or(if steps.is_some() { 0.0 } else { 2.0 }) * 1000.0) as u32);
    Ok(())
}

fn stop(recorder: &Object) -> Result<Recording> {
    let stopped = ask::<Recording>(recorder, "function (_, most) { return this.stop(most) }", (MOST_COMPONENTS,));
    let (mut recording, answer) = stopped.map_err(|error| match error.kind.as_str() {
        "cdp" => {
            Error::new("page-changed", "any steps were performed, but the page loaded anew and the recording was lost")
                .next(Next::tool("angular_tree").with("target", recorder.frame().tab().id()))
        }
        _ => error,
    })?;
    Class::locate(recording.components.iter_mut().map(|checked| &mut checked.class), &answer)?;
    Ok(recording)
}

impl Recording {
    fn lines(&self, app: &App) -> Vec<String> {
        let (cycles, checks) =
            (counted(self.cycles, "change detection cycle"), counted(self.checks, "component check"));
        let mut lines = vec![format!("{}: {cycles} in {:.1} ms, {checks}.", app.title(), self.time)];
        if !self.listeners.is_empty() {
            let listeners: Vec<_> = self.listeners.iter().map(Cost::words).collect();
            lines.push(format!("Listeners: {}", listed(&listeners, MOST_LISTENERS)));
        }
        lines.extend(self.components.iter().map(Checked::line));
        let more = self.classes.saturating_sub(self.components.len());
        lines.extend((more > 0).then(|| format!("and {more} that took less time")));
        if self.components.iter().any(Checked::is_idle) {
            lines.push(ON_PUSH_NOTE.to_owned());
        }
        if self.verifying >= NOTICEABLE_MS {
            lines.push(format!("Not counted: {:.1} ms in the second pass of a development build.", self.verifying));
        }
        lines
            .extend((!self.settled).then(|| "Change detection was still running when the recording ended.".to_owned()));
        lines
    }
}

impl Checked {
    fn line(&self) -> String {
        let mut facts = vec![format!("{:.1} ms", self.time)];
        if self.on_push.is_some() {
            facts.push(format!("{} of {}", counted(self.checks, "check"), counted(self.instances, "instance")));
            facts.extend((self.created > 0).then(|| format!("{} created", self.created)));
            facts.push(counted(self.markup_changes, "markup change"));
        }
        facts.extend(self.hooks.iter().filter(|hook| hook.time >= NOTICEABLE_MS).map(Cost::words));
        let kind = self.on_push.map_or("directive", |on_push| if on_push { "OnPush" } else { "eager" });
        format!("{} ({kind}){}: {}", inline(&self.class.name), self.class.at(), facts.join(", "))
    }

    /// Whether most of its checks, and not just a few, changed no markup.
    fn is_idle(&self) -> bool {
        self.on_push == Some(false) && self.checks >= 10 && self.markup_changes * 2 < self.checks
    }
}

impl Cost {
    fn words(&self) -> String {
        format!("{} ×{} {:.1} ms", inline(&self.name), self.count, self.time)
    }
}
