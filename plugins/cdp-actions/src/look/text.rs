//! `text`: what the page says.

use std::collections::HashMap;

use tabscope_aria::{Display, Dom, Kind, NodeId, Page, Step};
use tabscope_sdk::prelude::*;
use tabscope_view::{Snapshot, View};

use super::fence::Fenced;
use super::paging::{Passage, text_page};
use super::{find, headline};

#[derive(Args)]
pub struct Text {
    /// Only this element: a ref or CSS selector.
    #[arg(positional)]
    element: Option<Locator>,
    /// Only the main content, without navigation and sidebars.
    auto: bool,
    /// Bytes to skip.
    #[arg(default = 0)]
    offset: usize,
}

/// Read the page's visible text.
#[tool(read_only, unsafe_full, follow_url)]
pub fn text(tab: &Tab, args: Text) -> Result<Reply> {
    let element = args.element.as_ref().map(|element| find(tab, element)).transpose()?;
    let snapshot = Snapshot::take(tab)?;
    let view = View::new(&snapshot, false)?;
    let root = match element {
        Some(element) => view.rendered(&element)?,
        None if args.auto => main_content(&view.page),
        None => Dom::ROOT,
    };
    let mut passages = read(&view, root, args.auto);
    if passages.is_empty() {
        passages.push((None, "There is no visible text.".to_owned()));
    }
    text_page(tab, &headline(tab, &view.title), &passages, args.offset)
}

fn is_surrounding(page: &Page, node: NodeId) -> bool {
    matches!(page.role(node), "banner" | "complementary" | "contentinfo" | "dialog" | "navigation" | "search")
}

/// The page's `main` landmark; else its one article; else the element whose children hold most of its prose.
fn main_content(page: &Page) -> NodeId {
    let dom = page.dom();
    let (mut mains, mut articles, mut prose) = (Vec::new(), Vec::new(), HashMap::<NodeId, usize>::new());
    let mut walk = dom.walk(Dom::ROOT);
    while let Some(step) = walk.next() {
        let Step::Enter(node) = step else { continue };
        match page.role(node) {
            _ if !page.is_rendered(node) || is_surrounding(page, node) => walk.pass(node),
            "iframe" | "link" => walk.pass(node),
            "main" => mains.push(node),
            "article" => articles.push(node),
            "text" => {
                let mut blocks = dom.ancestors(node).take(8).filter(|&up| dom.display(up) == Display::Block);
                if let Some(holder) = blocks.nth(1) {
                    *prose.entry(holder).or_default() += dom.content(node).trim().len();
                }
            }
            _ => {}
        }
    }
    let total: usize = prose.values().sum();
    let densest = prose.into_iter().find(|(_, length)| length * 3 > total * 2).map(|(node, _)| node);
    let only_article = articles.first().copied().filter(|_| articles.len() == 1);
    mains.first().copied().or(only_article).or(densest).unwrap_or(Dom::ROOT)
}

/// The text in a node: a line for each block, with a table's cells parted by tabs.
fn read<'v>(view: &'v View, root: NodeId, main_only: bool) -> Vec<Passage<'v>> {
    let (page, dom) = (&view.page, view.page.dom());
    let mut passages: Vec<Passage> = Vec::new();
    // The widest gap that is due before the next word.
    let mut gap = "";
    let widen = |gap: &mut &'static str, to: &'static str| {
        *gap = ["\n", "\t", " "].into_iter().find(|wider| [*gap, to].contains(wider)).unwrap_or_default();
    };
    let mut verbatim = dom.ancestors(root).filter(|&up| dom.tag(up) == "pre").count();
    let mut walk = dom.walk(root);
    while let Some(step) = walk.next() {
        let (Step::Enter(node) | Step::Leave(node)) = step;
        let entering = step == Step::Enter(node);
        let skipped = || !page.is_rendered(node) || (main_only && node != root && is_surrounding(page, node));
        if entering && skipped() {
            walk.pass(node);
            continue;
        }
        match (dom.tag(node), dom.display(node)) {
            ("td" | "th", _) => widen(&mut gap, "\t"),
            ("br", _) | (_, Display::Block) => widen(&mut gap, "\n"),
            (_, Display::InlineBlock) => widen(&mut gap, " "),
            _ => {}
        }
        if dom.tag(node) == "pre" {
            verbatim = if entering { verbatim + 1 } else { verbatim - 1 };
        }
        if !entering || !page.is_visible(node) {
            continue;
        }
        let (content, as_is) = match (dom.kind(node), dom.tag(node)) {
            (Kind::Text, _) => (dom.content(node).to_owned(), verbatim > 0),
            (_, "input" | "select" | "textarea") => {
                walk.pass(node);
                (page.value(node).unwrap_or_default() + " ", false)
            }
            _ => match view.closed_frames.get(&node) {
                Some(why) => (format!(" (frame: {why}) "), false),
                None => continue,
            },
        };
        let origin = Fenced::origin(view.frame(node));
        for (at, word) in content.split(|letter: char| !as_is && letter.is_whitespace()).enumerate() {
            widen(&mut gap, if at > 0 { " " } else { "" });
            match passages.last_mut() {
                _ if word.is_empty() => continue,
                Some((open, text)) if *open == origin => text.extend([gap, word]),
                _ => passages.push((origin, word.to_owned())),
            }
            gap = "";
        }
    }
    passages
}
