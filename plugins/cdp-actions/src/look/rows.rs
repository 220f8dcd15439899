//! Which row a control is in, and what tells that row from the others.
//!
//! A list that reuses its nodes leaves a "Delete" button in place while its row comes to stand for another
//! item. The row's anchor shows that, and is chosen so that a ticking price or time does not.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};
use tabscope_aria::{Kind, NodeId, Page, Step, collapse, is_control};

use super::{clip_to, fingerprint};

/// How much of a row is read. `meaning.js` is passed the first two.
pub const MAX_TEXTS: usize = 24;
pub const MAX_NODES: usize = 400;
const MAX_LEVELS: usize = 24;

/// The texts by which a row is known.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Anchor {
    /// How many levels above the control the row is.
    #[serde(rename = "l")]
    pub levels: usize,
    /// Their places among the row's texts.
    #[serde(rename = "p")]
    places: Vec<usize>,
    /// Whether prices and times in them count, for want of anything else.
    #[serde(rename = "x")]
    exact: bool,
    #[serde(rename = "f")]
    pub fingerprint: u32,
    #[serde(rename = "s")]
    pub says: String,
}

impl Anchor {
    fn new(texts: &[String], places: Vec<usize>, exact: bool) -> Self {
        let mut anchor = Self { levels: 0, places, exact, fingerprint: 0, says: String::new() };
        let words = anchor.words_in(texts);
        (anchor.fingerprint, anchor.says) = (fingerprint(&words), clip_to(&words, 60));
        anchor
    }

    /// What stands in the anchor's places now, given the row's texts.
    pub fn words_in(&self, texts: &[String]) -> String {
        let found = self.places.iter().filter_map(|&place| texts.get(place));
        found.map(|text| if self.exact { collapse(text) } else { steady(text) }).collect::<Vec<_>>().join(" | ")
    }

    pub fn holds(&self, texts: &[String]) -> bool {
        fingerprint(&self.words_in(texts)) == self.fingerprint
    }
}

/// A text without its prices, percentages and times.
pub fn steady(text: &str) -> String {
    #[rustfmt::skip]
    const UNITS: [&str; 30] = [
        "%", "$", "€", "£", "¥", "円", "usd", "eur", "ms", "s", "sec", "second", "m", "min", "minute", "h", "hr", "hour",
        "d", "day", "week", "am", "pm", "ago", "kb", "mb", "gb", "秒前", "分前", "時間前",
    ];
    let is_unit = |word: &str| {
        let word = word.trim_matches(['(', ')', ',', '.']);
        let one = word.strip_suffix('s').filter(|one| one.len() > 1).unwrap_or(word);
        !one.is_empty() && UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(one))
    };
    let mut words = text.split_whitespace().peekable();
    let mut kept = String::with_capacity(text.len());
    let mut ticking = false;
    while let Some(word) = words.next() {
        let is_digit = |byte: u8| byte.is_ascii_digit();
        ticking = match word.bytes().position(is_digit).zip(word.bytes().rposition(is_digit)) {
            Some((first, last)) => {
                let (before, number, after) = (&word[..first], &word[first..=last], &word[last + 1..]);
                let is_amount = !before.contains(char::is_alphabetic) && number.matches('.').count() == 1;
                is_amount
                    || number.contains(':')
                    || [before.trim_start_matches(['+', '-']), after].into_iter().any(is_unit)
                    || words.peek().is_some_and(|next| is_unit(next))
            }
            None => ticking && is_unit(word),
        };
        if !ticking {
            kept.extend([if kept.is_empty() { "" } else { " " }, word]);
        }
    }
    kept
}

/// Whether what is inside such an element has no part in a label or a row's texts.
pub fn is_opaque(tag: &str) -> bool {
    matches!(tag, "::after" | "::before" | "iframe" | "script" | "select" | "style" | "textarea")
}

/// A row's texts in their order, shown or not, each with its first node. `meaning.js` lists the same.
pub fn texts_of(page: &Page, row: NodeId) -> (Vec<String>, Vec<NodeId>) {
    let dom = page.dom();
    let mut found: Vec<(String, NodeId)> = Vec::new();
    let (mut walk, mut budget, mut joins) = (dom.walk(row), MAX_NODES, false);
    while let Some(step) = walk.next().filter(|_| budget > 0) {
        let (Step::Enter(node) | Step::Leave(node)) = step;
        let is_text = dom.kind(node) == Kind::Text;
        if step == Step::Enter(node) {
            budget -= 1;
            match (dom.tag(node), found.last_mut()) {
                (_, Some((last, _))) if is_text && joins => last.push_str(dom.content(node)),
                _ if is_text => found.push((dom.content(node).to_owned(), node)),
                ("img", _) => found.push((dom.attribute(node, "alt").unwrap_or_default().to_owned(), node)),
                ("input", _) if page.input_type(node) == "text" => {
                    found.push((page.value(node).unwrap_or_default(), node))
                }
                (tag, _) if is_opaque(tag) => walk.pass(node),
                _ => {}
            }
        }
        joins = is_text;
    }
    found.into_iter().filter(|(text, _)| !text.trim().is_empty()).take(MAX_TEXTS).unzip()
}

/// A row's anchor, and the node of its first text.
type Choice = Option<(Anchor, NodeId)>;

pub struct Rows<'p, 'a> {
    page: &'p Page<'a>,
    /// Elements of no particular role that hold the same control as a sibling does.
    alike: HashSet<NodeId>,
    chosen: HashMap<NodeId, Choice>,
}

