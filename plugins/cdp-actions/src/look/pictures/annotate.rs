//! Writing refs onto a screenshot.

use tabscope_aria::{Dom, Tree};
use tabscope_sdk::prelude::*;
use tabscope_view::{Snapshot, View};

use super::canvas::Canvas;
use super::geometry::{self, Metrics, Rect};
use crate::look::counted;
use crate::look::fence::Fenced;
use crate::look::meaning::Meanings;

/// More labels than this would hide the page, and their legend would not fit a reply.
const MAX_LABELS: usize = 100;

/// The picture of `area` with its controls labelled, and a line for each.
pub fn annotate(tab: &Tab, png: &[u8], area: Rect, metrics: &Metrics) -> Result<(Vec<u8>, String)> {
    let snapshot = Snapshot::take(tab)?;
    let view = View::new(&snapshot, true)?;
    let tree = Tree::of(&view.page, Dom::ROOT);
    let controls: Vec<_> = tree.nodes.iter().filter(|node| node.control).filter_map(|node| node.source).collect();
    let places: Vec<_> = controls.iter().map(|&control| (view.frame(control), view.origin(control).node)).collect();
    let bounds = geometry::bounds(tab, &places, metrics)?;
    let pictured =
        controls.into_iter().zip(bounds).filter_map(|(control, bounds)| Some((control, bounds?.within(&area)?)));
    let mut pictured: Vec<_> = pictured.collect();
    let left_out = pictured.split_off(pictured.len().min(MAX_LABELS)).len();

    let mut meanings = Meanings::new(&view, &tree);
    let (nodes, shown): (Vec<_>, Vec<_>) = pictured.iter().map(|(control, _)| meanings.ref_node(*control)).unzip();
    let mut canvas = Canvas::decode(png)?;
    let scale = canvas.width as f64 / area.width;
    let mut legend = Fenced::new(tab);
    for ((number, shown), (control, bounds)) in tab.assign_refs(nodes)?.into_iter().zip(shown).zip(pictured) {
        let (left, top) = (bounds.x - area.x, bounds.y - area.y);
        canvas.label([left, top, left + bounds.width, top + bounds.height].map(|edge| (edge * scale) as usize), number);
        legend.push(Fenced::origin(view.frame(control)), &format!("{shown} @{number}"));
    }
    if left_out > 0 {
        legend.push(None, &format!("… {} not labelled", counted(left_out, "more control")));
    }
    Ok((canvas.encode()?, legend.finish()))
}
