//! See inside a running Angular app, through the debugging functions that its development builds publish.
//!
//! The scripts in `page/` collect facts. The modules here rank and word them.

mod component;
mod injectors;
mod page;
mod profile;
mod signals;
mod tree;
mod which;

use tabscope_sdk::pack;

const INSTRUCTIONS: &str = "Angular tools need a development build, and no setup or reload. Start with angular_tree, \
    or angular_which for an element on screen. A component is named by the ref or selector of any element of its own.";

pack!(
    name = "angular",
    // Only the steps of `angular_profile` need the last two.
    needs = [page_observe, page_script, page_interact, tools],
    tools = [
        tree::angular_tree,
        which::angular_which,
        component::angular_component,
        signals::angular_signals,
        injectors::angular_injectors,
        profile::angular_profile,
    ],
    instructions = INSTRUCTIONS,
);
