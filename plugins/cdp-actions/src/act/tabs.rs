//! Listing and closing tabs.

use tabscope_sdk::browser::{self, TabOperation, TabSummary};
use tabscope_sdk::prelude::*;

use super::described::{address, brief};
use crate::look::REPLY_BYTES;

#[derive(Args)]
pub struct List {
    /// Skip this many tabs.
    #[arg(default = 0)]
    offset: usize,
}

/// List the browser's tabs without touching any. * marks the current one.
#[tool(read_only, unsafe_full)]
pub fn list(args: List) -> Result<Reply> {
    let tabs = browser::tabs()?;
    if tabs.is_empty() {
        return Ok(Reply::text("The browser has no tab").with_data(&tabs).next("open"));
    }
    if args.offset >= tabs.len() {
        return Err(Error::invalid(format!("there are only {} tabs", tabs.len())));
    }
    let mut size = 0;
    let fits = |line: &String| {
        size += line.len() + 1;
        size <= REPLY_BYTES
    };
    let lines: Vec<_> = tabs[args.offset..].iter().map(line).take_while(fits).collect();
    let end = args.offset + lines.len();
    let reply = Reply::text(lines.join("\n")).with_data(&&tabs[args.offset..end]);
    Ok(if end < tabs.len() {
        reply.next(Next::again().with("offset", end).note(format!("{} more", tabs.len() - end)))
    } else {
        reply
    })
}

fn line(tab: &TabSummary) -> String {
    let mark = if tab.current { "*" } else { "" };
    match &tab.withheld {
        Some(why) => format!("{}{mark} (withheld: {why})", tab.id),
        None if tab.url.is_empty() => format!("{}{mark} (no document yet)", tab.id),
        None => format!("{}{mark} {} {}", tab.id, brief(&tab.title), address(&tab.url)),
    }
}

/// Close a tab. Unsaved work in it is lost.
#[tool(navigate, destructive)]
pub fn closetab(tab: &Tab) -> Result<Reply> {
    tab.perform::<()>(&TabOperation::Close)?;
    Ok(Reply::text(format!("Closed tab {} ({})", tab.id(), address(&tab.url()))))
}
