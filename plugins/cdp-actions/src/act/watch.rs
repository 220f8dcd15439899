//! The pack's side of `watch.js`: arming it for a gesture, and what it signals.

use serde::{Deserialize, Serialize};
use tabscope_sdk::browser::{Command, Object, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime;

use super::described::{Described, brief, tag};

/// The events between which a gesture runs.
#[derive(Clone, Copy, Serialize)]
pub struct Gesture {
    pub id: u64,
    begins: &'static [&'static str],
    ends: &'static [&'static str],
    count: u32,
    /// Whether a pointer that lands on another element is stopped.
    guarded: bool,
}

impl Gesture {
    fn new(begins: &'static [&'static str], ends: &'static [&'static str]) -> Self {
        Self { id: (runtime::now() * 1000.0) as u64, begins, ends, count: 1, guarded: false }
    }

    pub fn clicks(count: u32) -> Self {
        Self { count, guarded: true, ..Self::new(&["pointerdown", "mousedown", "click"], &["pointerup"]) }
    }

    pub fn scripted_click() -> Self {
        Self::new(&["click"], &["click"])
    }

    pub fn drag() -> Self {
        Self::new(&["pointerdown"], &["pointerup", "dragend"])
    }

    pub fn key() -> Self {
        Self::new(&["keydown"], &["keyup"])
    }

    /// `subject` is an element, or for keys a frame's global object.
    pub fn arm(&self, subject: &Object) -> Command {
        subject.command(script!("watch.js", "observe.js"), (self,))
    }
}

/// Has the watch in a frame `end` its gesture, or `stop` altogether.
pub fn tell(frame: &Frame, order: &str) {
    let command =
        frame.global(World::Isolated).command("function (order) { globalThis.watching?.[order]() }", (order,));
    // A watch that cannot be reached has gone with its document, or expires by itself.
    let _ = frame.tab().send_all(vec![command], Some(500));
}

#[derive(Deserialize)]
pub struct Signal {
    pub id: u64,
    #[serde(flatten)]
    pub news: News,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum News {
    Begin {
        element: Described,
    },
    /// The pointer came down on this element instead, and was stopped.
    Miss {
        element: Described,
    },
    End(Ending),
    Change(Change),
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// Made by the page's handlers of the gesture.
    pub changes: Vec<Change>,
    /// Whether those handlers asked for a timer or a frame, and so may react later.
    pub scheduled: bool,
    /// Whether a link or a form was left to take its course.
    pub may_navigate: bool,
    /// The field that kept a form from being sent, and the browser's words on it.
    pub invalid: Option<(Described, String)>,
    /// What was under the pointer at its release, after the press had moved the element.
    pub stray: Option<Described>,
    pub standing: Option<Standing>,
}

/// What it means for an element if a click changes nothing.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Focused,
    Chosen,
    Control,
    Plain,
}

#[derive(Clone, Deserialize)]
pub struct Change {
    pub what: What,
    text: String,
    #[serde(default)]
    tag: String,
    /// The same for each change to one element.
    #[serde(default)]
    pub key: u64,
    #[serde(default)]
    pub certain: bool,
    /// Whether it is inside the element acted on, whose label may then have changed.
    #[serde(default)]
    pub own: bool,
}

/// The most telling first.
#[derive(Clone, Copy, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(rename_all = "lowercase")]
pub enum What {
    State,
    Shows,
    Removed,
    Did,
    Focus,
    Changed,
}

impl Change {
    /// Whether it puts back a state that an earlier one changed: `checked true → false` after `checked false → true`.
    pub fn undoes(&self, earlier: &Self) -> bool {
        let [now, before] = [self, earlier].map(|change| change.text.split(' ').collect::<Vec<_>>());
        self.what == What::State && now.first() == before.first() && now.last() == before.get(1)
    }

    pub fn words(&self) -> String {
        match self.what {
            What::State => tabscope_sdk::text::clip(&self.text, 80).escape_debug().to_string(),
            What::Shows => format!("shows {}", brief(&self.text)),
            What::Removed => format!("removed {}", brief(&self.text)),
            What::Did => self.text.clone(),
            What::Focus if self.text.is_empty() => format!("focus on {}", tag(&self.tag)),
            What::Focus => format!("focus on {} {}", tag(&self.tag), brief(&self.text)),
            What::Changed => format!("{} of {} changed", self.text.escape_debug(), tag(&self.tag)),
        }
    }
}
