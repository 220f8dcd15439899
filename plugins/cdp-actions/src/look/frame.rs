//! `frame`: the tab's frames.

use tabscope_aria::indent;
use tabscope_sdk::browser::FrameInfo;
use tabscope_sdk::prelude::*;

use super::{clip_to, counted, origin_of, quoted};

/// List the tab's frames as a tree.
#[tool(read_only, unsafe_full, follow_url)]
pub fn frame(tab: &Tab) -> Result<Reply> {
    let frames = tab.info().frames;
    let mut lines = vec![format!("Tab {} has {}", tab.id(), counted(frames.len(), "frame"))];
    let mut pending: Vec<_> = frames.first().map(|main| (0, main)).into_iter().collect();
    while let Some((depth, frame)) = pending.pop() {
        lines.push(format!("{}{}", indent(depth), describe(frame)));
        let children = frames.iter().rev().filter(|child| child.parent.as_ref() == Some(&frame.id));
        pending.extend(children.map(|child| (depth + 1, child)));
    }
    Ok(Reply::text(lines.join("\n")))
}

fn describe(frame: &FrameInfo) -> String {
    if let Some(reason) = &frame.withheld {
        return format!("{} (withheld: {reason})", origin_of(&frame.url));
    }
    let name = if frame.name.is_empty() { String::new() } else { format!(" name={}", quoted(&frame.name, 60)) };
    format!("{}{name}{}", clip_to(&frame.url, 200), if frame.cross_site { " [cross-site]" } else { "" })
}
