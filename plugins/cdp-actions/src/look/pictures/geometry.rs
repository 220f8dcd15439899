//! Where things are on the page, in CSS pixels from the corner of the main document.

use std::collections::HashMap;

use tabscope_sdk::browser::FrameInfo;
use tabscope_sdk::prelude::*;

use crate::look::items_of;

#[derive(Clone, Copy, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    fn between(left: f64, top: f64, right: f64, bottom: f64) -> Option<Self> {
        (right > left && bottom > top).then_some(Self { x: left, y: top, width: right - left, height: bottom - top })
    }

    /// The whole pixels around a list of quads, each of which is its corners' x and y in turn.
    fn around(quads: &[Value], (x, y): (f64, f64)) -> Option<Self> {
        let axis = |skip| quads.iter().flat_map(items_of).filter_map(Value::as_f64).skip(skip).step_by(2);
        let [least_x, least_y] = [0, 1].map(|skip| axis(skip).reduce(f64::min));
        let [most_x, most_y] = [0, 1].map(|skip| axis(skip).reduce(f64::max));
        Self::between((least_x? + x).round(), (least_y? + y).round(), (most_x? + x).round(), (most_y? + y).round())
    }

    pub fn within(&self, outer: &Self) -> Option<Self> {
        let right = (self.x + self.width).min(outer.x + outer.width);
        let bottom = (self.y + self.height).min(outer.y + outer.height);
        Self::between(self.x.max(outer.x), self.y.max(outer.y), right, bottom)
    }

    pub fn at_most(self, side: f64) -> Self {
        Self { width: self.width.min(side), height: self.height.min(side), ..self }
    }
}

pub struct Metrics {
    pub page: Rect,
    /// What a plain screenshot shows, scroll bars included.
    pub window: Rect,
}

impl Metrics {
    pub fn of(tab: &Tab) -> Result<Self> {
        let [x, y, width, height, page_width, page_height]: [f64; 6] =
            tab.main_frame().call_isolated(include_str!("metrics.js"), ())?;
        let page = Rect { x: 0.0, y: 0.0, width: page_width, height: page_height };
        Ok(Self { page, window: Rect { x, y, width, height } })
    }
}

/// The bounds of nodes, each given by its frame and its `backendNodeId`.
pub fn bounds(tab: &Tab, nodes: &[(&FrameInfo, i64)], metrics: &Metrics) -> Result<Vec<Option<Rect>>> {
    let mut corners = HashMap::new();
    let mut commands = Vec::new();
    for &(info, node) in nodes {
        let frame = tab.frame(&info.id).unwrap_or_else(|| tab.main_frame());
        if !corners.contains_key(&info.process_root) {
            corners.insert(&info.process_root, corner(&frame, metrics)?);
        }
        commands.push(frame.command("DOM.getContentQuads", json!({ "backendNodeId": node })));
    }
    let answers = tab.send_all(commands, None)?;
    let found = answers.iter().zip(nodes).map(|(answer, (info, _))| {
        Rect::around(items_of(&answer.parse::<Value>().ok()?["quads"]), corners[&info.process_root])
    });
    Ok(found.collect())
}

/// Where the coordinates of a frame's process start.
fn corner(frame: &Frame, metrics: &Metrics) -> Result<(f64, f64)> {
    let root = &frame.info().process_root;
    let Some(outer) = frame.tab().frame(root).and_then(|root| root.parent()) else {
        return Ok((metrics.window.x, metrics.window.y));
    };
    let owner: Value = outer.send("DOM.getFrameOwner", json!({ "frameId": root }))?;
    let boxed: Value = outer.send("DOM.getBoxModel", json!({ "backendNodeId": owner["backendNodeId"] }))?;
    let at = |axis: usize| boxed["model"]["content"][axis].as_f64().unwrap_or_default();
    corner(&outer, metrics).map(|(x, y)| (x + at(0), y + at(1)))
}
