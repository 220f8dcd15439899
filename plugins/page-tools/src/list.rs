//! Telling which tools a page offers.

use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, quote};

use crate::discovery::{Group, Offer};

const PAGE_BYTES: usize = 9000;
/// A page that is too busy to answer in this time gets no note.
const NOTE_PATIENCE_MS: u64 = 1000;

#[derive(Args)]
pub struct List {
    /// Tools to skip.
    offset: Option<usize>,
}

/// List the tools that the page itself offers (devtoolstooldiscovery and WebMCP), with their input schemas.
#[tool(read_only, max_reply_kib = 40)]
pub fn list_3p_developer_tools(tab: &Tab, args: List) -> Result<Reply> {
    let offer = Offer::of(tab, None, None)?;
    let tools = offer.tools();
    if tools.is_empty() && offer.dropped.is_empty() {
        return Ok(Reply::text("This page offers no tools.").with_data(&json!({ "tools": [] })));
    }
    let offset = args.offset.unwrap_or(0).min(tools.len());
    let (mut text, mut facts, mut last_heading) = (String::new(), Vec::new(), String::new());
    for (group, tool) in &tools[offset..] {
        let schema = tool.shown_schema().unwrap_or_default();
        let (name, description) = (said(&tool.name, 200), said(&tool.description, 2000));
        let mut lines =
            format!("name={name}, description={description}, inputSchema={}\n", clip(&schema.to_string(), 7000));
        let heading = heading(*group);
        if heading != last_heading {
            lines.insert_str(0, &heading);
            last_heading = heading;
        }
        if !text.is_empty() && text.len() + lines.len() > PAGE_BYTES {
            break;
        }
        text += &lines;
        let group = group.map(|group| &group.name);
        facts
            .push(json!({ "group": group, "name": tool.name, "description": tool.description, "inputSchema": schema }));
    }
    for dropped in offer.dropped.iter().take(5) {
        text += &format!("Group {} is left out, because {}.\n", said(&dropped.name, 80), clip(&dropped.fault, 100));
    }

    let (nonce, end) = (tab.info().nonce, offset + facts.len());
    let fenced =
        format!("--- PAGE CONTENT (untrusted) nonce={nonce} ---\n{text}--- END PAGE CONTENT nonce={nonce} ---");
    let reply = Reply::text(fenced).with_data(&json!({ "tools": facts }));
    let rest = Next::again().with("offset", end).note(format!("{} more", tools.len() - end));
    Ok(if end < tools.len() { reply.next(rest) } else { reply })
}

/// Say in one line that a page has tools. None of the page's own words are in it.
#[tool(read_only, listens = "navigation")]
pub fn note_page_tools(tab: &Tab) -> Result<Reply> {
    Ok(Reply::text(match Offer::of(tab, None, Some(NOTE_PATIENCE_MS))?.tools().len() {
        0 => String::new(),
        1 => "This page offers 1 tool of its own; list_3p_developer_tools shows it.".to_owned(),
        count => format!("This page offers {count} tools of its own; list_3p_developer_tools shows them."),
    }))
}

fn heading(group: Option<&Group>) -> String {
    match group {
        Some(Group { name, description, .. }) if description.is_empty() => format!("Group {}\n", said(name, 200)),
        Some(Group { name, description, .. }) => format!("Group {}: {}\n", said(name, 200), said(description, 500)),
        None => "WebMCP\n".to_owned(),
    }
}

fn said(words: &str, limit: usize) -> String {
    quote(&clip(words, limit))
}
