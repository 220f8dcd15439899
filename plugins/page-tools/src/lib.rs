//! The tools that a page itself offers: by Chrome's `devtoolstooldiscovery` event, and by WebMCP.

mod discovery;
mod execute;
mod list;
mod schema;
mod webmcp;

use tabscope_sdk::pack;

pack!(
    name = "page-tools",
    needs = [page_observe, page_interact, page_script],
    tools = [list::list_3p_developer_tools, execute::execute_3p_developer_tool, list::note_page_tools],
    skill = include_str!("skill.md"),
);