impl<'p, 'a> Rows<'p, 'a> {
    /// `controls` are all those of the page, each with a fingerprint of its role and name.
    pub fn new(page: &'p Page<'a>, controls: &[(NodeId, u32)]) -> Self {
        let dom = page.dom();
        let mut counts: HashMap<u32, usize> = HashMap::new();
        controls.iter().for_each(|&(_, label)| *counts.entry(label).or_default() += 1);
        let (mut first_holder, mut alike) = (HashMap::new(), HashSet::new());
        for &(control, label) in controls.iter().filter(|(_, label)| counts[label] > 1) {
            for holder in dom.ancestors(control).take(MAX_LEVELS) {
                let first = *first_holder.entry((dom.parent(holder), dom.tag(holder), label)).or_insert(holder);
                if first != holder {
                    alike.extend([first, holder]);
                }
            }
        }
        Self { page, alike, chosen: HashMap::new() }
    }

    /// The anchor of the nearest row that says more than the control does itself.
    pub fn anchor(&mut self, control: NodeId) -> Option<Anchor> {
        let (page, dom) = (self.page, self.page.dom());
        let outwards = std::iter::once(control).chain(dom.ancestors(control));
        for (levels, row) in outwards.take_while(|&row| dom.kind(row) == Kind::Element).take(MAX_LEVELS).enumerate() {
            if !self.is_row(row) {
                continue;
            }
            if !self.chosen.contains_key(&row) {
                self.choose_among_twins(row);
            }
            let Some((anchor, text)) = &self.chosen[&row] else { continue };
            let is_own =
                is_control(page.role(control)) && dom.ancestors(*text).take(MAX_LEVELS).any(|up| up == control);
            // What is typed into one field of a row must not take the refs of its other fields away.
            let is_typed = dom.tag(*text) == "input" && page.value(control).is_some();
            if !is_own && !is_typed {
                return Some(Anchor { levels, ..anchor.clone() });
            }
        }
        None
    }

    fn is_row(&self, node: NodeId) -> bool {
        self.alike.contains(&node)
            || self.page.dom().tag(node) == "li"
            || matches!(self.page.role(node), "alertdialog" | "article" | "dialog" | "listitem" | "row")
    }

    /// Chooses for a row and all its siblings at once.
    fn choose_among_twins(&mut self, row: NodeId) {
        let (page, dom) = (self.page, self.page.dom());
        let siblings = dom.children(dom.parent(row).unwrap_or(row));
        let twins = siblings.filter(|&twin| dom.tag(twin) == dom.tag(row) && self.is_row(twin));
        let twins: Vec<_> = twins.map(|twin| (twin, texts_of(page, twin))).collect();
        let columns = |read| Columns::new(twins.iter().map(|(_, (texts, _))| &texts[..]), read);
        let (calm, exact) = (columns(steady), LazyCell::new(|| columns(collapse)));
        for (at, (twin, (texts, nodes))) in twins.iter().enumerate() {
            let places =
                || (0..texts.len()).filter(|&place| page.is_visible(nodes[place]) && !calm.rows[at][place].is_empty());
            let in_control = |place: &usize| {
                let mut holders = std::iter::once(nodes[*place]).chain(dom.ancestors(nodes[*place])).take(4);
                holders.any(|node| matches!(page.role(node), "button" | "textbox"))
            };
            let has_letters = |place: &usize| calm.rows[at][*place].contains(char::is_alphabetic);
            let has_digits = |place: &usize| calm.rows[at][*place].contains(char::is_numeric);
            let telling = || places().filter(|&place| calm.tells(at, place));
            let said = || telling().filter(|place| !in_control(place));
            let first = said().find(|&place| !calm.repeats[place]).or_else(|| said().next());
            let (places, is_exact) = match first.or_else(|| telling().next().filter(|_| twins.len() > 1)) {
                Some(first) if has_letters(&first) => (vec![first], false),
                // A bare number may be no more than the row's position.
                Some(first) => {
                    ([first].into_iter().chain(said().find(|p| has_letters(p) && !has_digits(p))).collect(), false)
                }
                None => {
                    let figure = (0..texts.len()).find(|&place| twins.len() > 1 && exact.tells(at, place));
                    let words = places().filter(|place| !in_control(place) && !has_digits(place)).take(3);
                    (figure.into_iter().chain(words).collect(), figure.is_some())
                }
            };
            let text = places.first().map(|&place| nodes[place]);
            self.chosen.insert(*twin, text.map(|text| (Anchor::new(texts, places, is_exact), text)));
        }
        self.chosen.entry(row).or_default();
    }
}

/// The texts of sibling rows, compared place by place.
struct Columns {
    rows: Vec<Vec<String>>,
    /// By row and place, whether another row says the same there.
    shared: Vec<[bool; MAX_TEXTS]>,
    /// Whether any two rows say the same in that place, as they do in a column of statuses.
    repeats: [bool; MAX_TEXTS],
}

impl Columns {
    fn new<'t>(rows: impl Iterator<Item = &'t [String]>, read: fn(&str) -> String) -> Self {
        let rows: Vec<Vec<_>> = rows.map(|texts| texts.iter().map(|text| read(text)).collect()).collect();
        let (mut shared, mut repeats) = (vec![[false; MAX_TEXTS]; rows.len()], [false; MAX_TEXTS]);
        let mut first_rows = HashMap::with_capacity(rows.iter().map(Vec::len).sum());
        for (row, texts) in rows.iter().enumerate() {
            for (place, text) in texts.iter().enumerate() {
                let first = *first_rows.entry((place, text)).or_insert(row);
                if first != row {
                    (shared[first][place], shared[row][place], repeats[place]) = (true, true, true);
                }
            }
        }
        Self { rows, shared, repeats }
    }

    fn tells(&self, row: usize, place: usize) -> bool {
        !self.shared[row][place]
    }
}
