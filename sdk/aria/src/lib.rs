//! Accessibility trees from a small DOM model: roles, names, states, printing and diffing.
//!
//! Fill a [`Dom`], turn it into a [`Page`] to ask about single nodes, and outline that as a [`Tree`].
//!
//! ```
//! use tabscope_aria::{Dom, Page, Tree};
//!
//! let mut dom = Dom::new();
//! let button = dom.add_element(Dom::ROOT, "BUTTON", [("disabled", "")]);
//! dom.add_text(button, " Save ");
//! let page = Page::new(dom);
//! assert_eq!((page.role(button), page.name(button).as_str()), ("button", "Save"));
//! assert_eq!(Tree::of(&page, Dom::ROOT).print(&str::to_owned), "button \"Save\" [disabled]\n");
//! ```
//!
//! Roles and names follow Chrome. Nothing here recurses without a bound, and the value of a password
//! field never leaves the [`Dom`].

#![warn(missing_docs)]

mod diff;
mod dom;
mod name;
mod page;
mod print;
mod role;
mod state;
mod style;
mod text;
mod tree;
mod walk;

pub use diff::{Change, diff};
pub use dom::{Dom, Facts, Kind, NodeId, Pseudo, Scope};
pub use page::Page;
pub use print::{Clip, indent};
pub use role::is_control;
pub use state::{States, Toggle};
pub use style::Display;
pub use text::{collapse, quote};
pub use tree::{Node, Tree};
pub use walk::{Step, Walk};
