//! Write a tabscope pack as plain functions.
//!
//! ```no_run
//! use tabscope_sdk::prelude::*;
//!
//! #[derive(Args)]
//! struct Measure {
//!     /// A ref such as @12, or a CSS selector.
//!     #[arg(positional)]
//!     element: Locator,
//! }
//!
//! /// Say how wide an element is.
//! #[tool(read_only)]
//! fn ruler_width(tab: &Tab, args: Measure) -> Result<Reply> {
//!     let element = tab.find(&args.element)?;
//!     let width: f64 = element.call("function () { return this.offsetWidth }", ())?;
//!     Ok(Reply::text(format!("{element} is {width} px wide")))
//! }
//!
//! pack!(name = "ruler", needs = [page_observe, page_script], tools = [ruler_width]);
//! # fn main() {}
//! ```
//!
//! Doc comments become descriptions, and the struct becomes the MCP schema and the command's flags.
//! The code blocks; the host does the waiting.

#![warn(missing_docs)]

mod args;
#[doc(hidden)]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
pub mod bindings;
pub mod browser;
mod error;
pub mod files;
#[doc(hidden)]
pub mod internal;
mod reply;
pub mod runtime;
pub mod secrets;
#[path = "../wit/shapes/mod.rs"]
pub mod shapes;
#[cfg(not(target_family = "wasm"))]
pub mod testing;
pub mod text;
pub mod tools;

pub use args::{Arg, Args};
pub use error::{Error, Result};
pub use reply::Reply;
pub use serde_json::{Value, json};
pub use shapes::reply::Next;
/// Turns a struct into a tool's arguments. Each field needs a doc comment, and its type is an [`Arg`].
///
/// `Option`, `bool` and `Vec` fields may be left out by the caller. `#[arg(...)]` on a field takes:
///
/// | Option | Meaning |
/// | --- | --- |
/// | `positional` | The command also takes it by position. |
/// | `rest` | The last positional: it takes all remaining words. |
/// | `short = 'd'` | A one-letter flag. |
/// | `default = 50`, `min = 1`, `max = 500` | Shown to callers, and enforced. |
/// | `rename = "rootUid"` | The name that callers use. |
/// | `flatten` | The field is another `Args` struct, whose arguments join these. |
pub use tabscope_macros::Args;
/// Turns an enum into an argument that is one of its variants' names, in lower case with hyphens.
pub use tabscope_macros::Choice;
/// Declares a function as a tool. It takes `&Tab`, an [`Args`] struct, both or neither, and returns
/// `Result<Reply>`. The doc comment's first paragraph is the description; the rest is the command's help.
///
/// The first option says what the tool does: `read_only`, `write` (new files), `input`, `navigate` or
/// `script`. The others are:
///
/// | Option | Meaning |
/// | --- | --- |
/// | `destructive` | It can change something that cannot be put back. |
/// | `unsafe_full` | It takes the argument that turns masking off. |
/// | `follow_url` | It takes the argument that follows a tab whose id has changed. |
/// | `foreground` | It takes the argument that brings a hidden tab to the front for a picture. |
/// | `alias = "eval64 --b64"` | Another name on the command line, with arguments that it implies. |
/// | `max_reply_kib = 128` | A larger limit on the reply's text. |
/// | `listens = "navigation"` | It is unlisted, and answers [`tools::announce`]. |
pub use tabscope_macros::tool;

/// What nearly every pack uses.
pub mod prelude {
    pub use crate::browser::{Element, Frame, Locator, Tab};
    pub use crate::files::{InputPath, OutputPath};
    pub use crate::{Args, Choice, Error, Next, Reply, Result, Value, json, pack, tool};
}

/// Declares the pack, once, in its `lib.rs`. Its version and description come from `Cargo.toml`.
///
/// `needs` lists [capabilities](shapes::manifest::Capability) in snake case. After `tools` may follow
/// any of the [manifest](shapes::manifest::Manifest)'s `instructions`, `skill` and `remedies`.
#[macro_export]
macro_rules! pack {
    (
        name = $name:literal,
        needs = [$($need:ident),* $(,)?],
        tools = [$($tool:path),* $(,)?]
        $(, $field:ident = $value:expr)* $(,)?
    ) => {
        #[allow(unsafe_code, clippy::needless_update)]
        mod tabscope_exports {
            use super::*;
            use $crate::bindings::{Failure, Guest, Reply};
            use $crate::internal::{self, Declared};

            pub struct Pack;

            impl Guest for Pack {
                fn describe() -> String {
                    internal::describe(internal::Manifest {
                        name: $name.into(),
                        version: env!("CARGO_PKG_VERSION").into(),
                        description: env!("CARGO_PKG_DESCRIPTION").into(),
                        needs: vec![$(internal::needs::$need),*],
                        tools: vec![$(<$tool as Declared>::declare()),*],
                        $($field: $value.into(),)*
                        ..Default::default()
                    })
                }

                fn call(tool: String, arguments: String) -> ::std::result::Result<Reply, Failure> {
                    internal::call(&[$((<$tool as Declared>::NAME, <$tool as Declared>::run)),*], &tool, &arguments)
                }
            }

            $crate::bindings::export!(Pack with_types_in $crate::bindings);
        }
    };
}
