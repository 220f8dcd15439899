//! What the failing action itself ran into.

use tabscope_aria::Dom;

use super::{CERTAIN, Finding, LIKELY, POSSIBLE, Scene};
use crate::analysis::blocker::{Blocker, resolved_element};
use crate::analysis::near_match::{Closeness, hider, start_tag};
use crate::analysis::performance::blocked_span;
use crate::show::{self, line, page_text};

const FROZEN_MS: f64 = 1000.0;

/// `has_rival` says whether something around the action could also explain the failure.
pub fn finding(scene: &Scene, has_rival: bool) -> Option<Finding> {
    let action = scene.action?;
    let locator = show::locator(action).unwrap_or_else(|| "the element".into());
    let element = resolved_element(action).map(|element| format!("the element: {}", line(element, 200)));
    // The element's state explains the action, but something else may explain the state.
    let state = |kind, words: &str| {
        Finding::new(kind, if has_rival { POSSIBLE - 1 } else { LIKELY }, format!("{locator} {words}"))
            .with(element.clone())
    };
    let Some(blocker) = scene.blocker else {
        let (from, to) = blocked_span(scene.trace, action, FROZEN_MS)?;
        let summary = format!("the page did not answer for {}: its main thread was blocked", show::span(to - from));
        return Some(Finding::new("main_thread_blocked", LIKELY, summary));
    };
    let kind = blocker.name();
    Some(match blocker {
        Blocker::Ambiguous => {
            let number = scene.failure.message.split_once(" resolved to ").and_then(|(_, rest)| rest.split(' ').next());
            Finding::new(
                kind,
                CERTAIN,
                format!("{locator} matches {} elements, and must match one", line(number.unwrap_or("several"), 10)),
            )
        }
        Blocker::Covered(cover) => {
            let summary = format!("{} covers {locator} and intercepts pointer events", line(cover, 300));
            // A spinner or an error dialog is itself the effect of something.
            Finding::new(kind, if has_rival { LIKELY + 10 } else { CERTAIN }, summary).with(element)
        }
        Blocker::NotFound => not_found(scene, &locator, has_rival),
        Blocker::Disabled => state(kind, "stayed disabled").with(invalid_fields(scene)),
        Blocker::Hidden => state(kind, "is there but stayed hidden").with(hidden_by(scene)),
        Blocker::ReadOnly => state(kind, "stayed read-only"),
        Blocker::Moving => state(kind, "never stopped moving"),
        Blocker::OutsideViewport => state(kind, "cannot be scrolled into the viewport"),
        Blocker::Detached => state(kind, "was removed from the page while the action ran"),
        Blocker::NoSuchOption => state(kind, "lacks the option that was asked for").with(options(scene)),
    })
}

fn not_found(scene: &Scene, locator: &str, has_rival: bool) -> Finding {
    let kind = Blocker::NotFound.name();
    let Some((wanted, candidates @ [best, ..])) = scene.missing.as_ref().map(|(wanted, all)| (wanted, &all[..])) else {
        return Finding::new(kind, 0, format!("nothing matched {locator}"));
    };
    let names = candidates.iter().map(|candidate| &*candidate.description).collect::<Vec<_>>().join(", ");
    let weight = match best.closeness {
        Closeness::Exact if has_rival => LIKELY,
        Closeness::Exact | Closeness::Close => LIKELY + 15,
        Closeness::Sole if has_rival => POSSIBLE + 7,
        Closeness::Sole => LIKELY,
        Closeness::Loose => return Finding::new(kind, 0, format!("nothing matched {locator}; the page has {names}")),
    };
    let caveat =
        (best.closeness == Closeness::Sole).then(|| "it is the only one of its kind, but its name is not alike".into());
    Finding::new(kind, weight, format!("no {}; there is {names}", wanted.describe())).with(caveat)
}

fn hidden_by(scene: &Scene) -> Option<String> {
    let (page, target) = (&scene.resolved.as_ref()?.page, scene.target()?);
    let hider = Some(hider(page, target)).filter(|hider| *hider != target && *hider != Dom::ROOT)?;
    Some(format!("it is inside the hidden {}", start_tag(page.dom(), hider)))
}

/// Fields that commonly keep a form's button disabled.
fn invalid_fields(scene: &Scene) -> impl Iterator<Item = String> {
    let is_unmet = |node: &&tabscope_aria::Node| {
        let is_empty =
            node.value.is_empty() && !node.states.filled && node.states.checked == tabscope_aria::Toggle::Off;
        node.states.invalid || (node.states.required && is_empty)
    };
    scene
        .outline
        .nodes
        .iter()
        .filter(is_unmet)
        .take(3)
        .map(|node| format!("the page has {}", node.line(&page_text, None)))
}

fn options(scene: &Scene) -> Option<String> {
    let (page, target) = (&scene.resolved.as_ref()?.page, scene.target()?);
    let options = page.dom().subtree(target).filter(|node| page.dom().tag(*node) == "option");
    let names: Vec<_> = options.take(12).map(|option| format!("\"{}\"", line(&page.name(option), 40))).collect();
    Some(format!("its options: {}", names.join(", ")))
}
