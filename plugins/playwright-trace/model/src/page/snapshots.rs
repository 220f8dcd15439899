//! The index of a trace's snapshots.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::css::Sheet;
use super::encoded::{Encoded, Item};
use crate::{Error, Result, Viewport};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Phase {
    Before,
    /// At the moment of input.
    Action,
    After,
}

impl Phase {
    /// Reads a phase, or an older format's name such as `input@call@9`.
    pub(crate) fn named(name: &str) -> Self {
        match name.split('@').next() {
            Some("before") => Self::Before,
            Some("after") => Self::After,
            _ => Self::Action,
        }
    }
}

/// One frame at one phase of one call.
pub struct Snapshot {
    pub call_id: String,
    pub phase: Phase,
    pub page: Rc<str>,
    pub frame: Rc<str>,
    pub is_main_frame: bool,
    /// A recorded outline has none.
    pub url: Option<String>,
    pub time: f64,
    pub viewport: Option<Viewport>,
    pub(crate) sheet_overrides: Vec<SheetOverride>,
    pub(crate) content: Content,
}

/// A stylesheet that a script has changed. Without an entry, it is as in the frame's snapshot before.
pub(crate) struct SheetOverride {
    pub url: String,
    pub entry: Option<String>,
}

pub(crate) enum Content {
    Dom {
        json: Box<str>,
        encoded: OnceCell<Encoded>,
    },
    /// The entry that holds Playwright's own outline.
    Aria(String),
}

impl Content {
    pub fn dom(json: &str) -> Self {
        Self::Dom { json: json.into(), encoded: OnceCell::new() }
    }
}

impl Snapshot {
    pub(crate) fn of_outline(call_id: String, phase: Phase, page: Rc<str>, time: f64, entry: String) -> Self {
        Self {
            call_id,
            phase,
            frame: page.clone(),
            page,
            is_main_frame: true,
            url: None,
            time,
            viewport: None,
            sheet_overrides: Vec::new(),
            content: Content::Aria(entry),
        }
    }

    /// Such as `after@call@9`.
    pub fn name(&self) -> String {
        let phase = match self.phase {
            Phase::Before => "before",
            Phase::Action => "input",
            Phase::After => "after",
        };
        format!("{phase}@{}", self.call_id)
    }

    pub fn is_dom(&self) -> bool {
        matches!(self.content, Content::Dom { .. })
    }
}

#[derive(Default)]
pub struct Snapshots {
    list: Vec<Snapshot>,
    /// The DOM snapshots of each frame, in the order that back-references count in.
    frames: Vec<Vec<usize>>,
    /// For each snapshot, its frame and its place there.
    places: Vec<(usize, usize)>,
    by_call: FxHashMap<String, Vec<usize>>,
    has_dom: bool,
    /// Parsed stylesheets, by a hash of their text or entry and of the viewport.
    pub(super) sheets: RefCell<FxHashMap<u64, Rc<Sheet>>>,
}

/// A node of some snapshot.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub snapshot: usize,
    pub json: &'a str,
    pub encoded: &'a Encoded,
    pub node: u32,
}

impl Snapshots {
    /// Adds the snapshots of one event file.
    pub(crate) fn extend(&mut self, snapshots: Vec<Snapshot>) {
        let mut frames = FxHashMap::default();
        for snapshot in snapshots {
            let frame = *frames.entry((snapshot.frame.clone(), snapshot.is_dom())).or_insert(self.frames.len());
            if frame == self.frames.len() {
                self.frames.push(Vec::new());
            }
            self.places.push((frame, self.frames[frame].len()));
            self.frames[frame].push(self.list.len());
            self.by_call.entry(snapshot.call_id.clone()).or_default().push(self.list.len());
            self.has_dom |= snapshot.is_dom();
            self.list.push(snapshot);
        }
    }

    /// All of them. Their indexes here are how snapshots are named everywhere.
    pub fn list(&self) -> &[Snapshot] {
        &self.list
    }

    pub fn of_call(&self, id: &str) -> impl Iterator<Item = (usize, &Snapshot)> + use<'_> {
        self.by_call.get(id).into_iter().flatten().map(|index| (*index, &self.list[*index]))
    }

    /// Those of main frames. Recorded outlines count only where there is no DOM.
    pub fn main_frames(&self) -> impl Iterator<Item = (usize, &Snapshot)> {
        self.list.iter().enumerate().filter(|(_, snapshot)| snapshot.is_main_frame && snapshot.is_dom() == self.has_dom)
    }

    /// A snapshot, then the earlier ones of its frame, latest first.
    pub(super) fn history(&self, index: usize) -> impl Iterator<Item = &Snapshot> {
        let (frame, place) = self.places[index];
        self.frames[frame][..=place].iter().rev().map(|index| &self.list[*index])
    }

    /// The snapshot of a child frame that goes with its parent's.
    pub(super) fn of_frame(&self, frame: &str, parent: &Snapshot) -> Option<usize> {
        let is_it = |snapshot: &Snapshot| *snapshot.frame == *frame && !snapshot.is_main_frame;
        let together = self.of_call(&parent.call_id).find(|(_, other)| is_it(other) && other.phase == parent.phase);
        let earlier = || self.list.iter().rposition(|other| is_it(other) && other.time <= parent.time);
        together.map(|(index, _)| index).or_else(earlier)
    }

    /// A DOM snapshot's top node, if it can be found.
    pub(super) fn root(&self, snapshot: usize) -> Result<Option<Found<'_>>> {
        let Some(own) = self.parsed(snapshot)? else { return Ok(None) };
        self.follow(own, own.encoded.root)
    }

    /// The node that an item of `within`'s snapshot stands for. None for a reference to nothing.
    pub(super) fn follow<'a>(&'a self, within: Found<'a>, item: Item) -> Result<Option<Found<'a>>> {
        let (frame, place) = self.places[within.snapshot];
        let holder = match place.checked_sub(item.back as usize) {
            _ if item.back == 0 => Some(within),
            Some(earlier) => self.parsed(self.frames[frame][earlier])?,
            None => None,
        };
        Ok(holder.filter(|holder| holder.encoded.has(item.node)).map(|holder| Found { node: item.node, ..holder }))
    }

    /// Node 0 of a DOM snapshot, which is parsed on first use.
    pub(super) fn parsed(&self, snapshot: usize) -> Result<Option<Found<'_>>> {
        let Content::Dom { json, encoded } = &self.list[snapshot].content else { return Ok(None) };
        let encoded = match encoded.get() {
            Some(encoded) => encoded,
            None => {
                let damaged = || Error::Damaged(format!("has a damaged snapshot ({})", self.list[snapshot].name()));
                let parsed = Encoded::parse(json)?.ok_or_else(damaged)?;
                encoded.get_or_init(|| parsed)
            }
        };
        Ok(Some(Found { snapshot, json, encoded, node: 0 }))
    }

    pub(crate) fn weight(&self) -> usize {
        let content = |snapshot: &Snapshot| match &snapshot.content {
            Content::Dom { json, encoded } => json.len() + encoded.get().map_or(0, Encoded::weight),
            Content::Aria(_) => 0,
        };
        let sheets: usize = self.sheets.borrow().values().map(|sheet| sheet.weight()).sum();
        sheets + self.list.iter().map(|snapshot| 512 + content(snapshot)).sum::<usize>()
    }
}
