//! The tree as a short text: no hosts, like siblings folded, and the deepest levels left out if need be.

use serde::Deserialize;
use tabscope_sdk::prelude::*;

use crate::agent::React;
use crate::shapes::{PRODUCTION_NOTE, counted, inline};

/// Siblings of one name that differ inside are shown this many times before the rest are only counted.
const MOST_VARIANTS: usize = 3;
/// A line of only children keeps this many at its end, and whichever have something to tell.
const CHAIN_TAIL: usize = 3;

#[derive(Args)]
pub struct Outline {
    /// Start at this component.
    #[arg(positional, rename = "rootUid")]
    root_uid: Option<String>,
    /// Allow 9 KB, not 3, and show libraries' inner components.
    full: bool,
}

/// Outline a React app as short text: components with uids, repeats folded, Suspense state, Server Components.
///
/// `A > B`: B is A's only child. `×200`: siblings of one shape. `+40`: components below that are not shown.
#[tool(read_only)]
pub fn react_outline(tab: &Tab, args: Outline) -> Result<Reply> {
    let react = React::new(tab);
    let answers = react.ask_all::<Answer>("outline", &json!({ "rootUid": args.root_uid, "libraries": args.full }))?;
    if answers.is_empty() {
        return Err(react.nothing_found(args.root_uid.as_deref()));
    }
    let production = answers.iter().all(|(_, answer)| answer.production);
    let hidden: usize = answers.iter().map(|(_, answer)| answer.hidden).sum();
    let mut tree = Tree { branches: vec![Branch::default()], whole_chains: args.full };
    for (frame, answer) in answers {
        tree.graft(answer.branches, frame.info().parent.is_some().then(|| inline(&frame.info().url)));
    }
    let (mut lines, cut) = tree.lines(if args.full { 9000 } else { 2500 });
    lines.extend(cut.then(|| "+N counts components that are not shown; give a uid as rootUid to see them.".to_owned()));
    lines.extend(
        (hidden > 0).then(|| format!("Inside libraries: {}, which `full` shows.", counted(hidden, "component"))),
    );
    lines.extend(production.then(|| PRODUCTION_NOTE.to_owned()));
    lines.extend(react.left_out());
    Ok(Reply::text(lines.join("\n")))
}

/// The parent's index, name, mark, uid, count and size.
type Row = (usize, String, String, Option<String>, usize, usize);

#[derive(Deserialize)]
struct Answer {
    /// Level by level. The first stands for the document.
    branches: Vec<Row>,
    /// How many components were left out as a library's own.
    hidden: usize,
    production: bool,
}

#[derive(Default)]
struct Branch {
    name: String,
    mark: String,
    uid: Option<String>,
    /// How many siblings have this shape.
    count: usize,
    /// How many components are below each.
    size: usize,
    children: Vec<usize>,
}

impl Branch {
    fn label(&self) -> String {
        let mut label = inline(&self.name);
        label.extend((self.count > 1).then(|| format!(" ×{}", self.count)));
        label.extend(self.uid.as_ref().map(|uid| format!(" {}", inline(uid))));
        label.extend((!self.mark.is_empty()).then(|| format!(" [{}]", self.mark)));
        label
    }

    fn components(&self) -> usize {
        self.count * (1 + self.size)
    }
}

/// The first branch stands for the tab.
struct Tree {
    branches: Vec<Branch>,
    whole_chains: bool,
}

struct Line {
    text: String,
    depth: usize,
    /// The branch whose children go below it.
    last: Option<usize>,
    /// How many components below it have no line.
    unseen: usize,
    below: Vec<usize>,
}

impl Tree {
    fn graft(&mut self, rows: Vec<Row>, frame: Option<String>) {
        let shift = self.branches.len() - 1;
        for (parent, name, mut mark, uid, count, size) in rows.into_iter().skip(1) {
            let (index, parent) = (self.branches.len(), if parent == 0 { 0 } else { parent + shift });
            if let (0, Some(url)) = (parent, &frame) {
                mark = format!("in frame {url}");
            }
            let branch = Branch { name, mark, uid, count, size, children: Vec::new() };
            if parent == 0 {
                self.branches[0].size += branch.components();
            }
            self.branches[parent].children.push(index);
            self.branches.push(branch);
        }
    }

