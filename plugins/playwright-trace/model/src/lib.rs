//! Playwright traces of formats 4 to 10, read into one model.
//!
//! [`Trace::load`] reads the events in one pass. DOM snapshots, headers and bodies stay unparsed until
//! they are asked for. All times are milliseconds since the trace began, on one clock. Nothing here
//! calls the host: bytes come through [`Source`] and [`Folder`].

mod action;
mod archive;
mod error;
mod failure;
pub mod json;
pub mod limits;
mod load;
mod network;
mod order;
pub mod page;
pub mod text;
mod trace;
pub mod url;

pub use action::{Action, Kind, LogLine, StackFrame};
pub use archive::{Archive, ArchiveWriter, Folder, Source};
pub use error::{Error, Result};
pub use failure::{Failure, Status, Verdict};
pub use load::{NEWEST_FORMAT, for_each_line};
pub use network::{Body, Header, Request};
pub use order::sort_by_number;
pub use trace::{Attachment, Context, Level, Message, Picture, Trace, Viewport};
