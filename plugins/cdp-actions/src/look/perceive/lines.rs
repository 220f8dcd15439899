//! Choosing the lines of an outline: by search, by depth, and by folding what repeats.

use tabscope_aria::{Tree, collapse, indent};

use super::Perceive;
use crate::look::meaning::Meanings;
use crate::look::{REPLY_BYTES, clip};

/// How many of a run of like rows stay, tried in turn until the page fits one reply.
const KEPT_ROWS: [usize; 4] = [usize::MAX, 25, 10, 3];
/// A dropdown can be set without seeing every option.
const KEPT_OPTIONS: usize = 12;
/// Room for ` @12345`.
pub const REF_BYTES: usize = 7;

pub enum Line {
    /// A node of the outline, after a mark.
    Node(&'static str, usize),
    /// The nodes from `start` to `end` are left out. They are inside `parent`, which gets a ref.
    Fold { parent: usize, start: usize, end: usize },
    /// A line of an earlier outline.
    Removed(String),
}

pub struct Outline {
    pub tree: Tree,
    /// Each node's line, without its ref.
    pub texts: Vec<String>,
    ends: Vec<usize>,
}

impl Outline {
    pub fn new(tree: Tree) -> Self {
        Self { texts: tree.lines(&clip), ends: tree.ends(), tree }
    }

    pub fn select(&self, args: &Perceive, meanings: &mut Meanings) -> Vec<Line> {
        let nodes = &self.tree.nodes;
        if args.search.is_some() || args.interactive {
            let found = args.search.as_ref().map(|text| self.search(text, meanings));
            let is_wanted = |&index: &usize| {
                found.as_ref().is_none_or(|found| found[index])
                    && (!args.interactive || nodes[index].control || nodes[index].role == "iframe")
            };
            return (0..nodes.len()).filter(is_wanted).map(|index| Line::Node("", index)).collect();
        }
        let mut lines = Vec::new();
        for kept in KEPT_ROWS {
            lines = self.fold(kept, args.depth.unwrap_or(usize::MAX), args.scope.is_some());
            if lines.iter().map(|line| self.size(line)).sum::<usize>() <= REPLY_BYTES {
                break;
            }
        }
        lines
    }

    /// About how many bytes a line takes, and never fewer.
    pub fn size(&self, line: &Line) -> usize {
        match *line {
            Line::Node(mark, index) => {
                let node = &self.tree.nodes[index];
                mark.len()
                    + indent(node.depth).len()
                    + self.texts[index].len()
                    + usize::from(node.control) * REF_BYTES
                    + 1
            }
            Line::Fold { .. } => 100,
            Line::Removed(ref text) => text.len() + 3,
        }
    }

    /// Marks the nodes that have a text or are in a row that has it, with their ancestors, and all of a matching row.
    fn search(&self, text: &str, meanings: &mut Meanings) -> Vec<bool> {
        let wanted = collapse(text).to_lowercase();
        let has = |text: &str| text.to_lowercase().contains(&wanted);
        let nodes = &self.tree.nodes;
        let mut found = vec![false; nodes.len()];
        let (mut ancestors, mut whole_until) = (Vec::<usize>::new(), 0);
        for (index, node) in nodes.iter().enumerate() {
            ancestors.truncate(node.depth);
            let row = node.source.filter(|_| node.control).and_then(|control| meanings.rows.anchor(control));
            if has(&node.name) || has(&node.value) || row.is_some_and(|row| has(&row.says)) {
                let is_row = |&at: &usize| matches!(&*nodes[at].role, "listitem" | "row");
                let whole =
                    ancestors.last().copied().filter(is_row).filter(|&row| self.ends[row] - row < 20).unwrap_or(index);
                for &ancestor in ancestors.iter().rev() {
                    if std::mem::replace(&mut found[ancestor], true) {
                        break;
                    }
                }
                found[whole..index].fill(true);
                whole_until = whole_until.max(self.ends[whole]);
            }
            found[index] = index < whole_until;
            ancestors.push(index);
        }
        found
    }

    /// The outline down to `depth`, with at most `kept` of each run of like siblings. A scope shows all its own children.
    fn fold(&self, kept: usize, depth: usize, scoped: bool) -> Vec<Line> {
        let nodes = &self.tree.nodes;
        let mut lines = Vec::new();
        // For each level: the latest node on it, and how many like it came in a row.
        let mut runs: Vec<(usize, usize)> = Vec::new();
        let mut index = 0;
        while let Some(node) = nodes.get(index) {
            let like_before = runs.get(node.depth).filter(|(previous, _)| nodes[*previous].role == node.role);
            let count = like_before.map_or(1, |(_, count)| count + 1);
            runs.truncate(node.depth);
            let is_option = node.role == "option" && !node.control;
            let limit = if is_option { kept.min(KEPT_OPTIONS) } else { kept };
            let repeats = count > limit && node.role != "text" && !(scoped && node.depth == 1);
            if let Some(&(parent, _)) = runs.last().filter(|_| repeats || node.depth >= depth) {
                let mut end = index;
                while end < self.ends[parent] && (node.depth >= depth || nodes[end].role == node.role) {
                    end = self.ends[end];
                }
                if end - index > 1 || node.depth >= depth {
                    lines.push(Line::Fold { parent, start: index, end });
                    index = end;
                    continue;
                }
            }
            lines.push(Line::Node("", index));
            runs.push((index, count));
            index += 1;
        }
        lines
    }
}
