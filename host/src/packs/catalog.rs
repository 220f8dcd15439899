//! The tools of all enabled packs.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::bail;

use super::Pack;
use super::declaration::{Declaration, Head};
use crate::config::{PackConfig, mistake};
use crate::failure::{Failure, Result};
use crate::nearest::{advice, nearest};
use crate::shapes::manifest::Tool;
use crate::shapes::reply::Next;
use crate::words::RESERVED_COMMANDS;

#[derive(Default)]
pub struct Catalog {
    pub packs: Vec<Arc<Pack>>,
    /// One sentence for each pack that was left out.
    pub problems: Vec<String>,
    /// By a listed tool's name or alias, with underscores: the index of its pack, and its index there.
    commands: HashMap<String, (usize, usize)>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub pack: &'a Arc<Pack>,
    pub tool: &'a Tool,
}

impl Catalog {
    /// Those of the `running` packs that have not changed are kept, with their warm instances.
    pub async fn load(configs: &[PackConfig], running: &[Arc<Pack>]) -> Result<Self> {
        let mut catalog = Self::default();
        for config in configs {
            let added = match running.iter().find(|pack| pack.is_current(config)) {
                Some(pack) => catalog.add(pack.clone()),
                None => match Pack::load(config.clone()).await {
                    Ok(pack) => catalog.admit(pack)?,
                    Err(error) => Err(error),
                },
            };
            if let Err(error) = added {
                catalog.problems.push(format!("The pack {} is left out: {error:#}", config.name));
            }
        }
        Ok(catalog)
    }

    /// The outer failure is a mistake in the configuration, and the inner one a clash of names.
    pub fn admit(&mut self, pack: Pack) -> Result<anyhow::Result<()>> {
        Ok(self.add(Arc::new(without_disabled_tools(pack)?)))
    }

    /// The tools that callers see, in a stable order.
    pub fn listed(&self) -> impl Iterator<Item = Entry<'_>> {
        self.entries(None)
    }

    /// The same tools, as the JSON array of `tools/list`.
    pub fn listing(&self) -> String {
        let declarations = self.packs.iter().flat_map(|pack| &pack.manifest.tools);
        let entries: Vec<_> =
            declarations.filter(|each| each.head.listens.is_none()).map(|each| &*each.listed).collect();
        format!("[{}]", entries.join(","))
    }

    pub fn listeners<'a>(&'a self, event: &'a str) -> impl Iterator<Item = Entry<'a>> {
        self.entries(Some(event))
    }

    pub fn get(&self, name: &str) -> Option<Entry<'_>> {
        self.command(name).map(|(entry, _)| entry).filter(|entry| entry.tool.name == name)
    }

    /// The tool behind a command or an alias, with the words that the alias implies.
    pub fn command(&self, name: &str) -> Option<(Entry<'_>, Vec<String>)> {
        let name = underscored(name);
        let (pack, tool) = *self.commands.get(&name)?;
        let entry = Entry { pack: &self.packs[pack], tool: self.packs[pack].manifest.tools[tool].tool() };
        let alias = entry.tool.aliases.iter().find(|alias| alias_name(alias) == name);
        Some((entry, alias.into_iter().flat_map(|alias| alias.split_whitespace().skip(1)).map(str::to_owned).collect()))
    }

    /// The failure for a name that is no tool's.
    pub fn unknown(&self, name: &str, spell: impl Fn(&str) -> String) -> Failure {
        let guess = self.command(name).map(|(entry, _)| entry.tool.name.as_str());
        let guess = guess.or_else(|| nearest(name, self.listed().map(|entry| entry.tool.name.as_str())));
        let mut message = format!("there is no tool `{name}`");
        message.extend(guess.map(|guess| format!("; did you mean `{}`?", spell(guess))));
        message.extend(self.problems.iter().map(|problem| format!("\n{problem}")));
        Failure { next: guess.map(|guess| Next::tool(guess).into()), ..Failure::new("unknown-tool", message) }
    }

    pub fn remedy(&self, kind: &str) -> Option<&Next> {
        self.packs.iter().find_map(|pack| pack.manifest.remedies.get(kind))
    }

    fn entries<'a>(&'a self, event: Option<&'a str>) -> impl Iterator<Item = Entry<'a>> {
        self.packs.iter().flat_map(move |pack| {
            let declarations = pack.manifest.tools.iter().filter(move |each| each.head.listens.as_deref() == event);
            declarations.map(move |declaration| Entry { pack, tool: declaration.tool() })
        })
    }

    fn add(&mut self, pack: Arc<Pack>) -> anyhow::Result<()> {
        let mut commands = Vec::new();
        for (index, Declaration { head, .. }) in pack.manifest.tools.iter().enumerate() {
            commands.extend(head.commands().map(|name| (name, (self.packs.len(), index))));
        }
        for (name, _) in &commands {
            if RESERVED_COMMANDS.contains(&name.as_str()) {
                bail!("`{name}` is a command of tabscope itself");
            }
            if let Some((other, _)) = self.commands.get(name) {
                bail!("the pack {} already has `{name}`", self.packs[*other].config.name);
            }
        }
        self.commands.extend(commands);
        self.packs.push(pack);
        Ok(())
    }
}

impl Head {
    /// The tool's name and aliases, with underscores. A listener has none.
    pub fn commands(&self) -> impl Iterator<Item = String> {
        let names = self.aliases.iter().map(|alias| alias_name(alias)).chain([self.name.clone()]);
        names.filter(|_| self.listens.is_none())
    }
}

fn alias_name(alias: &str) -> String {
    underscored(alias.split_whitespace().next().unwrap_or_default())
}

fn underscored(name: &str) -> String {
    name.replace('-', "_")
}

fn without_disabled_tools(mut pack: Pack) -> Result<Pack> {
    let tools = &mut pack.manifest.tools;
    let disabled = &pack.config.disabled_tools;
    let names = || tools.iter().map(|tool| tool.head.name.as_str());
    if let Some(unknown) = disabled.iter().find(|each| names().all(|name| name != underscored(&each.name))) {
        let advice = advice(&unknown.name, names());
        return Err(mistake(&unknown.place, format!("this pack has no tool `{}`; {advice}", unknown.name)));
    }
    tools.retain(|tool| disabled.iter().all(|each| underscored(&each.name) != tool.head.name));
    Ok(pack)
}
