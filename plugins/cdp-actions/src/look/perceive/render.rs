//! One reply's worth of an outline, with its refs and fences.

use std::collections::HashSet;

use tabscope_aria::{indent, quote};
use tabscope_sdk::browser::RefNode;
use tabscope_sdk::prelude::*;
use tabscope_view::View;

use super::lines::{Line, Outline};
use crate::look::fence::Fenced;
use crate::look::meaning::Meanings;
use crate::look::{REPLY_BYTES, clip, counted};

pub struct Renderer<'r, 'a> {
    pub tab: &'r Tab,
    pub view: &'r View<'a>,
    pub outline: &'r Outline,
    /// The lines come without their ancestors, so a control with a namesake says which row it is in.
    pub flat: bool,
}

pub struct Rendered {
    pub reply: Reply,
    pub is_last: bool,
}

/// A line that is ready but for the number of its ref.
struct Draft<'l> {
    line: &'l Line,
    wants: Option<RefNode>,
    note: String,
}

impl Renderer<'_, '_> {
    pub fn page(&self, head: Vec<String>, lines: &[Line], offset: usize, meanings: &mut Meanings) -> Result<Rendered> {
        if offset > 0 && offset >= lines.len() {
            return Err(Error::invalid(format!(
                "offset {offset} is past the end: there are {}",
                counted(lines.len(), "line")
            )));
        }
        let namesakes = self.namesakes();
        let mut drafts = Vec::new();
        let (mut size, mut fenced) = (0, None);
        for line in &lines[offset..] {
            let draft = self.draft(line, &namesakes, meanings);
            let origin = self.fence_of(line);
            size += self.outline.size(line) + draft.note.len() + if origin == fenced { 0 } else { Fenced::BYTES };
            if size > REPLY_BYTES && !drafts.is_empty() {
                break;
            }
            fenced = origin;
            drafts.push(draft);
        }

        let wanted: Vec<_> = drafts.iter().filter_map(|draft| draft.wants.clone()).collect();
        let mut numbers = if wanted.is_empty() { Vec::new() } else { self.tab.assign_refs(wanted)? }.into_iter();
        let mut text = Fenced::new(self.tab);
        head.iter().for_each(|line| text.push(None, line));
        let mut first_fold = None;
        for draft in &drafts {
            let number = draft.wants.as_ref().and_then(|_| numbers.next());
            first_fold = first_fold.or(number.filter(|_| matches!(draft.line, Line::Fold { .. })));
            text.push(self.fence_of(draft.line), &(self.print(draft.line, number) + &draft.note));
        }

        let end = offset + drafts.len();
        let next = if end < lines.len() {
            text.push(None, &format!("… {}", counted(lines.len() - end, "more line")));
            Some(Next::again().with("offset", end))
        } else {
            let anew = Next::again().with("offset", Value::Null).with("depth", Value::Null);
            let unfold = |number| anew.with("scope", format!("@{number}"));
            first_fold.map(|number| unfold(number).note("what is folded; or find a row with search"))
        };
        let reply = Reply::text(text.finish());
        Ok(Rendered { reply: next.into_iter().fold(reply, Reply::next), is_last: end == lines.len() })
    }

    fn namesakes(&self) -> HashSet<&str> {
        let mut seen = HashSet::new();
        let controls = self.outline.tree.nodes.iter().filter(|node| self.flat && node.control);
        controls.map(|node| node.name.as_str()).filter(|name| !seen.insert(*name)).collect()
    }

    fn draft<'l>(&self, line: &'l Line, namesakes: &HashSet<&str>, meanings: &mut Meanings) -> Draft<'l> {
        let nodes = &self.outline.tree.nodes;
        let mut draft = Draft { line, wants: None, note: String::new() };
        match *line {
            Line::Node(_, index) => {
                let Some(source) = nodes[index].source else { return draft };
                if let Some(why) = self.view.closed_frames.get(&source) {
                    draft.note = format!(" ({why})");
                } else if nodes[index].control {
                    draft.wants = Some(meanings.ref_node(source).0);
                    let row = namesakes.contains(nodes[index].name.as_str()).then(|| meanings.rows.anchor(source));
                    draft.note = row.flatten().map(|row| format!(" in {}", quote(&row.says))).unwrap_or_default();
                }
            }
            Line::Fold { parent, .. } => {
                draft.wants = nodes[parent].source.map(|node| self.view.ref_node(node, String::new()))
            }
            Line::Removed(_) => {}
        }
        draft
    }

    fn print(&self, line: &Line, number: Option<u64>) -> String {
        let nodes = &self.outline.tree.nodes;
        let margin = |index: usize| if self.flat { "" } else { indent(nodes[index].depth) };
        match *line {
            Line::Node(mark, index) if number.is_some() => {
                [mark, margin(index), &nodes[index].line(&clip, number)].concat()
            }
            Line::Node(mark, index) => [mark, margin(index), &self.outline.texts[index]].concat(),
            Line::Fold { start, end, .. } => {
                let (first, folded) = (&nodes[start], &nodes[start..end]);
                let siblings = folded.iter().filter(|node| node.depth == first.depth);
                let what = if siblings.clone().all(|node| node.role == first.role) { &first.role } else { "item" };
                let controls = match folded.iter().filter(|node| node.control).count() {
                    0 => String::new(),
                    count => format!(" with {}", counted(count, "control")),
                };
                let what = counted(siblings.count(), &format!("more {what}"));
                format!("{}… {what}{controls}: scope @{}", margin(start), number.unwrap_or_default())
            }
            Line::Removed(ref text) => format!("- {text}"),
        }
    }

    fn fence_of(&self, line: &Line) -> Option<&str> {
        let (Line::Node(_, index) | Line::Fold { start: index, .. }) = *line else { return None };
        Fenced::origin(self.view.frame(self.outline.tree.nodes[index].source?))
    }
}
