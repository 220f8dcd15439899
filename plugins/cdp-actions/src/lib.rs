//! Tools that look at and act on the tabs of a running browser.

pub mod look;

use tabscope_sdk::prelude::*;

pack!(
    name = "cdp-actions",
    needs = [page_observe, page_interact, page_script, browser_control, secrets, state, tools, write_files],
    tools = [
        // Look
        look::perceive::perceive,
    ],
);
