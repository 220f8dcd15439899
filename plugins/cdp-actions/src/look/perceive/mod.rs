//! `perceive`: the page as an outline, with a ref for each control.

mod changes;
mod lines;
mod render;

use tabscope_aria::{Dom, Tree};
use tabscope_sdk::prelude::*;
use tabscope_view::{Snapshot, View};

use self::changes::Baseline;
use self::lines::Outline;
use self::render::Renderer;
use super::console::messages;
use super::meaning::Meanings;
use super::{find, headline};

#[derive(Args)]
pub struct Perceive {
    /// Only this element: a ref or CSS selector.
    #[arg(short = 's')]
    scope: Option<Locator>,
    /// Levels to show.
    #[arg(short = 'd', min = 1)]
    depth: Option<usize>,
    /// Controls only.
    #[arg(short = 'i')]
    interactive: bool,
    /// Also give refs to clickable things that have no role.
    #[arg(short = 'C')]
    clickables: bool,
    /// Only the parts that contain this text.
    search: Option<String>,
    /// Only what changed since the last perceive.
    since_action: bool,
    /// Lines to skip.
    #[arg(default = 0)]
    offset: usize,
}

/// Outline the page, with a @ref for each control. Includes shadow DOM and frames.
///
/// A ref stays with its element for as long as that stands for the same thing. On a page too long for
/// one reply, repeated rows are folded; --scope and --search reach them.
#[tool(read_only, unsafe_full, follow_url)]
pub fn perceive(tab: &Tab, args: Perceive) -> Result<Reply> {
    if args.since_action && (args.scope.is_some() || args.search.is_some()) {
        return Err(Error::invalid("since_action compares the whole page, so it takes no scope or search"));
    }
    let scope = args.scope.as_ref().map(|scope| find(tab, scope)).transpose()?;
    let baseline = if args.since_action { Baseline::load(tab)? } else { None };
    let clickables = baseline.as_ref().map_or(args.clickables, |baseline| baseline.clickables);
    let snapshot = Snapshot::take(tab)?;
    let view = View::new(&snapshot, clickables)?;
    let whole = Outline::new(Tree::of(&view.page, Dom::ROOT));
    let mut meanings = Meanings::new(&view, &whole.tree);
    let present = Baseline::new(tab, &view, &whole, &mut meanings, clickables);

    let mut head = vec![headline(tab, &view.title)];
    head.extend(messages::count_line(tab)?);
    let comparable = baseline.filter(|baseline| baseline.document == present.document);
    if args.since_action && comparable.is_none() {
        head.push("There is no earlier perceive of this document to compare with, so this is all of it.".to_owned());
    }

    let scoped = scope.map(|element| view.rendered(&element)).transpose()?;
    let scoped = scoped.map(|node| Outline::new(Tree::of(&view.page, node)));
    let outline = scoped.as_ref().unwrap_or(&whole);
    let (lines, nothing) = match &comparable {
        Some(baseline) => (baseline.changes(&present), "Nothing has changed since the last perceive."),
        None if args.search.is_some() => (outline.select(&args, &mut meanings), "Nothing on the page has that text."),
        None => (outline.select(&args, &mut meanings), "There is nothing to show."),
    };
    if lines.is_empty() {
        head.push(nothing.to_owned());
    }
    let renderer = Renderer { tab, view: &view, outline, flat: args.interactive || comparable.is_some() };
    let page = renderer.page(head, &lines, args.offset, &mut meanings)?;
    // The later pages of a difference need the same baseline as its first.
    if comparable.is_none() || page.is_last {
        present.store(tab)?;
    }
    Ok(page.reply)
}
