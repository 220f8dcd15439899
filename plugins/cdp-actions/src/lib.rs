//! Tools that look at and act on the tabs of a running browser.

pub mod look;
pub mod tune;

use tabscope_sdk::prelude::*;

pack!(
    name = "cdp-actions",
    needs = [page_observe, page_interact, page_script, browser_control, secrets, state, tools, write_files],
    tools = [
        // Look
        look::perceive::perceive,
        look::status::status,
        look::summary::summary,
        look::text::text,
        look::html::html,
        look::frame::frame,
        look::console::console,
        look::storage::cookies,
        look::storage::checkpoint,
        look::cascade::cascade,
        look::pictures::shot,
        look::pictures::elshot,
        look::pictures::difference::diff_shot,
        look::responsive::responsive_audit,
        // Tune
        tune::viewport::viewport,
        tune::inject::inject,
        tune::emulate::emulate,
        tune::mock::mock,
        tune::netlog::netlog,
        tune::vitals::vitals,
    ],
);