    /// The lines that fit, chosen level by level, and whether anything was left out.
    fn lines(&self, mut room: usize) -> (Vec<String>, bool) {
        const UNSEEN_BYTES: usize = 4;
        let mut lines =
            vec![Line { text: String::new(), depth: 0, last: Some(0), unseen: self.branches[0].size, below: vec![] }];
        let mut next = 0;
        while let Some(&Line { last, depth, .. }) = lines.get(next) {
            // No one list may take all the room while other lines wait to be opened.
            let mut share = if next + 1 < lines.len() { room * 2 / 3 } else { room };
            for (line, components) in last.map(|last| self.children(last, depth + 1)).unwrap_or_default() {
                let bytes = line.text.len() + 2 * depth + 1 + if line.unseen > 0 { UNSEEN_BYTES } else { 0 };
                if bytes > share {
                    break;
                }
                (share, room) = (share - bytes, room - bytes);
                let index = lines.len();
                lines[next].unseen = lines[next].unseen.saturating_sub(components);
                lines[next].below.push(index);
                lines.push(line);
            }
            next += 1;
        }

        let mut printed = Vec::new();
        let mut pending: Vec<_> = lines[0].below.iter().rev().collect();
        while let Some(Line { text, depth, unseen, below, .. }) = pending.pop().map(|&index| &lines[index]) {
            let unseen = if *unseen > 0 { format!(" +{unseen}") } else { String::new() };
            printed.push(format!("{}{text}{unseen}", "  ".repeat(depth - 1)));
            pending.extend(below.iter().rev());
        }
        printed.extend((lines[0].unseen > 0).then(|| format!("+{}", lines[0].unseen)));
        (printed, lines.iter().any(|line| line.unseen > 0))
    }

    /// A line for each child, with the number of components that it accounts for.
    fn children(&self, parent: usize, depth: usize) -> Vec<(Line, usize)> {
        let children = &self.branches[parent].children;
        let mut lines = Vec::new();
        for (place, &child) in children.iter().enumerate() {
            let branch = &self.branches[child];
            let alike = |other: &&Branch| other.name == branch.name && other.mark == branch.mark;
            let siblings = || children.iter().map(|&index| &self.branches[index]);
            match siblings().take(place).filter(alike).count() {
                earlier if earlier < MOST_VARIANTS => lines.push((self.chain(child, depth), branch.components())),
                MOST_VARIANTS => {
                    let rest: Vec<_> = siblings().skip(place).filter(alike).collect();
                    let count: usize = rest.iter().map(|branch| branch.count).sum();
                    let text =
                        format!("{} ×{count} more, in {}", inline(&branch.name), counted(rest.len(), "other shape"));
                    let line = Line { text, depth, last: None, unseen: 0, below: Vec::new() };
                    lines.push((line, rest.iter().map(|branch| branch.components()).sum()));
                }
                _ => {}
            }
        }
        lines
    }

    /// A branch and its line of only children.
    fn chain(&self, first: usize, depth: usize) -> Line {
        let (mut chain, mut last) = (vec![&self.branches[first]], first);
        while let [only] = self.branches[last].children[..]
            && self.branches[only].components() == self.branches[last].size
        {
            chain.push(&self.branches[only]);
            last = only;
        }
        let telling = |branch: &Branch| branch.count > 1 || !matches!(branch.mark.as_str(), "" | "memo");
        let (mut labels, mut skipped) = (Vec::new(), Vec::new());
        for (place, branch) in chain.iter().enumerate() {
            if !self.whole_chains && place > 1 && place + CHAIN_TAIL < chain.len() && !telling(branch) {
                skipped.push(branch.label());
                continue;
            }
            if skipped.len() > 2 {
                skipped = vec![format!("({} wrappers)", skipped.len())];
            }
            labels.append(&mut skipped);
            labels.push(branch.label());
        }
        Line { text: labels.join(" > "), depth, last: Some(last), unseen: self.branches[last].size, below: Vec::new() }
    }
}
