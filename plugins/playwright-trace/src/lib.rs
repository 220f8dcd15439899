//! Tools that read Playwright traces. The format itself is the business of `trace_model`.

#[macro_use]
mod object;

mod analysis;
mod input;
mod report;
mod secrets;
mod show;
mod tools;

use tools::{
    causes, compare, element, inspect, network, page, performance, pictures, replay, scrub, search, triage, trim,
};

tabscope_sdk::pack!(
    name = "playwright-trace",
    needs = [read_files, write_files, secrets],
    tools = [
        triage::triage,
        inspect::get_trace_summary,
        inspect::get_test_metadata,
        inspect::get_action_timeline,
        inspect::get_console_errors,
        inspect::extract_trace_metadata_strict,
        network::get_filtered_network_logs,
        network::get_trace_request,
        search::search_trace,
        element::get_element_state_at_failure,
        element::map_locator_to_source,
        page::get_aria_accessibility_tree,
        page::get_dom_mutation_delta,
        page::correlate_dom_and_network,
        pictures::get_screenshot_at_failure,
        pictures::extract_critical_frames,
        network::analyze_race_conditions,
        causes::get_causal_chain_for_failure,
        causes::generate_error_signature,
        compare::compare_traces,
        performance::detect_performance_anomalies,
        trim::trim_trace_archive,
        scrub::scrub_trace,
        replay::get_replay_script,
    ],
    instructions = "For a failed Playwright test, call triage on its trace.zip, or on a whole test-results or \
        playwright-report folder. Go on to the other trace tools only if it names no cause. Their times are \
        milliseconds since the trace began, and action_index is an index from get_action_timeline.",
    skill = include_str!("skill.md"),
);
