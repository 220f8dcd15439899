//! From a trace to a live browser, and from a live browser to a test.
//!
//! The trace is read by the playwright-trace pack, and input is sent by cdp-actions. What is here is
//! Playwright's meaning of selectors, actions and assertions.

/// A script from `scripts/` that takes the helpers of `reading.js` as its first argument, and then any further scripts.
macro_rules! script {
    ($name:literal $(, $further:literal)*) => {
        concat!(
            "function (...rest) { return (", include_str!(concat!("../scripts/", $name)),
            ").call(this, (", include_str!("../scripts/reading.js"), ")(), ",
            $(include_str!(concat!("../scripts/", $further)), ", ",)*
            "...rest) }",
        )
    };
}

mod export;
mod replay;
mod selector;
mod volatile;

tabscope_sdk::pack!(
    name = "reproduce",
    needs = [read_files, write_files, page_observe, page_interact, page_script, browser_control, secrets, tools],
    tools = [replay::reproduce_trace, export::export_test],
    instructions =
        "When a test fails only in CI, start the app and call reproduce_trace; call it again to prove a fix.",
    skill = include_str!("skill.md"),
);
