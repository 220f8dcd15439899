//! Long answers, one reply at a time.

use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets;

use super::fence::Fenced;
use super::{REPLY_BYTES, counted};

/// A stretch of text, and the origin to fence it with if it is from a frame of another site.
pub type Passage<'p> = (Option<&'p str>, String);

/// The part of a text that starts `offset` bytes in, and the call for the rest.
pub fn text_page(tab: &Tab, head: &str, passages: &[Passage], offset: usize) -> Result<Reply> {
    let masked = secrets::mask_all(&passages.iter().map(|(_, text)| text.clone()).collect::<Vec<_>>());
    let total: usize = masked.iter().map(String::len).sum();
    if offset > 0 && offset >= total {
        return Err(Error::invalid(format!("offset {offset} is past the end: there are {}", counted(total, "byte"))));
    }
    let mut reply = Fenced::new(tab);
    reply.push(None, head);
    let (mut passed, mut end, mut room) = (0, offset, REPLY_BYTES);
    for ((origin, _), text) in passages.iter().zip(&masked) {
        let start = text.floor_char_boundary(end.saturating_sub(passed));
        if start < text.len() {
            room = room.saturating_sub(Fenced::BYTES);
            let shown = first_part(&text[start..], room);
            reply.push(*origin, shown.trim_end_matches('\n'));
            (end, room) = (passed + start + shown.len(), room - shown.len());
            if start + shown.len() < text.len() {
                reply.push(None, &format!("… {}", counted(total - end, "more byte")));
                return Ok(Reply::text(reply.finish()).next(Next::again().with("offset", end)));
            }
        }
        passed += text.len();
    }
    Ok(Reply::text(reply.finish()))
}

/// As much of a text as fits, ending with a line if one ends late enough.
fn first_part(text: &str, room: usize) -> &str {
    if text.len() <= room {
        return text;
    }
    let fits = &text[..text.floor_char_boundary(room)];
    fits.rfind('\n').filter(|&end| end > room / 2).map_or(fits, |end| &fits[..=end])
}

/// The newest entries that fit, oldest first, leaving out the last `offset`; and the call for the earlier ones.
pub fn newest(head: String, entries: &[String], offset: usize) -> Reply {
    let entries = &entries[..entries.len().saturating_sub(offset)];
    let mut size = 0;
    let fits = |entry: &&String| {
        size += entry.len() + 1;
        size <= REPLY_BYTES
    };
    let earlier = entries.len().saturating_sub(entries.iter().rev().take_while(fits).count().max(1));
    let mut lines = vec![head];
    lines.extend((earlier > 0).then(|| format!("… {earlier} earlier")));
    lines.extend_from_slice(&entries[earlier..]);
    let next = (earlier > 0).then(|| Next::again().with("offset", offset + entries.len() - earlier));
    next.into_iter().fold(Reply::text(lines.join("\n")), Reply::next)
}
