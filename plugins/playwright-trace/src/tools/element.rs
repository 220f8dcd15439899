//! The failing action's element, and its place in the test.

use tabscope_sdk::prelude::*;
use trace_model::StackFrame;

use super::{checked_action, no_failure};
use crate::analysis::blocker::{Blocker, resolved_element};
use crate::analysis::diagnosis::Scene;
use crate::analysis::near_match::{hider, start_tag};
use crate::input::TracePath;
use crate::object::{compact, merge};
use crate::show::{self, answer, clip, line, ms};

const FRAMES_SHOWN: usize = 10;

/// The element of a trace's failing action: its attributes and state, what covered it, or what there was instead.
#[tool(read_only)]
pub fn get_element_state_at_failure(args: TracePath) -> Result<Reply> {
    let trace = args.open()?;
    let Some(scene) = Scene::of(&trace) else { return Ok(no_failure(&trace, object! {})) };
    let error = clip(&scene.failure.message, 1500);
    let Some((index, action)) = scene.failure.action.zip(scene.action) else {
        let message = "The test failed by itself, not in an action on an element.";
        return Ok(answer(
            &trace,
            object! { "message": message, "failed_action": (), "error": error, "time": ms(scene.failure.time) },
        ));
    };
    let near_matches = scene.missing.as_ref().map(|(_, all)| all.iter().map(|it| &*it.description).collect::<Value>());
    let facts = object! {
        "failed_action": show::action_type(action),
        "action_index": index,
        "locator": show::locator(action),
        "error": error,
        "time": ms(action.start),
        "state": scene.blocker.map(Blocker::name),
        "resolved_to": resolved_element(action).map(|element| line(element, 300)),
        "covered_by": match scene.blocker {
            Some(Blocker::Covered(cover)) => Some(line(cover, 400)),
            _ => None,
        },
        "expected": action.expected().map(|text| clip(&text, 300)),
        "received": action.received().map(|text| clip(&text, 300)),
        "element": element(&scene),
        "near_matches": near_matches,
        "call_log": show::call_log(&trace, index, 10),
        "snapshot_unreadable": scene.damage,
        "raw": object! {
            "before": object! { "callId": action.call_id, "startTime": ms(action.start), "params": object! { "selector": action.selector().map(|it| line(it, 300)) } },
            "after": action.end.map(|end| object! { "endTime": ms(end) }),
        },
    };
    Ok(answer(&trace, compact(facts)))
}

fn element(scene: &Scene) -> Option<Value> {
    let (page, node) = (&scene.resolved.as_ref()?.page, scene.target()?);
    let dom = page.dom();
    let attributes = dom.attributes(node).take(16).map(|(name, value)| (line(name, 40), Value::from(line(value, 100))));
    Some(compact(object! {
        "tag": line(dom.tag(node), 40),
        "role": page.role(node),
        "name": line(&page.name(node), 200),
        "text": line(&page.text(node), 300),
        "states": page.states(node).to_string().trim(),
        "visible": page.is_visible(node),
        "hidden_by": (!page.is_visible(node)).then(|| start_tag(dom, hider(page, node))),
        "attributes": Value::Object(attributes.collect()),
    }))
}

#[derive(Args)]
pub struct SourceArgs {
    #[arg(flatten)]
    trace: TracePath,
    /// Default: the failing action.
    action_index: Option<usize>,
}

/// The line of test code behind a trace's action, with its stack and source.
#[tool(read_only)]
pub fn map_locator_to_source(args: SourceArgs) -> Result<Reply> {
    let trace = args.trace.open()?;
    let (index, error, stack) = match (args.action_index, trace.verdict.failures.first()) {
        (Some(index), _) => {
            let action = &trace.actions[checked_action(&trace, &args.trace, index)?];
            (Some(index), action.error.as_ref(), &action.stack)
        }
        (None, Some(failure)) => (failure.action, Some(&failure.message), &failure.stack),
        (None, None) => return Ok(no_failure(&trace, object! { "stack": json!([]), "source_location": () })),
    };
    // A retry inside `expect.poll` has no stack of its own.
    let enclosing = index.and_then(|at| trace.ancestors(at).map(|step| &step.stack).find(|stack| !stack.is_empty()));
    let stack = enclosing.filter(|_| stack.is_empty()).unwrap_or(stack);
    let frame = |frame: &StackFrame| {
        let function = frame.function.as_ref().map(|name| line(name, 80));
        compact(
            object! { "file": line(&frame.file, 300), "line": frame.line, "column": frame.column, "function": function },
        )
    };
    let action = index.map(|at| &trace.actions[at]);
    let facts = object! {
        "action_index": index,
        "action_type": action.map(show::action_type),
        "locator": action.and_then(show::locator),
        "error": error.map(|error| clip(error, 600)),
        "step_title": index.map(|at| show::action_title(&trace, at)),
        "steps": index.map(|at| show::steps_around(&trace, at)),
        "stack": stack.iter().take(FRAMES_SHOWN).map(frame).collect::<Value>(),
        "source_location": stack.first().map(frame),
        "source": stack.first().and_then(|frame| show::source_lines(&trace, frame, 3, 2)),
    };
    let note = stack.is_empty().then_some("The trace has no stack for this. Record it with `sources: true`.");
    Ok(answer(&trace, merge(facts, compact(object! { "message": note }))))
}
