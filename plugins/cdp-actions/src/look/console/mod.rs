//! `console`: the current document's messages and exceptions.

pub mod messages;
pub mod wording;

use tabscope_sdk::prelude::*;

use self::messages::{Level, Messages};
use super::{counted, paging};

#[derive(Args)]
pub struct Console {
    /// The least severe level to show.
    level: Option<Level>,
    /// Only entries that contain this text.
    search: Option<String>,
    /// Newest entries to skip.
    #[arg(default = 0)]
    offset: usize,
}

/// Read the current document's console messages and exceptions, with source-mapped locations.
#[tool(read_only, unsafe_full, follow_url)]
pub fn console(tab: &Tab, args: Console) -> Result<Reply> {
    let messages = Messages::after(tab, 0)?;
    let search = args.search.map(|text| text.to_lowercase());
    let wanted = messages.list.iter().filter(|message| {
        args.level.is_none_or(|least| message.level >= least)
            && search.as_ref().is_none_or(|text| wording::text(message).to_lowercase().contains(text))
    });
    let wanted: Vec<_> = wanted.collect();
    let mut head = format!("Console: {} ({})", counted(messages.list.len(), "message"), messages.tally());
    if wanted.len() < messages.list.len() {
        head += &format!(", {} matching", wanted.len());
    }
    if messages.overflowed {
        head += "; older ones were dropped";
    }
    // A search is how to see more of one long message.
    let (letters, frames) = if search.is_some() { (3000, 8) } else { (500, 3) };
    Ok(paging::newest(head, &wording::entries(tab, &wanted, letters, frames), args.offset))
}
