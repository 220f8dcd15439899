//! `viewport`: the size of the page's window.

use tabscope_aria::{Change, diff};
use tabscope_sdk::prelude::*;

use super::not_applied;
use super::screen::{self, Screen};
use crate::look::{counted, outline_lines};

const SHOWN_CHANGES: usize = 16;

#[derive(Args)]
pub struct Viewport {
    /// WxH such as 390x844, or "reset". Omit to read the size.
    #[arg(positional)]
    size: Option<String>,
}

/// Set the page's viewport size until reset, and show what that changed.
#[tool(input, alias = "resize")]
pub fn viewport(tab: &Tab, args: Viewport) -> Result<Reply> {
    let wanted = args.size.as_deref().filter(|&size| size != "reset").map(Screen::parse).transpose()?;
    tab.take_turn(None)?;
    if args.size.is_none() {
        let [width, height] = screen::size(tab)?;
        return Ok(Reply::text(format!("Viewport {width}x{height}")));
    }
    let before = outline_lines(tab)?;
    let [width, height] = screen::choose(tab, wanted.as_ref())?;
    if let Some(wanted) = wanted.filter(|wanted| [wanted.width, wanted.height] != [width, height]) {
        return Err(not_applied(
            tab,
            format!("the page reports {width}x{height}, not {wanted}; the tab's zoom may not allow that size"),
        ));
    }

    let after = outline_lines(tab)?;
    let changes = diff(&before, &after);
    let verb = if wanted.is_some() { "set" } else { "reset" };
    let mut lines = vec![format!("Viewport {verb} to {width}x{height}"), "Verdict: continue".to_owned()];
    lines.extend(changes.iter().take(SHOWN_CHANGES).map(|change| match *change {
        Change::Removed(index) => format!("- {}", before[index]),
        Change::Added(index) => format!("+ {}", after[index]),
    }));
    lines.extend(
        (changes.len() > SHOWN_CHANGES).then(|| format!("… {}", counted(changes.len() - SHOWN_CHANGES, "more change"))),
    );
    Ok(Reply::text(lines.join("\n")))
}
