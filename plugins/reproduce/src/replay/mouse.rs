//! The pointer at exact places, where the click tool would choose one by itself.

use tabscope_sdk::browser::{Command, Object};
use tabscope_sdk::prelude::*;

use super::act::scroll_into_view;
use super::recording::Step;
use super::run::Run;

const MODIFIERS: [(&str, u8); 5] = [("Alt", 1), ("Control", 2), ("ControlOrMeta", 2), ("Meta", 4), ("Shift", 8)];
const MOST_EVENTS: u64 = 200;

impl Run<'_> {
    pub fn move_mouse(&mut self, tab: &Tab, step: &Step) -> Result<()> {
        let (from_x, from_y, held) = self.pointer.clone();
        let to = (step.params["x"].as_f64().unwrap_or(from_x), step.params["y"].as_f64().unwrap_or(from_y));
        let count = |name| step.params[name].as_u64().unwrap_or(1).min(MOST_EVENTS);
        let held = match step.method.as_str() {
            "mouseDown" => Some(button(step).to_owned()),
            "mouseUp" | "mouseClick" => None,
            _ => held,
        };
        let events = match step.method.as_str() {
            "mouseClick" => clicks(to, step, count("clickCount")),
            "mouseDown" => vec![event("mousePressed", to, button(step), count("clickCount"))],
            "mouseUp" => vec![event("mouseReleased", to, button(step), count("clickCount"))],
            "mouseWheel" => {
                let mut wheel = event("mouseWheel", to, "none", 0);
                (wheel["deltaX"], wheel["deltaY"]) = (step.params["deltaX"].clone(), step.params["deltaY"].clone());
                vec![wheel]
            }
            _ => {
                let shares = (1..=count("steps")).map(|done| done as f64 / count("steps") as f64);
                let places = shares.map(|share| (from_x + (to.0 - from_x) * share, from_y + (to.1 - from_y) * share));
                places.map(|place| event("mouseMoved", place, held.as_deref().unwrap_or("none"), 0)).collect()
            }
        };
        self.pointer = (to.0, to.1, held);
        send(&tab.main_frame(), events)
    }
}

/// Clicks at the step's `position` in an element, or at its middle. With a count of 0, only moves there.
pub fn click_at(element: &Object, step: &Step, count: u64) -> Result<()> {
    let unseen = |_| Error::new("no-click-box", "the element is not visible");
    scroll_into_view(element).map_err(unseen)?;
    let boxes: Value = element.frame().send("DOM.getBoxModel", json!({ "objectId": element.id() })).map_err(unseen)?;
    let along = |axis: usize, name: &str| {
        let corner = |index: usize| boxes["model"]["padding"][index + axis].as_f64().unwrap_or_default();
        step.params["position"][name].as_f64().map_or((corner(0) + corner(4)) / 2.0, |offset| corner(0) + offset)
    };
    let root = element.frame().tab().frame(&element.frame().info().process_root);
    send(root.as_ref().unwrap_or(element.frame()), clicks((along(0, "x"), along(1, "y")), step, count.min(MOST_EVENTS)))
}

fn button(step: &Step) -> &str {
    step.params["button"].as_str().unwrap_or("left")
}

fn clicks(place: (f64, f64), step: &Step, count: u64) -> Vec<Value> {
    let presses =
        (1..=count).flat_map(|nth| ["mousePressed", "mouseReleased"].map(|kind| event(kind, place, button(step), nth)));
    let mut events: Vec<_> = [event("mouseMoved", place, "none", 0)].into_iter().chain(presses).collect();
    let held = MODIFIERS.iter().filter(|(name, _)| step.list("modifiers").iter().any(|given| given == name));
    let held = held.fold(0, |all, (_, bit)| all | bit);
    events.iter_mut().for_each(|event| event["modifiers"] = held.into());
    events
}

fn event(kind: &str, (x, y): (f64, f64), button: &str, count: u64) -> Value {
    json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": count })
}

fn send(frame: &Frame, events: Vec<Value>) -> Result<()> {
    let commands: Vec<Command> =
        events.into_iter().map(|event| frame.command("Input.dispatchMouseEvent", event)).collect();
    frame.tab().send_all(commands, None)?.iter().try_for_each(|response| response.check())
}
