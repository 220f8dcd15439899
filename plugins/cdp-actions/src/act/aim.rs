//! Where the pointer must go to reach an element, and the commands that take it there.

use serde::{Deserialize, Serialize};
use tabscope_sdk::browser::{Command, Response, World};
use tabscope_sdk::prelude::*;

use super::described::Described;
use super::on;
use crate::look::meaning;

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sighting {
    element: Described,
    #[serde(flatten)]
    reach: Reach,
    scrolled: bool,
    disabled: bool,
    takes_files: bool,
}

#[derive(Deserialize)]
struct Reach {
    point: Option<Point>,
    cover: Option<Described>,
}

/// A point that reaches an element.
pub struct Aim<'t> {
    /// The element, as a receipt names it.
    pub name: String,
    pub scrolled: bool,
    pub disabled: bool,
    pub takes_files: bool,
    /// In the coordinates of `root`.
    pub point: Point,
    /// The top frame of the element's process. Input sent to it cannot stray into another.
    pub root: Frame<'t>,
}

impl<'t> Aim<'t> {
    pub fn at(element: &Element<'t>) -> Result<Self> {
        Self::from_sighting(element, &meaning::send_verified(element, vec![Self::command(element, false)])?[0])
    }

    pub fn command(element: &Element, may_be_moving: bool) -> Command {
        element.isolated().command(script!("aim.js"), (may_be_moving,))
    }

    pub fn from_sighting(element: &Element<'t>, response: &Response) -> Result<Self> {
        let Sighting { element: described, reach, scrolled, disabled, takes_files } = response.returned()?;
        let (name, mut frame) = (described.name(element), element.frame().clone());
        let tab = frame.tab();
        // Disabled controls often let the pointer through, which would read as a cover.
        let mut point =
            reach.point(tab, &name).map_err(|error| if disabled { self::disabled(tab, &name) } else { error })?;
        let mut found = None;
        while let Some(parent) = frame.parent() {
            if frame.info().process_root == frame.info().id {
                found.get_or_insert((frame.clone(), point));
            }
            let owner: Value = parent.send("DOM.getFrameOwner", json!({ "frameId": frame.info().id }))?;
            let owner = parent.resolve_node(i64::deserialize(&owner["backendNodeId"])?, World::Isolated)?;
            point = owner.call::<Reach>(script!("through_frame.js"), (point,))?.point(tab, &name)?;
            frame = parent;
        }
        let (root, point) = found.unwrap_or((frame, point));
        Ok(Self { name, scrolled, disabled, takes_files, point, root })
    }

    pub fn mouse(&self, kind: &str, button: &str, clicks: u32) -> Command {
        self.mouse_at(self.point, kind, button, clicks)
    }

    pub fn mouse_at(&self, Point { x, y }: Point, kind: &str, button: &str, clicks: u32) -> Command {
        let params = json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": clicks });
        self.root.command("Input.dispatchMouseEvent", params)
    }
}

impl Reach {
    fn point(self, tab: &Tab, name: &str) -> Result<Point> {
        match (self.point, self.cover) {
            (Some(point), _) => Ok(point),
            (None, Some(cover)) => Err(covered(tab, name, &cover)),
            (None, None) => {
                Err(Error::new("no-click-box", format!("{name} has no box in the viewport; nothing was sent"))
                    .next(on(tab, "perceive")))
            }
        }
    }
}

pub fn covered(tab: &Tab, name: &str, cover: &Described) -> Error {
    Error::new("covered", format!("{name} is covered by {cover}; neither was clicked"))
        .next(on(tab, "dismiss_modal").note("if the cover is a dialog; else perceive"))
}

pub fn disabled(tab: &Tab, name: &str) -> Error {
    Error::new("disabled", format!("{name} is disabled; nothing was sent")).next(on(tab, "perceive"))
}
