//! The components whose JSX led to a component.

use serde::Deserialize;
use tabscope_sdk::browser::SourcePosition;
use tabscope_sdk::prelude::*;

use crate::agent::React;
use crate::shapes::{Component, Entry, PRODUCTION_NOTE, inline, noted};
use crate::sources::{Site, file_and_line, resolve};

/// List the components whose JSX created a React component, nearest first, each with that source line.
#[tool(read_only, max_reply_kib = 32)]
pub fn react_get_owner_stack(tab: &Tab, Component { uid }: Component) -> Result<Reply> {
    let (_, chain) = Chain::of(&React::new(tab), &uid)?;
    let entries = chain.owners.iter().filter_map(|owner| {
        let mut entry = owner.entry.as_ref()?.to_json();
        if let Some(place) = &owner.place {
            entry["at"] = file_and_line(place).into();
        }
        Some(entry)
    });
    let reply = Reply::json(&entries.collect::<Value>());
    Ok(if chain.production { reply.and_text(PRODUCTION_NOTE) } else { reply })
}

/// Give a React component's owners, Server Components included, as a stack trace in the original files.
#[tool(read_only, max_reply_kib = 32)]
pub fn react_get_owner_stack_trace(tab: &Tab, Component { uid }: Component) -> Result<Reply> {
    let (_, chain) = Chain::of(&React::new(tab), &uid)?;
    let exact = |place: &SourcePosition| format!("{}:{}", file_and_line(place), place.column);
    let mut stack = String::new();
    for owner in chain.owners.iter().filter(|owner| !owner.wrapper) {
        let place = owner.place.as_ref().map_or("unknown position".to_owned(), exact);
        stack += &format!("\n    at {} ({place})", inline(&owner.name));
    }
    stack.extend(chain.top_place.as_ref().map(|place| format!("\n    at {}", exact(place))));
    Ok(noted(json!({ "stack": stack }), chain.production.then(|| PRODUCTION_NOTE.to_owned())))
}

#[derive(Deserialize)]
pub struct Owner {
    pub name: String,
    /// A Server Component has none.
    pub entry: Option<Entry>,
    /// Whether it is the `memo` around the owner before it.
    #[serde(default)]
    pub wrapper: bool,
    site: Option<Site>,
    /// Where it wrote the JSX that it owns.
    #[serde(skip)]
    pub place: Option<SourcePosition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Chain {
    /// Nearest first.
    pub owners: Vec<Owner>,
    /// The nearest component above, which is known in production too.
    pub parent: Option<Owner>,
    pub production: bool,
    /// Where the outermost JSX, which no component owns, was written.
    top_site: Option<Site>,
    #[serde(skip)]
    top_place: Option<SourcePosition>,
}

impl Chain {
    pub fn of<'t>(react: &React<'t>, uid: &str) -> Result<(Frame<'t>, Self)> {
        let (frame, mut chain): (_, Self) = react.ask_holder(uid, "owners", &json!(uid))?;
        let sites: Vec<_> =
            chain.owners.iter().map(|owner| &owner.site).chain([&chain.top_site]).map(Option::as_ref).collect();
        let mut places = resolve(react.tab, &sites)?;
        chain.top_place = places.pop().flatten();
        for (owner, place) in chain.owners.iter_mut().zip(places) {
            owner.place = place;
        }
        Ok((frame, chain))
    }
}
