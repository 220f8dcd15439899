//! Hovering and dragging.

use tabscope_sdk::prelude::*;

use super::aftermath::{Aftermath, Dialogs};
use super::aim::{self, Aim, Point};
use super::click::send_input;
use super::journal::Sighting;
use super::locate::{WAIT_MS, Which, locate};
use super::on;
use super::reaction::Effects;
use super::watch::{self, Gesture};

/// Libraries start a drag only after the pointer has moved a little, and then want to see it travel.
const DRAG_STEPS: u32 = 6;

/// Rest the pointer on an element.
#[tool(input)]
pub fn hover(tab: &Tab, args: Which) -> Result<Reply> {
    let mut seen = Aftermath::begin(tab, false)?;
    let element = args.locate(tab)?;
    let aim = Aim::at(&element)?;
    let done = format!("Hovering over {}", aim.name);
    Sighting::of(element.isolated()).keep(tab, "hover", json!({}));
    send_input(&mut seen, vec![aim.mouse("mouseMoved", "none", 0)], &done)?;
    if !element.isolated().call(script!("is_hovered.js"), ())? {
        // Aiming again names whatever has come in between.
        Aim::at(&element)?;
        let message = format!("the pointer was moved to {}, but is not over it", aim.name);
        return Err(Error::new("misdirected", message).next(on(tab, "perceive")));
    }
    seen.receipt(&done, Effects { words: Vec::new(), next: Some(on(tab, "perceive").with("since_action", true)) })
}

#[derive(Args)]
pub struct Drag {
    /// What to drag: a ref, a selector or a label.
    #[arg(positional)]
    from: Locator,
    /// What to drop it on.
    #[arg(positional)]
    to: Locator,
    #[arg(flatten)]
    dialogs: Dialogs,
}

/// Drag one element onto another, by HTML drag and drop or by pointer events.
#[tool(input, destructive)]
pub fn drag(tab: &Tab, args: Drag) -> Result<Reply> {
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    let (source, target) = (locate(tab, &args.from, WAIT_MS)?, locate(tab, &args.to, WAIT_MS)?);
    if source.frame().info().process_root != target.frame().info().process_root {
        return Err(Error::invalid("both elements must be in frames of one site"));
    }
    let (mut to, from) = (Aim::at(&target)?, Aim::at(&source)?);
    if from.disabled {
        return Err(aim::disabled(tab, &from.name));
    }
    let done = format!("Dragged {} to {}", from.name, to.name);
    Sighting::of(source.isolated()).keep(tab, "drag", json!({ "to": Sighting::locator_of(&target) }));
    let gesture = Gesture::drag();
    seen.restart(source.frame(), Some(&gesture))?;
    let intercept = from.root.command("Input.setInterceptDrags", json!({ "enabled": true }));
    tab.send_all(vec![gesture.arm(source.isolated()), intercept], None)?[0].returned::<()>()?;
    send_input(&mut seen, vec![from.mouse("mouseMoved", "none", 0), from.mouse("mousePressed", "left", 1)], &done)?;

    let mut carried = None;
    for step in 1..=DRAG_STEPS {
        // The two may not fit in the viewport together.
        if step == 2 && from.scrolled {
            to = Aim::at(&target)?;
        }
        let share = f64::from(step) / f64::from(DRAG_STEPS);
        let (start, end) = (from.point, to.point);
        let point = Point { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
        if carried.is_none() {
            send_input(&mut seen, vec![from.mouse_at(point, "mouseMoved", "left", 0)], &done)?;
            carried = tab
                .events(seen.start, &["Input.dragIntercepted"], 0)?
                .events
                .pop()
                .map(|mut event| event.params["data"].take());
        }
    }
    let is_native = carried.is_some();
    let drop = carried.into_iter().flat_map(|data| {
        ["dragEnter", "dragOver", "drop"].map(|kind| {
            to.root.command(
                "Input.dispatchDragEvent",
                json!({ "type": kind, "x": to.point.x, "y": to.point.y, "data": data }),
            )
        })
    });
    for command in drop.chain([to.mouse("mouseReleased", "left", 1)]) {
        send_input(&mut seen, vec![command], &done)?;
    }

    seen.await_handlers(source.frame())?;
    let was_refused = is_native && !seen.changes.iter().any(|change| change.words() == "took the drop");
    let effects = if was_refused { Effects::default() } else { seen.await_effects(&done)? };
    if effects.words.is_empty() {
        watch::tell(source.frame(), "stop");
        return Err(seen.no_change("drag-no-change", &done));
    }
    seen.receipt(&done, effects)
}
