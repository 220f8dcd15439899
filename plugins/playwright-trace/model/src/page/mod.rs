//! What pages held: snapshots, and the DOM and outline that they stand for.

mod build;
mod css;
mod encoded;
mod recorded_outline;
mod snapshots;
mod texts;

use tabscope_aria::{Dom, NodeId, Page, Tree};

pub(crate) use self::snapshots::{Content, SheetOverride};
pub use self::snapshots::{Phase, Snapshot, Snapshots};
use crate::{Error, Result, Trace};

/// A page with its frames and shadow trees, as a snapshot recorded it.
pub struct Resolved<'a> {
    pub page: Page<'a>,
    /// The element that the snapshot's call acted on.
    pub target: Option<NodeId>,
}

impl Trace {
    /// The page of a snapshot. None for a snapshot that recorded only an outline.
    pub fn page(&self, snapshot: usize) -> Result<Option<Resolved<'_>>> {
        match self.snapshots.list()[snapshot].content {
            Content::Dom { .. } => build::resolve(self, snapshot).map(Some),
            Content::Aria(_) => Ok(None),
        }
    }

    /// The accessibility outline of a snapshot of either kind.
    pub fn outline(&self, snapshot: usize) -> Result<Tree> {
        match &self.snapshots.list()[snapshot].content {
            Content::Dom { .. } => Ok(Tree::of(&build::resolve(self, snapshot)?.page, Dom::ROOT)),
            Content::Aria(entry) => (self.entry_text(entry).and_then(|json| recorded_outline::read(&json)))
                .ok_or_else(|| Error::Damaged(format!("has no readable entry {entry}"))),
        }
    }

    /// A trace without snapshots can still have the outline that the runner attaches to a failed test.
    pub(crate) fn adopt_attached_outline(&mut self) -> Option<()> {
        let attached =
            self.attachments.iter().find(|it| it.name == "error-context" && self.snapshots.list().is_empty())?;
        let entry = attached.entry.clone()?;
        recorded_outline::yaml_block(&self.entry_text(&entry)?)?;
        let page = self.final_page().cloned().unwrap_or_default();
        self.snapshots.extend(vec![Snapshot::of_outline(
            attached.name.clone(),
            Phase::After,
            page,
            self.last_moment(),
            entry,
        )]);
        Some(())
    }

    /// An action's own snapshot of the main frame at one phase.
    pub fn snapshot_of(&self, action: usize, phase: Phase) -> Option<usize> {
        let own = self.snapshots.of_call(self.actions[action].call_id.as_ref()?);
        let fitting = own.filter(|(_, snapshot)| snapshot.is_main_frame && snapshot.phase == phase);
        fitting.min_by_key(|(_, snapshot)| !snapshot.is_dom()).map(|(index, _)| index)
    }

    /// The last snapshot of a page's main frame by that time. Without a page, of any.
    pub fn snapshot_at(&self, page: Option<&str>, time: f64) -> Option<usize> {
        let earlier = self.snapshots.main_frames().filter(|(_, snapshot)| snapshot.time <= time);
        let of_page = earlier.filter(|(_, snapshot)| page.is_none_or(|page| *snapshot.page == *page));
        of_page.max_by(|(_, one), (_, other)| one.time.total_cmp(&other.time)).map(|(index, _)| index)
    }

    /// The page as an action left it: its own latest snapshot, or else the last one by its end.
    pub fn snapshot_after(&self, action: usize) -> Option<usize> {
        let own = [Phase::After, Phase::Action, Phase::Before].into_iter().find_map(|at| self.snapshot_of(action, at));
        own.or_else(|| {
            let end = self.end_of(&self.actions[action]);
            // The last call inside a step can have its snapshot stamped after the step's end.
            let calls = (0..=self.action_at(end)?).rev().filter(|at| self.end_of(&self.actions[*at]) <= end);
            calls.into_iter().find_map(|at| self.snapshot_of(at, Phase::After))
        })
    }

    /// The page at the first failure, or at the end.
    pub fn final_snapshot(&self) -> Option<usize> {
        match self.verdict.failures.first() {
            Some(failure) => failure.action.or(self.action_at(failure.time)).and_then(|at| self.snapshot_after(at)),
            None => None,
        }
        .or_else(|| self.snapshot_at(None, f64::MAX))
    }
}
