//! The tools of all enabled packs.

use std::sync::Arc;

use anyhow::bail;

use super::Pack;
use crate::config::{PackConfig, mistake};
use crate::failure::{Failure, Result};
use crate::nearest::{advice, nearest};
use crate::shapes::manifest::Tool;
use crate::shapes::reply::Next;
use crate::words::{RESERVED_COMMANDS, alias_words};

#[derive(Default)]
pub struct Catalog {
    pub packs: Vec<Arc<Pack>>,
    /// One sentence for each pack that was left out.
    pub problems: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub pack: &'a Arc<Pack>,
    pub tool: &'a Tool,
}

impl Catalog {
    pub async fn load(configs: &[PackConfig]) -> Result<Self> {
        let mut catalog = Self::default();
        for config in configs {
            let loaded = match Pack::load(config.clone()).await {
                Ok(pack) => Ok(without_disabled_tools(pack)?),
                Err(error) => Err(error),
            };
            if let Err(error) = loaded.and_then(|pack| catalog.add(pack)) {
                catalog.problems.push(format!("The pack {} is left out: {error:#}", config.name));
            }
        }
        Ok(catalog)
    }

    /// The tools that callers see, in a stable order.
    pub fn listed(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries().filter(|entry| entry.tool.listens.is_none())
    }

    pub fn listeners<'a>(&'a self, event: &'a str) -> impl Iterator<Item = Entry<'a>> {
        self.entries().filter(move |entry| entry.tool.listens.as_deref() == Some(event))
    }

    pub fn get(&self, name: &str) -> Option<Entry<'_>> {
        self.listed().find(|entry| entry.tool.name == name)
    }

    /// The failure for a name that is no tool's.
    pub fn unknown(&self, name: &str, spell: impl Fn(&str) -> String) -> Failure {
        let guess = nearest(name, self.listed().map(|entry| entry.tool.name.as_str()));
        let mut message = format!("there is no tool `{name}`");
        message.extend(guess.map(|guess| format!("; did you mean `{}`?", spell(guess))));
        message.extend(self.problems.iter().map(|problem| format!("\n{problem}")));
        Failure { next: guess.map(|guess| Next::tool(guess).into()), ..Failure::new("unknown-tool", message) }
    }

    pub fn remedy(&self, kind: &str) -> Option<&Next> {
        self.packs.iter().find_map(|pack| pack.manifest.remedies.get(kind))
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.packs.iter().flat_map(|pack| pack.manifest.tools.iter().map(move |tool| Entry { pack, tool }))
    }

    fn add(&mut self, pack: Pack) -> anyhow::Result<()> {
        for name in pack.manifest.tools.iter().filter(|tool| tool.listens.is_none()).flat_map(names) {
            if RESERVED_COMMANDS.contains(&name) {
                bail!("`{name}` is a command of tabscope itself");
            }
            if let Some(other) = self.listed().find(|other| names(other.tool).any(|taken| taken == name)) {
                bail!("the pack {} already has `{name}`", other.pack.config.name);
            }
        }
        self.packs.push(Arc::new(pack));
        Ok(())
    }
}

fn names(tool: &Tool) -> impl Iterator<Item = &str> {
    let aliases = tool.aliases.iter().filter_map(|alias| alias_words(alias).next());
    [tool.name.as_str()].into_iter().chain(aliases)
}

fn without_disabled_tools(mut pack: Pack) -> Result<Pack> {
    let tools = &mut pack.manifest.tools;
    let disables = |name: &str, tool: &Tool| name.replace('-', "_") == tool.name;
    let disabled = &pack.config.disabled_tools;
    if let Some(unknown) = disabled.iter().find(|each| !tools.iter().any(|tool| disables(&each.name, tool))) {
        let advice = advice(&unknown.name, tools.iter().map(|tool| tool.name.as_str()));
        return Err(mistake(&unknown.place, format!("this pack has no tool `{}`; {advice}", unknown.name)));
    }
    tools.retain(|tool| !disabled.iter().any(|each| disables(&each.name, tool)));
    Ok(pack)
}
