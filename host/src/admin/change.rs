//! `enable`, `disable`, `grant`, `revoke` and `remove`.

use serde_json::json;

use super::consent::{self, word};
use super::store::Store;
use super::{Report, candidate, find, listed, show};
use crate::browser::Origins;
use crate::config::{Config, Flags};
use crate::failure::{Failure, Result};
use crate::nearest::advice;
use crate::packs::{self, Catalog, Pack};

/// Entries for a pack's `grants`, `origins` and `tools`.
pub struct Rights {
    capabilities: Vec<String>,
    origins: Vec<String>,
    tools: Vec<String>,
}

impl Rights {
    pub fn read(capabilities: &[String], origins: Vec<String>, tools: Vec<String>) -> Result<Self> {
        let known = consent::CAPABILITIES.map(word);
        let capabilities: Vec<_> = capabilities.iter().map(|name| name.replace('-', "_")).collect();
        if let Some(unknown) = capabilities.iter().find(|name| !known.contains(name)) {
            let advice = if unknown.contains(['.', ':', '*']) {
                "an origin goes after --origin".to_owned()
            } else {
                advice(unknown, known.iter().map(String::as_str))
            };
            return Err(Failure::invalid(format!("`{unknown}` is no capability; {advice}")));
        }
        Origins::try_from(origins.clone()).map_err(Failure::invalid)?;
        Ok(Self { capabilities, origins, tools })
    }
}

pub async fn switch(flags: &Flags, name: &str, tools: &[String], is_on: bool) -> Result<Report> {
    let mut store = open(flags, name)?;
    let pack = store.pack(name)?;
    let verb = if is_on { "Enabled" } else { "Disabled" };
    if tools.is_empty() {
        if is_on {
            candidate::check_beside_others(&pack, &store.config).await?;
        }
        store.text.set(name, "enabled", is_on);
        return saved(&store, name, format!("{verb} {name}.")).await;
    }
    let tools: Vec<_> = tools.iter().map(|tool| tool.replace('-', "_")).collect();
    let disabled: Vec<_> = pack.disabled_tools.iter().map(|tool| tool.name.replace('-', "_")).collect();
    let loaded = Pack::load(pack.clone()).await.map_err(candidate::refusal(name))?;
    let known = || loaded.manifest.tools.iter().map(|tool| &tool.head.name).chain(&disabled).map(String::as_str);
    if let Some(unknown) = tools.iter().find(|tool| known().all(|name| name != *tool)) {
        return Err(Failure::invalid(format!("{name} has no tool `{unknown}`; {}", advice(unknown, known()))));
    }
    store.text.set_list(name, "disabled_tools", &changed(disabled, &tools, !is_on));
    let remark = if pack.enabled { String::new() } else { format!(" The pack {name} itself is disabled.") };
    saved(&store, name, format!("{verb} {}.{remark}", listed(&tools))).await
}

pub async fn allow(flags: &Flags, name: &str, asked: Rights, is_granting: bool) -> Result<Report> {
    let mut store = open(flags, name)?;
    let pack = store.pack(name)?;
    let held = Rights {
        capabilities: pack.grants.iter().copied().map(word).collect(),
        origins: pack.origins.clone().into(),
        tools: pack.tools.clone(),
    };
    if is_granting {
        let loaded = Pack::load(pack).await.map_err(candidate::refusal(name))?;
        check_of_use(&asked, &loaded, &store.config).await?;
    } else {
        check_held(name, "origins", &asked.origins, &held.origins)?;
        check_held(name, "tools", &asked.tools, &held.tools)?;
    }
    let mut lines = Vec::new();
    for (key, held, asked) in [
        ("grants", held.capabilities, asked.capabilities),
        ("origins", held.origins, asked.origins),
        ("tools", held.tools, asked.tools),
    ] {
        if !asked.is_empty() {
            let now = changed(held, &asked, is_granting);
            store.text.set_list(name, key, &now);
            lines.push(format!("The {key} of {name} are now: {}", listed(&now)));
        }
    }
    saved(&store, name, lines.join("\n")).await
}

pub async fn remove(flags: &Flags, name: &str) -> Result<Report> {
    if packs::is_builtin(name) {
        return Err(Failure::invalid(format!("{name} is built in; `tabscope pack disable {name}` switches it off")));
    }
    let mut store = open(flags, name)?;
    let pack = store.pack(name)?;
    store.text.remove(name)?;
    store.discard(pack.path.as_deref(), &store.save().await?);
    Ok(Report { text: format!("Removed {name}."), json: json!({ "name": name, "removed": true }) })
}

/// A mistyped name or `--config` is refused before any file is made.
fn open(flags: &Flags, name: &str) -> Result<Store> {
    find(&Config::load(flags)?, name)?;
    Store::open(flags)
}

async fn saved(store: &Store, name: &str, text: String) -> Result<Report> {
    Ok(Report { text, ..show::info(find(&store.save().await?, name)?).await })
}

fn changed(mut words: Vec<String>, asked: &[String], is_adding: bool) -> Vec<String> {
    for word in asked {
        match (is_adding, words.contains(word)) {
            (true, false) => words.push(word.clone()),
            (false, true) => words.retain(|each| each != word),
            _ => {}
        }
    }
    words
}

/// A grant that does nothing today would pass for one that does, and a later version could use it unasked.
async fn check_of_use(asked: &Rights, pack: &Pack, config: &Config) -> Result<()> {
    let needs: Vec<_> = pack.manifest.needs.iter().copied().map(word).collect();
    if let Some(unasked) = asked.capabilities.iter().find(|name| !needs.contains(name)) {
        let name = &pack.config.name;
        return Err(Failure::invalid(format!("{name} does not ask for {unasked}; it asks for: {}", listed(&needs))));
    }
    let catalog = Catalog::load(&config.packs, &[]).await?;
    let packs = || config.all_packs().map(|pack| pack.name.as_str());
    let known = || packs().chain(catalog.listed().map(|entry| entry.tool.name.as_str())).chain(["*"]);
    match asked.tools.iter().find(|tool| known().all(|name| name != *tool)) {
        Some(unknown) => Err(Failure::invalid(format!("`{unknown}` is no tool or pack; {}", advice(unknown, known())))),
        None => Ok(()),
    }
}

/// Taking `example.com` from `*` would change nothing, and must not seem to.
fn check_held(pack: &str, key: &str, asked: &[String], held: &[String]) -> Result<()> {
    match asked.iter().find(|entry| !held.contains(entry)) {
        Some(absent) => Err(Failure::invalid(format!(
            "`{absent}` is not among the {key} of {pack}, which are revoked as they are written: {}",
            listed(held)
        ))),
        None => Ok(()),
    }
}
