//! From an element on screen to the code behind it.

use serde::{Deserialize, Serialize};
use tabscope_sdk::browser::Object;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{clip, inline};

use crate::page::{OnElement, ask, host_of, objects_in};

/// A component's or a directive's class.
#[derive(Deserialize, Serialize)]
pub struct Class {
    pub name: String,
    /// `file:line`. The ahead-of-time compiler records it for components.
    pub source: Option<String>,
}

impl Class {
    /// Looks up in source maps whichever sources are missing. `answer.types` holds the classes themselves.
    pub fn locate<'a>(classes: impl IntoIterator<Item = &'a mut Self>, answer: &Object) -> Result<()> {
        let (missing, types): (Vec<_>, Vec<_>) =
            classes.into_iter().zip(objects_in(answer, "types")?).filter(|(class, _)| class.source.is_none()).unzip();
        if missing.is_empty() {
            return Ok(());
        }
        let served = answer.frame().definitions(&types)?;
        let mut originals = answer.frame().tab().map_sources(served.iter().flatten().cloned().collect())?.into_iter();
        for (class, served) in missing.into_iter().zip(served) {
            let place = served.map(|served| originals.next().flatten().unwrap_or(served));
            class.source = place.map(|place| format!("{}:{}", place.file, place.line));
        }
        Ok(())
    }

    /// Such as ` at src/row.ts:12`.
    pub fn at(&self) -> String {
        let place = self.source.as_ref().map(|source| clip(source, 300).replace(char::is_control, " "));
        place.map(|place| format!(" at {place}")).unwrap_or_default()
    }
}

#[derive(Deserialize, Serialize)]
struct Facts {
    /// The element's component, then the one whose template holds that, and so on.
    components: Vec<Class>,
    #[serde(skip_serializing)]
    more_owners: usize,
    directives: Vec<Class>,
    listeners: Vec<String>,
    is_host: bool,
}

/// Name the Angular component behind an element, with its source line, owners, directives and listeners.
#[tool(read_only)]
pub fn angular_which(tab: &Tab, args: OnElement) -> Result<Reply> {
    let element = tab.find(&args.element)?;
    let host = host_of(&element)?;
    let (mut facts, answer) = ask::<Facts>(element.in_page()?, include_str!("page/which.js"), (&host,))?;
    Class::locate(facts.components.iter_mut().chain(&mut facts.directives), &answer)?;

    let refs = element.frame().refs_of(&objects_in(&answer, "hosts")?)?;
    let mut components = facts
        .components
        .iter()
        .zip(&refs)
        .map(|(class, number)| format!("{} @{number}{}", inline(&class.name), class.at()));
    let relation = if facts.is_host { "is the host of" } else { "is rendered by" };
    let mut lines =
        vec![format!("{} {relation} {}", inline(&element.to_string()), components.next().unwrap_or_default())];
    lines.extend(facts.directives.iter().map(|class| format!("Directive {}{}", inline(&class.name), class.at())));
    if !facts.listeners.is_empty() {
        lines.push(format!("Listens for {}", inline(&facts.listeners.join(", "))));
    }
    lines.extend((facts.components.len() > 1).then(|| "Owners, nearest first:".to_owned()));
    lines.extend(components.map(|owner| format!("  {owner}")));
    lines.extend((facts.more_owners > 0).then(|| format!("  and {} more", facts.more_owners)));

    let values = Next::tool("angular_component").with("target", tab.id()).with("element", format!("@{}", refs[0]));
    Ok(Reply::text(lines.join("\n")).with_data(&facts).next(values))
}
