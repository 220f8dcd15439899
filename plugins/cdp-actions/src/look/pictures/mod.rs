//! `shot` and `elshot`: pictures of a page.

mod annotate;
mod canvas;
pub mod difference;
mod geometry;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tabscope_sdk::browser::TabOperation;
use tabscope_sdk::prelude::*;

use self::geometry::{Metrics, Rect};
use super::{find, meaning, not_visible, str_of};

pub const PNG: &str = "image/png";
/// The longest side of a picture, in CSS pixels. Models take no larger one.
const MAX_SIDE: f64 = 8000.0;

#[derive(Args)]
pub struct Shot {
    /// The whole page, not only the viewport.
    full: bool,
    /// Box each control and write its ref on it.
    annotate: bool,
}

/// Take a screenshot.
#[tool(read_only, foreground)]
pub fn shot(tab: &Tab, args: Shot) -> Result<Reply> {
    let metrics = (args.full || args.annotate).then(|| Metrics::of(tab)).transpose()?;
    let page = metrics.as_ref().filter(|_| args.full).map(|metrics| metrics.page);
    let area = page.map(|page| page.at_most(MAX_SIDE));
    let mut png = capture(tab, area.map(|area| (area, true)))?;
    let mut lines = vec![format!("Screenshot of tab {}, {}{}", tab.id(), size(&png)?, cut_note(page))];
    if let Some(metrics) = metrics.filter(|_| args.annotate) {
        let legend;
        (png, legend) = annotate::annotate(tab, &png, area.unwrap_or(metrics.window), &metrics)?;
        lines.extend((!legend.is_empty()).then_some(legend));
    }
    Ok(Reply::text(lines.join("\n")).and_image(PNG, png))
}

#[derive(Args)]
pub struct Elshot {
    /// A ref, CSS selector or visible label.
    #[arg(positional)]
    element: Locator,
}

/// Take a screenshot of one element.
#[tool(read_only, foreground)]
pub fn elshot(tab: &Tab, args: Elshot) -> Result<Reply> {
    let element = find(tab, &args.element)?;
    let scroll_back = element.isolated().call_for_object(include_str!("reveal.js"), ())?;
    let taken = picture_of(&element);
    scroll_back.ok_or_else(|| not_visible(&element))?.call::<()>("function () { this() }", ())?;
    let (png, bounds) = taken?;
    let what = meaning::shown(&element).map_or(element.to_string(), |shown| format!("{shown} {element}"));
    Ok(Reply::text(format!("Screenshot of {what}, {}{}", size(&png)?, cut_note(Some(bounds)))).and_image(PNG, png))
}

fn picture_of(element: &Element) -> Result<(Vec<u8>, Rect)> {
    let tab = element.frame().tab();
    let metrics = Metrics::of(tab)?;
    let bounds = geometry::bounds(tab, &[(element.frame().info(), element.node()?)], &metrics)?[0];
    let bounds = bounds.and_then(|bounds| bounds.within(&metrics.page)).ok_or_else(|| not_visible(element))?;
    let beyond_window = bounds.within(&metrics.window) != Some(bounds);
    Ok((capture(tab, Some((bounds.at_most(MAX_SIDE), beyond_window)))?, bounds))
}

/// A PNG of the viewport, or of an area of the page, which may reach beyond the viewport.
pub fn capture(tab: &Tab, area: Option<(Rect, bool)>) -> Result<Vec<u8>> {
    let mut params = json!({ "format": "png", "optimizeForSpeed": true });
    if let Some((Rect { x, y, width, height }, beyond_window)) = area {
        let zoom = super::zoom(tab)?;
        let [x, y, width, height] = [x, y, width, height].map(|length| length * zoom);
        params["clip"] = json!({ "x": x, "y": y, "width": width, "height": height, "scale": 1 });
        params["captureBeyondViewport"] = beyond_window.into();
    }
    let captured: Value = tab.perform(&TabOperation::Capture(params))?;
    STANDARD.decode(str_of(&captured["data"])).map_err(canvas::unreadable)
}

fn size(png: &[u8]) -> Result<String> {
    canvas::dimensions(png).map(|(width, height)| format!("{width}x{height}"))
}

fn cut_note(whole: Option<Rect>) -> String {
    let cut = whole.filter(|whole| whole.width.max(whole.height) > MAX_SIDE);
    cut.map(|whole| format!(", cut from {}x{}", whole.width as u32, whole.height as u32)).unwrap_or_default()
}
