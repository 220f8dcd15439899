//! See inside a running React app, with no change to it.
//!
//! The scripts in `page/` form an agent that collects facts in each document. The modules here ask it,
//! and do the shaping, paging, ranking and wording.

mod agent;
mod hooks;
mod inspect;
mod outline;
mod owners;
mod profile;
mod script;
mod shapes;
mod sources;
mod tree;
mod which;

use tabscope_sdk::pack;

const INSTRUCTIONS: &str = "React tools need no setup or reload. Start with react_outline, or react_which for an \
    element on screen. For slowness, react_profile performs the steps and ranks the causes.";

pack!(
    name = "react-devtools",
    // The steps of `react_profile` can do only what this pack may, too.
    needs = [page_observe, page_interact, page_script, browser_control, secrets, state, tools],
    tools = [
        outline::react_outline,
        which::react_which,
        profile::react_profile,
        tree::react_get_component_tree,
        tree::react_find_components,
        inspect::react_get_component_by_uid,
        inspect::react_get_component_by_dom_element,
        tree::react_get_parent_stack,
        owners::react_get_owner_stack,
        owners::react_get_owner_stack_trace,
        sources::react_get_component_source,
        profile::react_start_profiling,
        profile::react_stop_profiling,
        profile::react_get_trace_overview,
        profile::react_get_commit_report,
    ],
    instructions = INSTRUCTIONS,
    skill = include_str!("skill.md"),
);
