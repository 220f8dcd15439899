//! Showing a tree of components, which may have many thousands, as a few lines.

/// The script `outline(roots, options)`, for a pack's own script to call. It gives lines, the node of each, and notes.
pub const SCRIPT: &str = include_str!("outline.js");
