//! A component's inputs and state.

use serde::Deserialize;
use tabscope_sdk::browser::preview::{Preview, parse_path};
use tabscope_sdk::prelude::*;

use crate::page::{host_of, with_kit};

const VALUE_BYTES: usize = 6000;
const BYTES_AT_A_PATH: usize = 9000;

#[derive(Args)]
pub struct Component {
    /// A ref or a CSS selector: the component's host, or an element of its template.
    #[arg(positional)]
    element: Locator,
    /// Open one value, such as state.cart.items[0].
    path: Option<String>,
    /// At the path, skip this many items.
    #[arg(default = 0)]
    offset: u32,
}

#[derive(Deserialize)]
struct Inspected {
    about: Value,
    values: Preview,
}

/// Read an Angular component's inputs, state and outputs, and those of the directives on its host.
///
/// Signals, behaviour subjects and form controls are shown as what they hold. Services and other components
/// are only named; `path` opens them.
#[tool(read_only, unsafe_full)]
pub fn angular_component(tab: &Tab, args: Component) -> Result<Reply> {
    let path = parse_path(args.path.as_deref().unwrap_or_default())?;
    if path.is_empty() && args.offset > 0 {
        return Err(Error::invalid("`offset` needs a `path`"));
    }
    let host = host_of(&tab.find(&args.element)?)?;
    let Inspected { mut about, values } =
        host.call(&with_kit(include_str!("page/component.js")), (&path, args.offset))?;
    let shown = if path.is_empty() { values.fit(VALUE_BYTES, 2) } else { values.fit_at(&path, BYTES_AT_A_PATH)? };
    if let (Some(about), Value::Object(shown)) = (about.as_object_mut(), shown) {
        about.extend(shown);
    }
    Ok(Reply::json(&about))
}
