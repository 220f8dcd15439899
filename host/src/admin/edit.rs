//! Changes to the text of `plugins.toml` that leave its comments and layout alone.

use std::cmp::Reverse;
use std::ops::Range;

use toml_edit::{Array, Document, DocumentMut, Item, RawString, Table, TableLike, TomlError, Value};

use crate::failure::{Failure, Result};

pub struct Text {
    document: DocumentMut,
    has_crlf: bool,
}

impl Text {
    pub fn parse(text: &str) -> Result<Self> {
        Ok(Self { document: text.parse().map_err(unreadable)?, has_crlf: text.contains("\r\n") })
    }

    pub fn render(&self) -> String {
        let text = self.document.to_string().replace("\r\n", "\n");
        if self.has_crlf { text.replace('\n', "\r\n") } else { text }
    }

    pub fn set(&mut self, pack: &str, key: &str, value: impl Into<Value>) {
        let (table, mut value) = (self.table(pack), value.into());
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(key, value.into())),
        }
    }

    /// Changes a list entry by entry, since there may be comments between them.
    pub fn set_list(&mut self, pack: &str, key: &str, wanted: &[String]) {
        let Some(list) = self.table(pack).get_mut(key).and_then(Item::as_array_mut) else {
            return self.set(pack, key, Array::from_iter(wanted));
        };
        for index in (0..list.len()).rev() {
            if !wanted.iter().any(|word| list.get(index).and_then(Value::as_str) == Some(word)) {
                remove_entry(list, index);
            }
        }
        for word in wanted {
            if list.iter().all(|entry| entry.as_str() != Some(word)) {
                list.push(word);
            }
        }
    }

    /// Deletes lines, because with an item toml_edit would delete the comments above it, which may be about
    /// the whole file or the table before.
    pub fn remove(&mut self, pack: &str) -> Result<()> {
        if let Some(packs) = self.document["packs"].as_inline_table_mut() {
            packs.remove(pack);
            return Ok(());
        }
        let mut text = self.document.to_string();
        let mut spans = spans(&Document::parse(&text).map_err(unreadable)?["packs"][pack]);
        spans.sort_by_key(|span| Reverse(span.start));
        for span in spans {
            let mut start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
            let end = text[span.end..].find('\n').map_or(text.len(), |newline| span.end + newline + 1);
            if text[..start].ends_with("\n\n") && (end == text.len() || text[end..].starts_with('\n')) {
                start -= 1;
            }
            text.replace_range(start..end, "");
        }
        self.document = text.parse().map_err(unreadable)?;
        Ok(())
    }

    fn table(&mut self, pack: &str) -> &mut dyn TableLike {
        let packs = self.document.entry("packs").or_insert_with(|| {
            let mut packs = Table::new();
            packs.set_implicit(true);
            packs.into()
        });
        if packs.is_table() && packs.get(pack).is_none() {
            // The comments at the end of the file stay with what they follow.
            let mut table = Table::new();
            table.decor_mut().set_prefix(format!("{}\n", spelt(Some(self.document.trailing()))));
            table.set_position(isize::MAX);
            self.document.set_trailing("");
            self.document["packs"][pack] = table.into();
        }
        let table = self.document["packs"][pack].or_insert(Value::InlineTable(Default::default()).into());
        table.as_table_like_mut().expect("the file was read as a configuration")
    }
}

/// Of every header and value in it.
fn spans(item: &Item) -> Vec<Range<usize>> {
    let of_table = |table: &Table| {
        let header = table.span().filter(|_| !table.is_dotted() && !table.is_implicit());
        let inner = table.iter().flat_map(|(_, item)| spans(item));
        header.map(|span| span.start..span.start).into_iter().chain(inner).collect::<Vec<_>>()
    };
    match item {
        Item::Table(table) => of_table(table),
        Item::ArrayOfTables(tables) => tables.iter().flat_map(of_table).collect(),
        value => Vec::from_iter(value.span()),
    }
}

/// What stands before an entry includes the comment on the line above, so it passes to the next.
fn remove_entry(list: &mut Array, index: usize) {
    let removed = list.remove(index);
    let around = [removed.decor().prefix(), removed.decor().suffix()].map(spelt).concat();
    let inherit = |own: &str| match (around.contains('#'), own.contains('#')) {
        (true, true) => format!("{around}{}", own.trim_start()),
        (false, true) => own.to_owned(),
        (_, false) => around.clone(),
    };
    match list.get_mut(index) {
        Some(next) => {
            let prefix = inherit(spelt(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
        }
        None if around.contains('#') => list.set_trailing(inherit(spelt(Some(list.trailing())))),
        None => {}
    }
}

fn spelt(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

fn unreadable(error: TomlError) -> Failure {
    Failure::new("config", error.to_string())
}
