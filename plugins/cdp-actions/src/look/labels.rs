//! Finding elements by what a person would call them.

use std::collections::HashSet;

use tabscope_aria::{Dom, Kind, NodeId, Page, Tree, collapse, is_control};
use tabscope_sdk::prelude::*;
use tabscope_view::{Snapshot, View};

use super::meaning::Meanings;

const SUGGESTIONS: usize = 3;

pub struct Labelled {
    /// Its ref.
    pub number: u64,
    /// Such as `button "Save"`.
    pub shown: String,
}

/// The visible elements that go by that label: the controls with exactly that name, else with that name in
/// any case and spacing, else the innermost elements with that text. What is behind a modal dialog comes last.
pub fn labelled(tab: &Tab, label: &str) -> Result<Vec<Labelled>> {
    let (exact, wanted) = (collapse(label), loosely(label));
    choose(tab, |page| {
        let named: Vec<_> = controls(page).filter(|(_, name)| !wanted.is_empty() && loosely(name) == wanted).collect();
        let exactly = named.iter().filter(|(_, name)| *name == exact).map(|(node, _)| *node).collect();
        let written = with_text(page, &wanted);
        let verbatim = written.iter().copied().filter(|&node| page.text(node) == exact).collect();
        let tiers: [Vec<NodeId>; 4] = [exactly, named.iter().map(|(node, _)| *node).collect(), verbatim, written];
        let exposed = tiers.iter().map(|tier| tier.iter().copied().filter(|&node| !page.is_hidden(node)).collect());
        exposed.chain(tiers.iter().cloned()).find(|tier: &Vec<_>| !tier.is_empty()).unwrap_or_default()
    })
}

/// A few controls whose names resemble that label, the nearest first.
pub fn near(tab: &Tab, label: &str) -> Result<Vec<Labelled>> {
    let wanted = letter_pairs(label);
    choose(tab, |page| {
        let mut scored: Vec<_> = controls(page)
            .map(|(node, name)| {
                let pairs = letter_pairs(&name);
                let shared = 100 * pairs.intersection(&wanted).count();
                // Half for being alike, half for one holding the other.
                (shared / pairs.len().max(wanted.len()) + shared / pairs.len().min(wanted.len()), node)
            })
            .filter(|&(score, _)| score >= 80)
            .collect();
        scored.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        scored.into_iter().take(SUGGESTIONS).map(|(_, node)| node).collect()
    })
}

fn choose(tab: &Tab, pick: impl Fn(&Page) -> Vec<NodeId>) -> Result<Vec<Labelled>> {
    let snapshot = Snapshot::take(tab)?;
    let view = View::new(&snapshot, false)?;
    let mut picked = pick(&view.page);
    picked.dedup();
    if picked.is_empty() {
        return Ok(Vec::new());
    }
    let mut meanings = Meanings::new(&view, &Tree::of(&view.page, Dom::ROOT));
    let (nodes, shown): (Vec<_>, Vec<_>) = picked.into_iter().map(|node| meanings.ref_node(node)).unzip();
    Ok(tab.assign_refs(nodes)?.into_iter().zip(shown).map(|(number, shown)| Labelled { number, shown }).collect())
}

fn is_operable(page: &Page, node: NodeId) -> bool {
    is_control(page.role(node)) && page.is_visible(node) && !page.is_in_dropdown(node)
}

/// Each control with its name, and again with its placeholder.
fn controls(page: &Page) -> impl Iterator<Item = (NodeId, String)> {
    let operable = page.dom().subtree(Dom::ROOT).filter(|&node| is_operable(page, node));
    operable.flat_map(|node| [page.name(node)].into_iter().chain(page.placeholder(node)).map(move |name| (node, name)))
}

/// A label without its case, its spaces, and the marks that forms put after it.
fn loosely(label: &str) -> String {
    let letters: String = label.split_whitespace().flat_map(str::chars).flat_map(char::to_lowercase).collect();
    let bare = letters.trim_end_matches(['*', ':', '：', '…', '.']);
    if bare.is_empty() { letters } else { bare.replace('’', "'") }
}

fn letter_pairs(text: &str) -> HashSet<(char, char)> {
    let padded = format!(" {} ", loosely(text));
    padded.chars().zip(padded.chars().skip(1)).collect()
}

/// The innermost elements whose text is that, or the controls that they are part of.
fn with_text(page: &Page, wanted: &str) -> Vec<NodeId> {
    let dom = page.dom();
    let order: Vec<_> = dom.subtree(Dom::ROOT).collect();
    // Counting letters first spares reading the text of every element, which would be quadratic.
    let mut letters = vec![0; dom.nodes().len()];
    let mut all_in_one_child = vec![0; dom.nodes().len()];
    for &node in order.iter().rev().filter(|&&node| page.is_rendered(node)) {
        if page.is_visible(node) {
            letters[node.index()] += dom.content(node).chars().filter(|letter| !letter.is_whitespace()).count();
        }
        let Some(parent) = dom.parent(node).filter(|_| !dom.tag(node).starts_with("::")) else { continue };
        letters[parent.index()] += letters[node.index()];
        if dom.kind(node) != Kind::Text && dom.tag(node) != "slot" {
            all_in_one_child[parent.index()] = letters[node.index()].max(all_in_one_child[parent.index()]);
        }
    }
    let length = wanted.chars().count();
    order
        .into_iter()
        .filter(|&node| {
            let count = letters[node.index()];
            (length.max(1)..=length + 3).contains(&count) && all_in_one_child[node.index()] < count
        })
        .filter(|&node| !matches!(dom.tag(node), "" | "::after" | "::before" | "slot") && !page.is_in_dropdown(node))
        .filter(|&node| loosely(&page.text(node)) == wanted)
        .map(|node| {
            [node].into_iter().chain(dom.ancestors(node)).take(8).find(|&up| is_operable(page, up)).unwrap_or(node)
        })
        .collect()
}
