//! Which steps of a trace are done again, and in what order.

use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};

use super::recording::{Recording, Step};
use super::{Network, Reproduce};

/// Calls on these only read what has happened, or set up the browser and the recording.
const ASIDE_CLASSES: [&str; 8] =
    ["Artifact", "Browser", "BrowserType", "LocalUtils", "Request", "Response", "Route", "Tracing"];
/// Calls that leave the page as it is. What routes did is in the recorded answers.
const ASIDE_METHODS: [&str; 16] = [
    "ariaSnapshot",
    "boundingBox",
    "bringToFront",
    "cookies",
    "dispose",
    "disposeAPIResponse",
    "fetchLog",
    "fetchResponseBody",
    "jsonValue",
    "pdf",
    "screenshot",
    "setDefaultNavigationTimeoutNoReply",
    "setDefaultTimeoutNoReply",
    "setNetworkInterceptionPatterns",
    "storageState",
    "updateSubscription",
];

pub struct Item {
    /// An index into the recording's steps.
    pub step: usize,
    /// The index of the recorded failure that this step is.
    pub failure: Option<usize>,
}

pub struct Plan {
    pub items: Vec<Item>,
    /// The steps that need no repeating, because they do nothing to the page.
    pub aside: Vec<usize>,
    /// The time after which nothing in the trace counts.
    pub horizon: f64,
    /// Whether `until` left steps out.
    pub is_cut: bool,
}

impl Plan {
    pub fn new(recording: &Recording, args: &Reproduce) -> Result<Self> {
        let steps = &recording.steps;
        if !steps.iter().any(|step| step.class == "Frame") {
            let message =
                format!("{} records nothing that was done in a page", quote(&clip(args.trace_path.as_str(), 200)));
            return Err(Error::new("nothing-to-repeat", message).next(about_trace("triage", args)));
        }
        let teardown = steps.iter().find(|step| step.title == "After Hooks").map_or(f64::MAX, |step| step.start);
        let horizon = recording.failures.iter().map(|failure| failure.time).reduce(f64::max).unwrap_or(teardown);
        let failing: Vec<_> = (0..recording.failures.len()).map(|failure| failing_step(recording, failure)).collect();

        let (mut items, mut aside) = (Vec::new(), Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let failure = failing.iter().position(|own| *own == index);
            if failure.is_some() || step.start < horizon && is_repeated(step, args.network) {
                items.push(Item { step: index, failure });
            } else if step.start < horizon && (step.is_assertion || !step.class.is_empty()) && step.class != "Dialog" {
                aside.push(index);
            }
        }
        // A wait begins before the action that ends it, and the test's own code fails after the calls inside it.
        let moment = |item: &Item| match (&steps[item.step], item.failure) {
            (step, Some(failure)) if step.class.is_empty() => recording.failures[failure].time,
            (step, _) if step.is_wait() => step.end,
            (step, _) => step.start,
        };
        items.sort_by(|one, other| moment(one).total_cmp(&moment(other)));
        // A wait that was left pending has no bearing on the failure, and the tab is to stay open.
        let is_idle =
            |item: &mut Item| item.failure.is_none() && (moment(item) > horizon || steps[item.step].method == "close");
        while items.pop_if(is_idle).is_some() {}

        let whole = items.len();
        if let Some(until) = args.until {
            if until >= steps.len() {
                let message = format!("`until` is {until}, but the trace's actions are 0 to {}", steps.len() - 1);
                return Err(Error::invalid(message).next(about_trace("get_action_timeline", args)));
            }
            let is_wanted = |step: usize| step <= until || recording.lineage(step).any(|outer| outer == until);
            items.truncate(items.iter().take_while(|item| is_wanted(item.step)).count());
            aside.retain(|step| is_wanted(*step));
        }
        Ok(Self { is_cut: items.len() < whole, items, aside, horizon })
    }

    /// The stage of the interception rules at which an item is about to be done. At the next one, it has begun.
    pub fn stage_before(position: usize) -> u32 {
        2 * position as u32
    }
}

pub fn about_trace(tool: &str, args: &Reproduce) -> Next {
    Next::tool(tool).with("trace_path", args.trace_path.as_str())
}

/// The call that failed, or where the test's own code did, a step of the runner's.
fn failing_step(recording: &Recording, failure: usize) -> usize {
    let (steps, failure) = (&recording.steps, &recording.failures[failure]);
    let Some(outer) = failure.step else {
        return steps.iter().rposition(|step| step.start <= failure.time && step.class.is_empty()).unwrap_or_default();
    };
    let inside = |index: &usize| recording.lineage(*index).any(|step| step == outer);
    let last = (outer..steps.len()).rev().filter(inside).find(|index| !steps[*index].class.is_empty());
    last.filter(|index| steps[*index].error.is_some()).unwrap_or(outer)
}

fn is_repeated(step: &Step, network: Network) -> bool {
    match (step.class.as_str(), step.method.as_str()) {
        ("" | "Dialog", _) | ("BrowserContext", "close") => false,
        // What the test's own request changed on the server is in the recorded answers.
        ("APIRequestContext", "fetch") => network == Network::Live,
        (class, method) => !ASIDE_CLASSES.contains(&class) && !ASIDE_METHODS.contains(&method),
    }
}
