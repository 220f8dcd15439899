//! What is new in one snapshot, read without building its page.

use std::borrow::Cow;

use memchr::memmem;

use super::build::{MARKER, VALUE};
use super::snapshots::{Content, Found};
use crate::{Result, Trace};

const INLINE: &[&str] =
    &["A", "ABBR", "B", "CODE", "EM", "I", "MARK", "S", "SMALL", "SPAN", "STRONG", "SUB", "SUP", "TIME", "U"];

impl Trace {
    /// The texts and attributes that a snapshot adds or changes, one a line.
    pub fn new_texts(&self, snapshot: usize) -> Result<String> {
        let Some(own) = self.snapshots.parsed(snapshot)? else {
            return Ok(self.outline(snapshot)?.lines(&str::to_owned).join("\n"));
        };
        let (mut texts, mut attributes) = (String::new(), String::new());
        // None stands for the end of a block.
        let mut stack = vec![(own.encoded.root.back == 0).then_some(Found { node: own.encoded.root.node, ..own })];
        stack.retain(|root| root.is_some_and(|root| own.encoded.has(root.node)));
        let mut visited = vec![false; own.encoded.len() as usize];
        while let Some(next) = stack.pop() {
            let Some(node) = next else {
                end_line(&mut texts);
                continue;
            };
            let data = node.data();
            if node.is_text() {
                push_words(&mut texts, &data);
                continue;
            }
            if node.snapshot != snapshot || data == "STYLE" || std::mem::replace(&mut visited[node.node as usize], true)
            {
                end_line(&mut texts);
                continue;
            }
            if !INLINE.contains(&&*data) {
                end_line(&mut texts);
                stack.push(None);
            }
            for (name, value) in node.attributes().filter(|(name, _)| *name == VALUE || !name.starts_with(MARKER)) {
                if !value.is_empty() && name != "style" && !value.starts_with("data:") {
                    attributes.extend([if name == VALUE { "value" } else { name }, "=\""]);
                    push_words(&mut attributes, &value);
                    attributes.push_str("\"\n");
                }
            }
            for item in node.children().iter().rev() {
                stack.extend(self.snapshots.follow(node, *item)?.map(Some));
            }
        }
        end_line(&mut texts);
        Ok(texts + &attributes)
    }

    /// What password fields ever held.
    pub fn password_values(&self) -> Vec<Cow<'_, str>> {
        self.elements_mentioning(r#""password""#)
            .filter(|element| element.attribute("type").is_some_and(|kind| kind.eq_ignore_ascii_case("password")))
            .flat_map(|field| [VALUE, "value"].map(|name| field.attribute(name)))
            .flatten()
            .collect()
    }

    /// The name and value of every field and `meta` element that was ever recorded. This parses all snapshots.
    pub fn named_values(&self) -> impl Iterator<Item = (Cow<'_, str>, Cow<'_, str>)> {
        self.elements_mentioning("\"").filter_map(|element| {
            let value = match &*element.data() {
                "META" => element.attribute("content"),
                "INPUT" | "TEXTAREA" => element.attribute(VALUE),
                _ => None,
            }?;
            Some((element.attribute("name").or_else(|| element.attribute("id"))?, value))
        })
    }

    /// The elements of those snapshots whose JSON holds a text.
    fn elements_mentioning(&self, text: &'static str) -> impl Iterator<Item = Found<'_>> {
        let finder = memmem::Finder::new(text);
        let mentioning = self.snapshots.list().iter().enumerate().filter(move |(_, snapshot)| {
            matches!(&snapshot.content, Content::Dom { json, .. } if finder.find(json.as_bytes()).is_some())
        });
        let parsed = mentioning.filter_map(|(index, _)| self.snapshots.parsed(index).ok()?);
        parsed
            .flat_map(|own| (0..own.encoded.len()).map(move |node| Found { node, ..own }))
            .filter(|node| !node.is_text())
    }
}

fn push_words(line: &mut String, text: &str) {
    for letter in text.chars() {
        match letter {
            _ if !letter.is_whitespace() => line.push(letter),
            _ if line.is_empty() || line.ends_with([' ', '\n']) => {}
            _ => line.push(' '),
        }
    }
}

fn end_line(texts: &mut String) {
    if texts.ends_with(' ') {
        texts.pop();
    }
    if !texts.is_empty() && !texts.ends_with('\n') {
        texts.push('\n');
    }
}
