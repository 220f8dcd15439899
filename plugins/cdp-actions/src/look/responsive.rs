//! `responsive_audit`: how the layout holds up at several sizes.

use tabscope_sdk::prelude::*;

use super::findings::{self, Finding};
use super::{pictures, str_of};
use crate::tune::screen::{self, Screen};

const SIZES: [&str; 3] = ["390x844", "768x1024", "1280x800"];
const MAX_SIZES: usize = 8;
/// The widest screen that is taken to be a phone or a tablet.
const TOUCH_WIDTH: u32 = 1024;

#[derive(Args)]
pub struct ResponsiveAudit {
    /// Sizes as WxH. Default: a phone, a tablet and a laptop.
    viewport: Vec<String>,
    /// Add a screenshot of each.
    shots: bool,
}

/// Check the layout at several sizes for overflow, cut-off text and small targets. Restores the size.
#[tool(input, foreground)]
pub fn responsive_audit(tab: &Tab, args: ResponsiveAudit) -> Result<Reply> {
    let sizes: Vec<_> = args.viewport.iter().flat_map(|sizes| sizes.split(',')).collect();
    let sizes = if sizes.is_empty() { &SIZES[..] } else { &sizes };
    if sizes.len() > MAX_SIZES {
        return Err(Error::invalid(format!("{} sizes are too many: the limit is {MAX_SIZES}", sizes.len())));
    }
    let screens = sizes.iter().map(|size| Screen::parse(size)).collect::<Result<Vec<_>>>()?;
    tab.take_turn(None)?;
    let audited = audit(tab, &screens, args.shots);
    screen::show(tab, Screen::chosen(tab)?.as_ref())?;
    audited
}

fn audit(tab: &Tab, screens: &[Screen], shots: bool) -> Result<Reply> {
    let (mut lines, mut pictures, mut adapts) = (Vec::new(), Vec::new(), true);
    for screen in screens {
        screen::show(tab, Some(screen))?;
        let found = findings::gather(tab, include_str!("responsive.js"), (screen.width <= TOUCH_WIDTH,))?;
        let Some((page, faults)) = found.split_first() else { continue };
        adapts = page.facts["adapts"] == true;
        let verdict = match page.facts["overflow"].as_i64() {
            Some(overflow @ 1..) => format!("scrolls sideways by {overflow}px"),
            _ if faults.is_empty() => "ok".to_owned(),
            _ => "fits".to_owned(),
        };
        lines.push(format!("{}: {verdict}", str_of(&page.facts["size"])));
        lines.extend(faults.chunk_by(|one, other| one.facts["kind"] == other.facts["kind"]).map(describe));
        pictures.extend(shots.then(|| pictures::capture(tab, None)).transpose()?);
    }
    if !adapts {
        lines.push("The page has no viewport meta tag, so a phone lays it out 980px wide and shrinks it.".to_owned());
    }
    Ok(pictures.into_iter().fold(Reply::text(lines.join("\n")), |reply, png| reply.and_image(pictures::PNG, png)))
}

fn describe(kind: &[Finding]) -> String {
    let each = kind.iter().map(|one| format!("{} {}", one.element().unwrap_or_default(), str_of(&one.facts["detail"])));
    format!(
        "  {} ({}): {}",
        str_of(&kind[0].facts["kind"]),
        kind[0].facts["count"],
        each.collect::<Vec<_>>().join("; ")
    )
}
