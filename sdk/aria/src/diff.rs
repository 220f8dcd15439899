//! What changed between two outlines.

use std::hash::Hash;

use imara_diff::{Algorithm, Diff, Interner};

/// A line that only one side has.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Change {
    /// Its index in the earlier lines.
    Removed(usize),
    /// Its index in the later lines.
    Added(usize),
}

/// The changes from one list of lines to another, in their order. A line that moved is removed and added.
pub fn diff<Line: Eq + Hash>(before: &[Line], after: &[Line]) -> Vec<Change> {
    let mut interner = Interner::new(before.len() + after.len());
    let [before, after]: [Vec<_>; 2] =
        [before, after].map(|lines| lines.iter().map(|line| interner.intern(line)).collect());
    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Histogram, &before, &after, interner.num_tokens());
    let changes = diff.hunks().flat_map(|hunk| {
        let removed = hunk.before.map(|index| Change::Removed(index as usize));
        removed.chain(hunk.after.map(|index| Change::Added(index as usize)))
    });
    changes.collect()
}
