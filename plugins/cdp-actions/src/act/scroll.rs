//! Scrolling.

use serde::Deserialize;
use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;

use super::described::tag;
use super::journal;
use super::locate::{WAIT_MS, locate};
use super::on;

#[derive(Args)]
pub struct Scroll {
    /// up, down, left, right, top or bottom.
    #[arg(rest)]
    direction: String,
    /// How far. Default: most of a screenful.
    #[arg(min = 1)]
    pixels: Option<u32>,
    /// What to scroll. Default: the page, else its largest scrolling box.
    scroll_container: Option<Locator>,
}

#[derive(Deserialize)]
struct Moved {
    tag: Option<String>,
    before: i64,
    after: i64,
    room: i64,
}

/// Scroll the page or a box in it, and report the offset before and after.
///
/// The direction may also be written `to top`, `to bottom`, or with a distance: `down 500`.
#[tool(input)]
pub fn scroll(tab: &Tab, args: Scroll) -> Result<Reply> {
    let unknown =
        || Error::invalid(format!("`direction` is up, down, left, right, top or bottom, not {:?}", args.direction));
    let written = args.direction.to_lowercase();
    let (direction, pixels) = match written.split_whitespace().collect::<Vec<_>>()[..] {
        ["to", end @ ("top" | "bottom")] | [end @ ("top" | "bottom")] => (end, Some(u32::MAX >> 4)),
        [direction] => (direction, args.pixels),
        [direction, pixels] => (direction, Some(pixels.parse().map_err(|_| unknown())?)),
        _ => return Err(unknown()),
    };
    let (sideways, sign) = match direction {
        "up" | "top" => (false, -1),
        "down" | "bottom" => (false, 1),
        "left" => (true, -1),
        "right" => (true, 1),
        _ => return Err(unknown()),
    };

    tab.take_turn(None)?;
    let container = args.scroll_container.as_ref().map(|container| locate(tab, container, WAIT_MS)).transpose()?;
    let subject =
        container.as_ref().map_or(tab.main_frame().global(World::Isolated), |container| container.isolated().clone());
    let stuck = |message: String| {
        Error::new("not-scrollable", message).next(on(tab, "perceive").note("(Kind: not-scrollable)"))
    };
    let Some(Moved { tag: scrolled, before, after, room }) =
        subject.call(script!("scroll.js"), (sideways, sign, pixels))?
    else {
        let what = container
            .map_or("nothing on the page scrolls".to_owned(), |container| format!("{container} does not scroll"));
        return Err(stuck(format!("{what} {}", if sideways { "sideways" } else { "up or down" })));
    };
    let (what, axis) = (
        scrolled.map_or("the page".to_owned(), |scrolled| tag(&scrolled)),
        if sideways { "scrollLeft" } else { "scrollTop" },
    );
    let has_arrived = direction == "top" && after <= 0 || direction == "bottom" && (room - after).abs() <= 1;
    if before == after && !has_arrived {
        return Err(stuck(format!("{what} goes no further {direction}: {axis} is {after} of {room}")));
    }
    journal::note(tab, "scroll", json!({}));
    Ok(Reply::text(format!("Scrolled {what}: {axis} {before} → {after} of {room}"))
        .with_data(&json!({ "before": before, "after": after, "range": room })))
}
