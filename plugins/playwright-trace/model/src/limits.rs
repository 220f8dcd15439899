//! Past these, a trace is refused.

const MIB: u64 = 1 << 20;

/// Files in an archive or a folder.
pub const ENTRIES: usize = 200_000;
/// Inflated bytes of one trace's events, and of one archive inside another.
pub const INFLATED_BYTES: u64 = 512 * MIB;
/// Bytes of one event, and of one body, picture or source file.
pub const ITEM_BYTES: u64 = 64 * MIB;
/// Elements inside one another in a snapshot.
pub const NESTING: usize = 1000;
/// Nodes of a page once its back-references are followed.
pub const PAGE_NODES: usize = 500_000;
/// Lines of one trace that are no event.
pub const UNREADABLE_LINES: usize = 100_000;
