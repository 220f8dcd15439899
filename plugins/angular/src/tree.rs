//! The tree of components, each with the ref of its host element.

use serde::Deserialize;
use tabscope_sdk::browser::Object;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::quote;

use crate::page::{App, ask, host_of, objects_in};

const PRODUCTION_NOTE: &str = "A production build: these are the tags that look like hosts of components. \
    Class names, state, signals, injectors and profiling need a development build.";

#[derive(Args)]
pub struct Tree {
    /// Start at this element's component: a ref or a CSS selector.
    #[arg(positional)]
    element: Option<Locator>,
    /// List the components whose class or tag holds this text.
    name: Option<String>,
}

#[derive(Deserialize)]
struct Outline {
    lines: Vec<String>,
    notes: Vec<String>,
}

/// Outline an Angular app's components, with refs. Like siblings are folded: ×200.
///
/// The ref is that of the host element, of the first one where several are folded, and works with every tool.
/// Components nest as they do in the DOM, so projected content is under the component that shows it.
#[tool(read_only)]
pub fn angular_tree(tab: &Tab, args: Tree) -> Result<Reply> {
    let mut lines = Vec::new();
    if let Some(locator) = &args.element {
        let element = tab.find(locator)?;
        let app = App::around(&element)?;
        let start = if app.build.development { host_of(&element)? } else { element.in_page()?.clone() };
        lines = outline(&app, &start, &args.name)?;
    } else {
        for app in App::all(tab)? {
            lines.extend(outline(&app, &app.window(), &args.name)?);
        }
    }
    match args.name {
        Some(name) if lines.is_empty() => Err(Error::not_found(format!("no component's name holds {}", quote(&name)))
            .next(Next::again().with("name", Value::Null))),
        _ if lines.is_empty() => Err(Error::not_found("there is no component there")),
        _ => Ok(Reply::text(lines.join("\n"))),
    }
}

fn outline(app: &App, start: &Object, name: &Option<String>) -> Result<Vec<String>> {
    let (Outline { lines, notes }, answer) = ask(start, include_str!("page/tree.js"), (name,))?;
    if lines.is_empty() {
        return Ok(lines);
    }
    let refs = app.frame.refs_of(&objects_in(&answer, "hosts")?)?;
    let lines = lines.iter().zip(refs).map(|(line, number)| format!("{line} @{number}"));
    let production = (!app.build.development).then(|| PRODUCTION_NOTE.to_owned());
    Ok([app.title()].into_iter().chain(lines).chain(notes).chain(production).collect())
}
