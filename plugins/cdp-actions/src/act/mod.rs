//! The tools that act on a page, and what they share. None claims what it has not seen happen.

/// A script from `scripts/` that takes the helpers of `dom.js` as its first argument, and then any further scripts.
macro_rules! script {
    ($name:literal $(, $further:literal)*) => {
        &$crate::act::with_helpers(include_str!(concat!("scripts/", $name)), &[$(include_str!(concat!("scripts/", $further))),*])
    };
}

mod aftermath;
mod aim;
pub mod browser;
pub mod click;
mod described;
pub mod dialogs;
pub mod evaluate;
mod field;
pub mod fill;
pub mod journal;
mod keys;
mod loading;
pub mod locate;
pub mod modal;
pub mod navigate;
pub mod pointer;
mod popup;
pub mod press;
mod reaction;
mod readback;
pub mod scroll;
pub mod select;
pub mod steps;
pub mod tabs;
pub mod upload;
pub mod wait;
mod watch;

use std::collections::BTreeMap;

use tabscope_sdk::prelude::*;

/// What helps after a failure of that kind, in this pack or any other.
pub fn remedies() -> BTreeMap<String, Next> {
    let look = || Next::tool("perceive");
    let remedies = [
        ("no-browser", Next::tool("doctor")),
        ("approval-denied", Next::tool("doctor")),
        ("awaiting-approval", Next::again().note("once the user has chosen Allow")),
        ("browser-disconnected", Next::tool("list")),
        ("browser-running", Next::tool("list")),
        ("no-tab", Next::tool("list")),
        ("tab-closed", Next::tool("list")),
        ("tab-crashed", Next::tool("reload")),
        ("unresponsive", Next::tool("list").note("then open the page again in a new tab")),
        ("still-loading", Next::tool("waitfor").note("waits for the page to load")),
        ("native-dialog", Next::tool("dialog").with("answer", "dismiss").note("or accept, if that is wanted")),
        ("no-element", look()),
        ("stale-ref", look()),
        ("frame-gone", look()),
    ];
    remedies.into_iter().map(|(kind, next)| (kind.to_owned(), next)).collect()
}

fn with_helpers(script: &str, further: &[&str]) -> String {
    let (dom, further) =
        (include_str!("scripts/dom.js"), further.iter().flat_map(|script| [script, ","]).collect::<String>());
    format!("function (...rest) {{ return ({script}).call(this, ({dom})(), {further} ...rest) }}")
}

/// A call to a tool on this tab.
fn on(tab: &Tab, tool: &str) -> Next {
    Next::tool(tool).with("target", tab.id())
}
