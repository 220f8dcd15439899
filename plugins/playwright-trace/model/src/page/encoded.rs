//! Playwright's encoding of a DOM: a text, `[TAG, {attributes}, ...children]`, or a back-reference `[[k, n]]`.
//!
//! It is scanned here, not deserialised, so that texts stay where they lie and depth needs no stack.

use std::borrow::Cow;
use std::ops::Range;

use super::snapshots::Found;
use crate::json::{string_end, string_values, unquote};
use crate::{Error, Result, limits};

/// Node `node` of the snapshot `back` places earlier in the same frame.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub back: u32,
    pub node: u32,
}

struct Node {
    /// The literal of a text, or of an element's tag.
    literal: Range<u32>,
    /// Where an element's attributes end; they follow its tag. 0 for a text.
    attributes_end: u32,
    children: Range<u32>,
}

/// A snapshot's own nodes, children before parents, which is how back-references number them.
pub(crate) struct Encoded {
    pub root: Item,
    nodes: Vec<Node>,
    children: Vec<Item>,
}

pub(super) fn too_deep() -> Error {
    Error::TooLarge(format!("has a page that nests more than {} elements, which is the limit", limits::NESTING))
}

impl Encoded {
    /// None if it is malformed.
    pub fn parse(json: &str) -> Result<Option<Self>> {
        let mut scanner = Scanner { json: json.as_bytes(), at: 0, open: Vec::new() };
        let parsed = scanner.scan();
        if scanner.open.len() > limits::NESTING { Err(too_deep()) } else { Ok(parsed) }
    }

    pub fn has(&self, node: u32) -> bool {
        (node as usize) < self.nodes.len()
    }

    pub fn len(&self) -> u32 {
        self.nodes.len() as u32
    }

    pub fn weight(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>() + self.children.capacity() * size_of::<Item>()
    }
}

struct Scanner<'a> {
    json: &'a [u8],
    at: usize,
    /// Elements whose children are being read, each with where those start among the pending items.
    open: Vec<(Node, usize)>,
}

impl Scanner<'_> {
    fn scan(&mut self) -> Option<Encoded> {
        let (mut nodes, mut children, mut pending) = (Vec::new(), Vec::new(), Vec::new());
        while !self.open.is_empty() || pending.is_empty() {
            let finished = match self.peek()? {
                b'"' => Node { literal: self.string()?, attributes_end: 0, children: 0..0 },
                b']' => {
                    self.at += 1;
                    let (element, first) = self.open.pop()?;
                    let start = children.len() as u32;
                    children.extend(pending.drain(first..));
                    Node { children: start..children.len() as u32, ..element }
                }
                _ => {
                    self.expect(b'[')?;
                    if self.peek()? == b'[' {
                        // Within one snapshot, only a finished node can be meant. So no reference is cyclic.
                        let item = self.reference()?;
                        let dangling = item.back == 0 && item.node as usize >= nodes.len();
                        pending.push(if dangling { Item { back: 0, node: u32::MAX } } else { item });
                    } else {
                        let element = self.element()?;
                        self.open.push((element, pending.len()));
                        (self.open.len() <= limits::NESTING).then_some(())?;
                    }
                    continue;
                }
            };
            pending.push(Item { back: 0, node: nodes.len() as u32 });
            nodes.push(finished);
        }
        Some(Encoded { root: pending[0], nodes, children })
    }

    fn element(&mut self) -> Option<Node> {
        let literal = self.string()?;
        if self.peek()? == b'{' {
            while self.peek()? != b'}' {
                match self.peek()? {
                    b'"' => _ = self.string()?,
                    _ => self.at += 1,
                }
            }
            self.at += 1;
        }
        Some(Node { literal, attributes_end: self.at as u32, children: 0..0 })
    }

    fn reference(&mut self) -> Option<Item> {
        self.expect(b'[')?;
        let item = Item { back: self.number()?, node: self.number()? };
        self.expect(b']')?;
        self.expect(b']')?;
        Some(item)
    }

    fn number(&mut self) -> Option<u32> {
        self.peek().filter(u8::is_ascii_digit)?;
        let mut number = 0u32;
        while let Some(digit) = self.json.get(self.at).filter(|byte| byte.is_ascii_digit()) {
            number = number.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
            self.at += 1;
        }
        Some(number)
    }

    fn string(&mut self) -> Option<Range<u32>> {
        self.peek().filter(|byte| *byte == b'"')?;
        let start = self.at;
        self.at = string_end(self.json, start)?;
        Some(start as u32..self.at as u32)
    }

    fn expect(&mut self, byte: u8) -> Option<()> {
        (self.peek()? == byte).then(|| self.at += 1)
    }

    /// The next byte that is no separator.
    fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.json.get(self.at)? {
                b',' | b' ' | b'\t' | b'\r' | b'\n' => self.at += 1,
                byte => return Some(byte),
            }
        }
    }
}

impl<'a> Found<'a> {
    fn record(&self) -> &'a Node {
        &self.encoded.nodes[self.node as usize]
    }

    pub fn is_text(&self) -> bool {
        self.record().attributes_end == 0
    }

    /// A text's content, or an element's tag.
    pub fn data(&self) -> Cow<'a, str> {
        let literal = &self.record().literal;
        unquote(&self.json[literal.start as usize..literal.end as usize])
    }

    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> + use<'a> {
        let node = self.record();
        let object = self.json.get(node.literal.end as usize..node.attributes_end as usize).unwrap_or_default();
        string_values(object).map(|value| (value.key, unquote(value.literal)))
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    pub fn children(&self) -> &'a [Item] {
        let children = &self.record().children;
        &self.encoded.children[children.start as usize..children.end as usize]
    }
}
