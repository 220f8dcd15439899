//! The screen that a page is told it has. The browser's own window is never resized.

use std::fmt;

use serde::{Deserialize, Serialize};
use tabscope_sdk::prelude::*;

use crate::look::{quoted, zoom};

const KEY: &str = "screen";
const SIDES: std::ops::RangeInclusive<u32> = 50..=10_000;

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Screen {
    pub width: u32,
    pub height: u32,
    /// 0 keeps the real one.
    pub device_scale_factor: f64,
    pub mobile: bool,
}

impl Screen {
    /// Reads `390x844`.
    pub fn parse(size: &str) -> Result<Self> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| SIDES.contains(side));
        let sides = size.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
        let (width, height) = sides.ok_or_else(|| {
            let (least, most) = SIDES.into_inner();
            Error::invalid(format!(
                "{} is not a size such as 390x844, with sides from {least} to {most}",
                quoted(size, 40)
            ))
        })?;
        Ok(Self { width, height, device_scale_factor: 0.0, mobile: false })
    }

    /// The one that the user asked for, if any.
    pub fn chosen(tab: &Tab) -> Result<Option<Self>> {
        Ok(tab.load(KEY)?.flatten())
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

/// Shows the page on that screen, or on the real one, and gives the size that it then reports.
pub fn show(tab: &Tab, screen: Option<&Screen>) -> Result<[u32; 2]> {
    match screen {
        Some(screen) => {
            // The page divides the size by the user's zoom, which a mobile screen does not have.
            let zoom = if screen.mobile { 1.0 } else { zoom(tab)? };
            let [width, height] =
                [screen.width, screen.height].map(|side| (f64::from(side) * zoom - 0.01).ceil() as u32);
            tab.send::<Value>("Emulation.setDeviceMetricsOverride", json!(Screen { width, height, ..*screen }))?
        }
        None => tab.send("Emulation.clearDeviceMetricsOverride", json!({}))?,
    };
    size(tab)
}

/// As [`show`], until another is chosen.
pub fn choose(tab: &Tab, screen: Option<&Screen>) -> Result<[u32; 2]> {
    let size = show(tab, screen)?;
    tab.store(KEY, &screen).map(|()| size)
}

pub fn size(tab: &Tab) -> Result<[u32; 2]> {
    tab.main_frame().call_isolated(include_str!("settled.js"), ())
}
