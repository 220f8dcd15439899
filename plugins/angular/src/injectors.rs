//! Dependency injection: who provides what, and where each thing that a component injects comes from.

use serde::Deserialize;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::{inline, listed};

use crate::page::{App, host_of, with_kit};

const SCRIPT: &str = include_str!("page/injectors.js");
const MOST_LINES: usize = 60;
const MOST_PROVIDERS: usize = 50;
/// For an element the injections are the answer, and the injectors only its background.
const MOST_PROVIDERS_ASKED: usize = 8;

#[derive(Args)]
pub struct Injectors {
    /// Trace what this element's component injects: a ref or a CSS selector.
    #[arg(positional)]
    element: Option<Locator>,
    /// Show only providers whose token holds this text.
    name: Option<String>,
}

#[derive(Deserialize)]
struct Graph {
    injectors: Vec<Injector>,
    /// Each dependency comes after what injected it.
    injections: Vec<Injection>,
}

#[derive(Deserialize)]
struct Injector {
    depth: usize,
    name: String,
    /// How many siblings there are of this kind.
    count: usize,
    providers: Vec<Provider>,
}

#[derive(Deserialize)]
struct Provider {
    label: String,
    /// Such as `class FakeApi` or `value`; empty for a class that provides itself.
    recipe: String,
}

#[derive(Deserialize)]
struct Injection {
    depth: usize,
    label: String,
    /// The injector that provided it.
    from: Option<String>,
    remarks: Vec<String>,
}

/// Show Angular's injectors and their providers by name or, for an element, where each injected thing comes from.
#[tool(read_only)]
pub fn angular_injectors(tab: &Tab, args: Injectors) -> Result<Reply> {
    let wanted = args.name.unwrap_or_default().to_lowercase();
    let mut lines = Vec::new();
    if let Some(element) = args.element {
        let graph: Graph = host_of(&tab.find(&element)?)?.call(&with_kit(SCRIPT), ())?;
        lines.extend(bounded(graph.injections.iter().map(Injection::line).collect()));
        lines.push("Injectors, in the order in which they are asked:".to_owned());
        lines.extend(injector_lines(&graph.injectors, &wanted, MOST_PROVIDERS_ASKED));
    } else {
        for app in App::debuggable(tab)? {
            let graph: Graph = app.window().call(&with_kit(SCRIPT), ())?;
            lines.push(format!("Injectors of {}, without elements that provide nothing:", app.title()));
            lines.extend(injector_lines(&graph.injectors, &wanted, MOST_PROVIDERS));
        }
    }
    Ok(Reply::text(lines.join("\n")))
}

impl Injection {
    fn line(&self) -> String {
        let from = self.from.as_ref().map(|injector| format!(" from {}", inline(injector))).unwrap_or_default();
        let remarks = if self.remarks.is_empty() { String::new() } else { format!(" ({})", self.remarks.join(", ")) };
        format!("{}{}{from}{}", "  ".repeat(self.depth), inline(&self.label), inline(&remarks))
    }
}

fn injector_lines(injectors: &[Injector], wanted: &str, most_providers: usize) -> Vec<String> {
    let line = |injector: &Injector| {
        let matching = injector.providers.iter().filter(|provider| provider.label.to_lowercase().contains(wanted));
        let providers: Vec<_> = matching
            .map(|Provider { label, recipe }| match recipe.as_str() {
                "" => inline(label),
                recipe => format!("{} ({})", inline(label), inline(recipe)),
            })
            .collect();
        let count = if injector.count > 1 { format!(" ×{}", injector.count) } else { String::new() };
        let head = format!("{}{}{count}", "  ".repeat(injector.depth + 1), inline(&injector.name));
        match providers.as_slice() {
            [] => wanted.is_empty().then_some(head),
            providers => Some(format!("{head} provides {}", listed(providers, most_providers))),
        }
    };
    let lines: Vec<_> = injectors.iter().filter_map(line).collect();
    if lines.is_empty() { vec!["  None has such a provider.".to_owned()] } else { bounded(lines) }
}

fn bounded(mut lines: Vec<String>) -> Vec<String> {
    let more = lines.len().saturating_sub(MOST_LINES);
    lines.truncate(MOST_LINES);
    lines.extend((more > 0).then(|| format!("and {more} more lines")));
    lines
}
