//! Making one action of each step and its call.

use rustc_hash::FxHashMap;

use super::events::Record;
use crate::sort_by_number;
use crate::{Action, Kind};

/// Gives the actions in order of their start. The runner's plumbing is left out where nothing happened in it.
pub(super) fn join(steps: Vec<Record>, calls: Vec<Record>) -> Vec<Action> {
    let mut actions: Vec<Action> = Vec::with_capacity(steps.len());
    let mut step_by_id = FxHashMap::default();
    let mut step_by_moment = FxHashMap::default();
    let moment = |record: &Record| record.wall_time.map(|time| (record.action.title.clone(), time.to_bits()));

    for step in steps {
        step_by_moment.extend(moment(&step).map(|moment| (moment, actions.len())));
        let parent = step.parent_id.and_then(|id| step_by_id.get(&id).copied());
        step_by_id.insert(step.id, actions.len());
        actions.push(Action { parent, ..step.action });
    }

    let mut call_by_id = FxHashMap::default();
    for call in calls {
        // Before format 7 only name and time connect the two.
        let step = match moment(&call).filter(|_| call.step_id.is_none()) {
            Some(moment) => step_by_moment.get(&moment),
            None => step_by_id.get(call.step_id.as_ref().unwrap_or(&call.id)),
        };
        match step.copied() {
            Some(step)
                if actions[step].call_id.is_none() && matches!(actions[step].kind, Kind::Call | Kind::Expect) =>
            {
                call_by_id.insert(call.id, step);
                absorb(&mut actions[step], call.action);
            }
            step => {
                let parent = step.or_else(|| call_by_id.get(call.parent_id.as_ref()?).copied());
                call_by_id.insert(call.id, actions.len());
                actions.push(Action { parent, ..call.action });
            }
        }
    }
    arrange(actions)
}

fn absorb(step: &mut Action, call: Action) {
    let old = std::mem::replace(step, call);
    // A step can go on, and fail, after the one call that is recorded for it.
    if step.end.is_none() || (step.error.is_none() && old.error.is_some()) {
        step.end = old.end.filter(|end| *end >= step.start).or(step.end);
    }
    step.error = old.error.or(step.error.take());
    (step.parent, step.title, step.step_locator) = (old.parent, old.title, old.step_locator);
    if old.kind == Kind::Expect {
        step.kind = old.kind;
    }
    if !old.stack.is_empty() {
        step.stack = old.stack;
    }
}

fn arrange(mut actions: Vec<Action>) -> Vec<Action> {
    let mut kept: Vec<bool> = actions
        .iter()
        .map(|action| {
            action.kind != Kind::Setup || action.error.is_some() || action.end.is_none() || action.is_teardown()
        })
        .collect();
    // A parent always comes before its children here, so one pass backwards reaches every ancestor.
    for index in (0..actions.len()).rev() {
        if let Some(parent) = actions[index].parent {
            kept[parent] |= kept[index];
            actions[parent].start = actions[parent].start.min(actions[index].start);
        }
    }
    let mut order: Vec<usize> = (0..actions.len()).filter(|index| kept[*index]).collect();
    sort_by_number(&mut order, |index| actions[*index].start);
    let mut place = vec![0; actions.len()];
    for (new, old) in order.iter().enumerate() {
        place[*old] = new;
    }
    let moved = |old: usize| {
        let action = std::mem::take(&mut actions[old]);
        Action { parent: action.parent.map(|parent| place[parent]), ..action }
    };
    order.into_iter().map(moved).collect()
}
