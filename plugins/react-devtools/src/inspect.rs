//! One component's props, state and hooks.

use serde::Deserialize;
use tabscope_sdk::browser::preview::{Preview, parse_path};
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::clip;

use crate::agent::React;
use crate::hooks::{self, Call};
use crate::script;
use crate::shapes::{Entry, PRODUCTION_NOTE, noted};

const VALUE_BYTES: usize = 8500;

#[derive(Args)]
pub struct ByUid {
    /// A component's uid, such as r5.
    #[arg(positional)]
    uid: String,
    /// Also read its hooks. This calls its render function, but runs no effects.
    #[arg(rename = "includeHooks")]
    include_hooks: bool,
    /// Show only this part: props.items.3, state.user, hooks.0 (by id).
    path: Option<String>,
    /// Items to skip at the path.
    offset: Option<usize>,
}

/// Read a React component's props, class state and hooks.
#[tool(read_only, unsafe_full, max_reply_kib = 19)]
pub fn react_get_component_by_uid(tab: &Tab, args: ByUid) -> Result<Reply> {
    let mut path = parse_path(args.path.as_deref().unwrap_or_default())?;
    match path.first().map(String::as_str) {
        None if args.offset.is_some() => return Err(Error::invalid("`offset` needs a `path`")),
        None | Some("props" | "state" | "hooks") => {}
        Some(_) => path.insert(0, "props".to_owned()),
    }
    let hooks = path.first().map_or(args.include_hooks, |part| part == "hooks");
    let inspected = inspect(&React::new(tab), &args.uid, hooks, &path, args.offset.unwrap_or(0))?;
    inspected
        .reply(&path)
        .map_err(|error| error.next(Next::again().with("path", Value::Null).with("offset", Value::Null)))
}

#[derive(Args)]
pub struct OnElement {
    /// A ref such as @12, or a CSS selector.
    #[arg(positional)]
    pub element: Locator,
}

/// Read the React host node of a DOM element. For the component that rendered it, use react_which.
#[tool(read_only)]
pub fn react_get_component_by_dom_element(tab: &Tab, args: OnElement) -> Result<Reply> {
    let react = React::new(tab);
    let Located { uid, .. } = locate(&react, &args.element, false)?;
    inspect(&react, &uid, false, &[], 0)?.reply(&[])
}

#[derive(Deserialize)]
pub struct Located {
    pub uid: String,
    /// Whether it is the element's own fiber, and not an ancestor's.
    pub exact: bool,
}

/// The fiber of an element or, with `nearest`, of its closest ancestor that has one.
pub fn locate(react: &React, locator: &Locator, nearest: bool) -> Result<Located> {
    if matches!(locator, Locator::Selector(selector) if selector.trim().is_empty()) {
        return Err(Error::invalid("DOM element is required"));
    }
    let element = react.tab.find(locator)?;
    if element.frame().info().parent.is_some() {
        // The element may be in a portal, which another frame's agent answers for.
        react.ask_all::<Value>("recorderStatus", &json!(false))?;
    }
    let details = json!({ "key": script::KEY, "nearest": nearest });
    react.ask_about::<Option<_>>(element.in_page()?, "locate", &details)?.ok_or_else(|| {
        Error::not_found(format!("DOM element is not managed by React: {element}"))
            .next(Next::tool("react_outline").with("target", react.tab.id()))
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspected {
    pub entry: Entry,
    key: Option<String>,
    production: bool,
    /// `{props, state, hooks}`, or what is at the path in that.
    pub values: Preview,
    calls: Option<Vec<Call>>,
    /// Why the component could not be called again.
    failure: Option<String>,
    #[serde(default)]
    needs_dispatcher: bool,
    /// Whether the hooks were read without a dispatcher.
    #[serde(default)]
    flat: bool,
}

pub fn inspect(react: &React, uid: &str, hooks: bool, path: &[String], offset: usize) -> Result<Inspected> {
    let details = json!({ "uid": uid, "hooks": hooks, "path": path, "offset": offset });
    let (frame, mut inspected): (_, Inspected) = react.ask_holder(uid, "inspect", &details)?;
    if inspected.needs_dispatcher {
        hooks::find_dispatcher(react, &frame, uid)?;
        inspected = react.ask_holder(uid, "inspect", &details)?.1;
    }
    match &inspected.failure {
        Some(cause) => Err(Error::new("script-error", format!("Failed to inspect hooks. Cause: {}", clip(cause, 500)))
            .next(Next::tool("react_get_component_by_uid").with("target", react.tab.id()).with("uid", uid))),
        None => Ok(inspected),
    }
}

impl Inspected {
    fn reply(self, path: &[String]) -> Result<Reply> {
        let mut values = match path {
            [] => self.values.fit(VALUE_BYTES, 2),
            _ => self.values.fit_at(path, VALUE_BYTES)?,
        };
        if let (Some(calls), []) = (&self.calls, path) {
            values["hooks"] = hooks::nest(calls, &values["hooks"]).into();
        }
        values["key"] = self.key.map(|key| clip(&key, 200)).into();
        let mut reply = self.entry.to_json();
        for part in ["key", "props", "state", "hooks"] {
            if !values[part].is_null() {
                reply[part] = values[part].take();
            }
        }
        let flat =
            "React's dispatcher could not be reached, so custom hooks and contexts are missing; a reload fixes that.";
        let notes = [(self.production, PRODUCTION_NOTE), (self.flat, flat)];
        Ok(noted(reply, notes.into_iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_owned())))
    }
}
