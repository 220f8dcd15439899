//! What Playwright itself says stopped an action.

use trace_model::{Action, Failure, Kind};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Blocker<'a> {
    /// The locator matched several elements.
    Ambiguous,
    NotFound,
    /// The log's words for the element that takes the pointer's events.
    Covered(&'a str),
    Disabled,
    Hidden,
    ReadOnly,
    Moving,
    OutsideViewport,
    Detached,
    NoSuchOption,
}

const PHRASES: &[(&str, Blocker)] = &[
    ("element is not enabled", Blocker::Disabled),
    ("element is disabled", Blocker::Disabled),
    ("unexpected value \"disabled\"", Blocker::Disabled),
    ("element is not visible", Blocker::Hidden),
    ("locator resolved to hidden", Blocker::Hidden),
    ("unexpected value \"hidden\"", Blocker::Hidden),
    ("element is not editable", Blocker::ReadOnly),
    ("element is readonly", Blocker::ReadOnly),
    ("element is not stable", Blocker::Moving),
    ("element is outside of the viewport", Blocker::OutsideViewport),
    ("element was detached", Blocker::Detached),
    ("did not find some options", Blocker::NoSuchOption),
];

impl<'a> Blocker<'a> {
    pub fn of(action: &'a Action, failure: &Failure) -> Option<Self> {
        if failure.message.contains("strict mode violation") {
            return Some(Self::Ambiguous);
        }
        action.selector()?;
        let asserts_state = action.param("expression").is_none_or(|expression| expression.starts_with("to.be."));
        for line in action.log.iter().rev().map(|line| line.text.as_str()) {
            if let Some(cover) = line.strip_suffix(" intercepts pointer events") {
                return Some(Self::Covered(cover));
            }
            let phrase = PHRASES.iter().find(|(phrase, _)| line.starts_with(phrase) && asserts_state);
            if let Some((_, blocker)) = phrase {
                return Some(*blocker);
            }
            if line.starts_with("performing ") || (action.kind == Kind::Expect && line.contains(" resolved to ")) {
                return line.ends_with(" resolved to 0 elements").then_some(Self::NotFound);
            }
        }
        let waited = action.log.iter().any(|line| line.text.starts_with("waiting for "));
        // Where it is the page that has gone, or the selector that is wrong, nothing was looked for.
        let gave_up = action.kind == Kind::Expect || action.end.is_none() || failure.message.contains("imeout");
        (waited && gave_up && !action.log.iter().any(|line| is_resolution(&line.text))).then_some(Self::NotFound)
    }

    /// A stable word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ambiguous => "ambiguous",
            Self::NotFound => "not_found",
            Self::Covered(_) => "covered",
            Self::Disabled => "disabled",
            Self::Hidden => "hidden",
            Self::ReadOnly => "read_only",
            Self::Moving => "moving",
            Self::OutsideViewport => "outside_viewport",
            Self::Detached => "detached",
            Self::NoSuchOption => "no_such_option",
        }
    }
}

/// The log's picture of the element that the locator last matched.
pub fn resolved_element(action: &Action) -> Option<&str> {
    let line = &action.log.iter().rev().find(|line| is_resolution(&line.text))?.text;
    line.find('<').map(|start| &line[start..])
}

fn is_resolution(line: &str) -> bool {
    // A chain's frame is resolved on the way to its element.
    (line.starts_with("locator resolved to") || line.starts_with("selector resolved to"))
        && !line.contains("to <iframe")
}
