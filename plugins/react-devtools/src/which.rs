//! From an element on screen to the code behind it.

use tabscope_sdk::prelude::*;

use crate::agent::React;
use crate::inspect::{Located, OnElement, inspect, locate};
use crate::owners::{Chain, Owner};
use crate::shapes::{PRODUCTION_NOTE, inline};
use crate::sources::{definitions, file_and_line};

const VALUE_BYTES: usize = 1500;
const MOST_OWNERS: usize = 12;

/// Name the React component that rendered an element, with its source line, props and owners.
#[tool(read_only)]
pub fn react_which(tab: &Tab, args: OnElement) -> Result<Reply> {
    let react = React::new(tab);
    let Located { uid, exact } = locate(&react, &args.element, true)?;
    let (frame, chain) = Chain::of(&react, &uid)?;
    let subject = inline(&args.element.to_string());
    let subject = if exact {
        format!("{subject} ({uid})")
    } else {
        format!("{subject} is not React's, but is inside {uid}, which")
    };
    let mut owners = chain.owners.iter().filter(|owner| !owner.wrapper);
    let Some(component) = owners.next().or(chain.parent.as_ref()) else {
        let reply = Reply::text(format!("{subject} is rendered straight into its root, by no component"));
        return Ok(reply.with_data(&json!({ "host": uid, "component": null })));
    };

    let mut lines = vec![format!("{subject} is rendered by {}", mention(component))];
    let mut data = json!({ "host": uid, "component": facts(component) });
    if let Some(entry) = &component.entry {
        if let Some(definition) = definitions(&react, &frame, &[&entry.uid])?.remove(0) {
            let place = definition.best();
            lines.push(format!("Defined at {}", file_and_line(&place)));
            data["component"]["definition"] = json!(place);
        }
        let mut values = inspect(&react, &entry.uid, false, &[], 0)?.values.fit(VALUE_BYTES, 2);
        for (label, part) in [("Props", "props"), ("State", "state")] {
            if !values[part].is_null() {
                lines.push(format!("{label}: {}", values[part]));
                data["component"][part] = values[part].take();
            }
        }
    }
    let owners: Vec<_> = owners.collect();
    if !owners.is_empty() {
        lines.push("Owners, nearest first:".to_owned());
        lines.extend(owners.iter().take(MOST_OWNERS).map(|owner| format!("  {}", mention(owner))));
    }
    if owners.len() > MOST_OWNERS {
        lines.push(format!("  and {} more, which react_get_owner_stack lists", owners.len() - MOST_OWNERS));
    }
    if chain.production {
        lines.push(format!("{PRODUCTION_NOTE} The component named is the nearest one above the element."));
    }
    data["owners"] = owners.into_iter().map(facts).collect();
    Ok(Reply::text(lines.join("\n")).with_data(&data))
}

fn mention(owner: &Owner) -> String {
    let uid = owner.entry.as_ref().map_or("Server Component", |entry| &entry.uid);
    let place = owner.place.as_ref().map(|place| format!(" at {}", file_and_line(place))).unwrap_or_default();
    format!("{} ({}){place}", inline(&owner.name), inline(uid))
}

fn facts(owner: &Owner) -> Value {
    json!({ "name": owner.name, "uid": owner.entry.as_ref().map(|entry| &entry.uid), "at": owner.place })
}
