//! From what a caller wrote to one element: a ref, a CSS selector, or a visible label.

use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime::{self, Deadline};

use super::described::{Described, brief};
use super::on;
use crate::look::labels::{self, Labelled};
use crate::look::meaning;

pub const WAIT_MS: u64 = 2000;

#[derive(Args)]
pub struct Which {
    /// A ref such as @12, a CSS selector, or a visible label.
    #[arg(positional)]
    pub element: Locator,
    /// How long to wait for it to appear.
    #[arg(default = WAIT_MS, max = 60_000)]
    pub wait_ms: u64,
}

impl Which {
    /// The first commands for the element must go through [`meaning::send_verified`].
    pub fn locate<'t>(&self, tab: &'t Tab) -> Result<Element<'t>> {
        locate_unverified(tab, &self.element, self.wait_ms)
    }

    /// A selector or label is looked up again if the page replaces its element before anything is sent to it.
    pub fn act_on<'t, T>(
        &self,
        tab: &'t Tab,
        mut act: impl FnMut(&Element<'t>) -> Result<T>,
    ) -> Result<(Element<'t>, T)> {
        let mut retries = if matches!(self.element, Locator::Selector(_)) { 3 } else { 0 };
        loop {
            let element = self.locate(tab)?;
            match act(&element) {
                Err(error) if error.is("stale-ref") && retries > 0 => retries -= 1,
                outcome => return Ok((element, outcome?)),
            }
        }
    }
}

/// The one element that is meant. Where several fit, none is chosen.
pub fn locate<'t>(tab: &'t Tab, locator: &Locator, wait_ms: u64) -> Result<Element<'t>> {
    let element = locate_unverified(tab, locator, wait_ms)?;
    meaning::send_verified(&element, Vec::new()).map(|_| element)
}

fn locate_unverified<'t>(tab: &'t Tab, locator: &Locator, wait_ms: u64) -> Result<Element<'t>> {
    let written = match locator {
        Locator::Ref(number) => return tab.resolve_ref(*number),
        Locator::Selector(written) => written,
    };
    if let Some(element) = until(tab, wait_ms, || find(tab, written))? {
        return Ok(element);
    }
    let near = labels::near(tab, as_label(written))?;
    let hint = if near.is_empty() { String::new() } else { format!("; there is {}", listed(&near)) };
    Err(Error::new("no-element", format!("nothing matches {}{hint}", brief(written))).next(on(tab, "perceive")))
}

fn find<'t>(tab: &'t Tab, written: &str) -> Result<Option<Element<'t>>> {
    let ambiguous = |which: String| {
        Error::new("ambiguous", format!("{} fits several elements, so none was chosen: {which}", brief(written)))
            .next(on(tab, "perceive"))
    };
    match &matching(tab, written, false)?[..] {
        [] => {}
        [only] => return Ok(Some(only.clone())),
        several => return Err(ambiguous(with_refs(several)?)),
    }
    match &labelled(tab, written)?[..] {
        [] => Ok(None),
        [only] => tab.resolve_ref(only.number).map(Some),
        several => Err(ambiguous(listed(several))),
    }
}

/// The elements with that label, unless it can only be a selector.
pub fn labelled(tab: &Tab, written: &str) -> Result<Vec<Labelled>> {
    let is_selector =
        written.starts_with(['#', '.', '[']) && written[1..].starts_with(|next: char| next.is_ascii_alphabetic());
    if is_selector { Ok(Vec::new()) } else { labels::labelled(tab, as_label(written)) }
}

fn as_label(written: &str) -> &str {
    written.strip_prefix("text=").map_or(written, |label| label.trim_matches('"'))
}

/// A few of the elements that a selector matches, in the first frame that has any. Bad CSS matches nothing.
pub fn matching<'t>(tab: &'t Tab, selector: &str, only_visible: bool) -> Result<Vec<Element<'t>>> {
    // HTML ignores the case of tags, so the label "Menu" would otherwise be read as <menu>.
    if selector.starts_with("text=") || selector.starts_with(char::is_uppercase) && !selector.contains(['#', '[', '>'])
    {
        return Ok(Vec::new());
    }
    for frame in tab.frames() {
        let found =
            match frame.global(World::Isolated).call_for_object(script!("matching.js"), (selector, only_visible)) {
                Ok(found) => found.map(|array| array.items()).transpose()?.unwrap_or_default(),
                Err(error) if error.is("script-error") || frame.info().parent.is_some() => continue,
                Err(error) => return Err(error),
            };
        if !found.is_empty() {
            return Ok(found.into_iter().map(|object| Element::new(selector.into(), object)).collect());
        }
    }
    Ok(Vec::new())
}

pub fn describe(element: &Element) -> Result<Described> {
    element.isolated().call(script!("describe.js"), ())
}

fn with_refs(elements: &[Element]) -> Result<String> {
    let line = |element: &Element| Ok(format!("{} {}", describe(element)?, Element::from_object(element.isolated())?));
    Ok(elements.iter().map(line).collect::<Result<Vec<_>>>()?.join(", "))
}

fn listed(found: &[Labelled]) -> String {
    found.iter().take(6).map(|each| format!("{} @{}", each.shown, each.number)).collect::<Vec<_>>().join(", ")
}

/// Checks now and whenever the page changes, also across a navigation, until there is an answer or time is up.
pub fn until<T>(tab: &Tab, wait_ms: u64, mut check: impl FnMut() -> Result<Option<T>>) -> Result<Option<T>> {
    let deadline = Deadline::after(wait_ms);
    let is_passing = |error: &Error| ["cdp", "frame-gone", "still-loading", "stale-ref"].contains(&error.kind.as_str());
    loop {
        let began = runtime::now();
        match check() {
            Ok(None) if deadline.passed() => return Ok(None),
            Ok(None) => {}
            Err(error) if is_passing(&error) && !deadline.passed() => {}
            outcome => return outcome,
        }
        // On a page that never rests, checking takes at most half of its time.
        runtime::sleep((runtime::now() - began).clamp(5.0, 200.0) as u32);
        let changed = tab
            .main_frame()
            .call_isolated::<Value>(include_str!("scripts/next_change.js"), (deadline.remaining().min(100),));
        if let Some(error) = changed.err().filter(|error| !is_passing(error)) {
            return Err(error);
        }
        tab.refresh()?;
    }
}
