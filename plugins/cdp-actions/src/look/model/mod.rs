//! A live page, captured and made ready for the accessibility engine.

mod boxes;
mod feed;
mod snapshot;
mod unseen;
mod view;

pub use snapshot::Snapshot;
pub use view::View;
