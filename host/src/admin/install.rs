//! `install`: fetch, check, ask, and only then change anything.

use std::collections::BTreeSet;

use super::candidate::{self, Candidate};
use super::consent::{self, OUTSIDE_THE_SANDBOX, word};
use super::fetch::Location;
use super::store::Store;
use super::{Report, find, listed, show};
use crate::config::{Config, Flags, PackConfig};
use crate::failure::{Failure, Result};
use crate::folders;
use crate::packs::{self, Pack};
use crate::shapes::manifest::Capability;

const MAX_NAMED_TOOLS: usize = 12;

pub struct Terms {
    pub yes: bool,
    pub trust: bool,
    pub sha256: Option<String>,
}

/// What installing would do to one configuration.
#[derive(PartialEq)]
struct Plan {
    old: Option<PackConfig>,
    grants: BTreeSet<Capability>,
    /// What the user has not been asked about before.
    more: BTreeSet<Capability>,
    may_call: Vec<String>,
    origins: Vec<String>,
}

pub async fn install(flags: &Flags, source: &str, terms: &Terms) -> Result<Report> {
    let location = Location::parse(source)?;
    let bytes = location.read(&Store::peek(flags)?).await?;
    check_before_loading(&bytes, &location, terms)?;
    let candidate = Candidate::inspect(&bytes, &location.to_string()).await?;
    let pack = &candidate.pack;

    // The file is not locked while a person thinks.
    let mut agreed = None;
    if !terms.yes {
        let plan = Plan::new(pack, &Store::peek(flags)?).await?;
        if !plan.is_plain_update(&location) {
            consent::ask(&plan.offer(pack, &location), "Install it?")?;
        }
        agreed = Some(plan);
    }
    let mut store = Store::open(flags)?;
    let plan = Plan::new(pack, &store.config).await?;
    let name = &pack.config.name;
    if agreed.is_some_and(|agreed| agreed != plan) {
        return Err(Failure::new("conflict", format!("nothing was installed: {name} was changed meanwhile")));
    }

    let file = format!("{name}-{}.{}", &pack.sha256()[..16], candidate.extension);
    let path = store.keep(&file, &bytes)?;
    plan.write(&mut store, pack, &location, &path);
    let config = store.save().await.inspect_err(|_| store.discard(Some(&store.folder().join(file)), &store.config))?;
    store.discard(plan.old.as_ref().and_then(|old| old.path.as_deref()), &config);

    let installed = find(&config, name)?;
    let shown = if terms.yes { plan.offer(pack, &location) + "\n" } else { String::new() };
    let verb = if plan.old.is_some() { "Updated" } else { "Installed" };
    let state = if installed.enabled { "" } else { " It is still disabled." };
    let text = format!("{shown}{verb} {name} in {}.{state}", store.path.display());
    Ok(Report { text, ..show::info(installed).await })
}

fn check_before_loading(bytes: &[u8], location: &Location, terms: &Terms) -> Result<()> {
    let hash = folders::sha256(bytes);
    if let Some(expected) = terms.sha256.as_ref().filter(|expected| **expected != hash) {
        return Err(Failure::new("bad-pack", format!("{location} has the SHA-256 {hash}, not {expected}")));
    }
    if !packs::is_native(bytes) {
        return Ok(());
    }
    let warning = format!("{location} is {OUTSIDE_THE_SANDBOX}");
    if !terms.trust {
        return Err(Failure::new("untrusted", format!("{warning}; it is installed only with --trust")));
    }
    if terms.yes {
        Ok(())
    } else {
        consent::ask(&format!("{warning}.\nSHA-256 {hash}"), "Run it to see what it offers?")
    }
}

impl Plan {
    async fn new(pack: &Pack, config: &Config) -> Result<Self> {
        let name = &pack.config.name;
        let old = find(config, name).ok().cloned();
        if old.as_ref().is_some_and(|old| old.source.is_none() || packs::is_builtin(name)) {
            let other = if packs::is_builtin(name) { "a built-in pack" } else { "a pack that was added by hand" };
            return Err(Failure::new("name-clash", format!("{name} is refused: {other} has that name")));
        }
        candidate::check_beside_others(&pack.config, config).await?;

        let before = old.as_ref().unwrap_or(&pack.config);
        let asked_before = match &old {
            Some(old) if !old.trusted => Pack::load(old.clone()).await.ok().map(|old| old.manifest.needs),
            _ => None,
        };
        let asked_before = asked_before.map_or_else(|| before.grants.clone(), BTreeSet::from_iter);
        let needs = BTreeSet::from_iter(pack.manifest.needs.iter().copied());
        let more = &needs - &asked_before;
        let mut may_call = before.tools.clone();
        if more.contains(&Capability::Tools) && may_call.is_empty() {
            may_call.extend(config.all_packs().map(|pack| pack.name.clone()).filter(|name| packs::is_builtin(name)));
        }
        // What the user has revoked stays revoked.
        let grants = &(&needs & &before.grants) | &more;
        let origins = before.origins.clone().into();
        Ok(Self { old, grants, more, may_call, origins })
    }

    /// Any file can claim a name, so only one from the same place inherits consent.
    fn is_plain_update(&self, location: &Location) -> bool {
        let old_source = self.old.as_ref().and_then(|old| Location::parse(old.source.as_ref()?).ok());
        self.more.is_empty() && old_source.is_some_and(|old| old.is_same_place(location))
    }

    fn offer(&self, pack: &Pack, location: &Location) -> String {
        let manifest = &pack.manifest;
        let mut lines = vec![
            consent::title(&manifest.name, &manifest.version, &manifest.description),
            format!("From {location}"),
            format!("SHA-256 {}", pack.sha256()),
        ];
        lines.extend(self.old.iter().flat_map(|old| &old.source).map(|old| format!("It replaces the one from {old}")));
        let tools = manifest.tools.iter().filter(|tool| tool.head.listens.is_none());
        let mut tools: Vec<_> = tools.map(|tool| tool.head.name.clone()).collect();
        if tools.len() > MAX_NAMED_TOOLS {
            let others = tools.split_off(MAX_NAMED_TOOLS).len();
            tools.push(format!("and {others} more"));
        }
        lines.push(format!("Tools: {}", listed(&tools)));
        if pack.config.trusted {
            lines.push(format!("It is {OUTSIDE_THE_SANDBOX}, whatever it asks for."));
        }
        lines.push(if self.grants.is_empty() { "It gets no capability." } else { "It asks to:" }.to_owned());
        lines.extend(self.grants.iter().map(|grant| {
            let new = if self.old.is_some() && self.more.contains(grant) { "NEW: " } else { "" };
            format!("  - {new}{} ({})", consent::meaning(*grant), word(*grant))
        }));
        if self.grants.range(Capability::PageObserve..=Capability::BrowserControl).next().is_some() {
            lines.push(format!("Only on these sites: {}", listed(&self.origins)));
        }
        if self.grants.contains(&Capability::Tools) {
            lines.push(format!("It may call: {}", listed(&self.may_call)));
        }
        lines.join("\n")
    }

    fn write(&self, store: &mut Store, pack: &Pack, location: &Location, path: &str) {
        let (text, name) = (&mut store.text, &pack.config.name);
        text.set(name, "source", location.to_string());
        text.set(name, "path", path);
        text.set(name, "sha256", pack.sha256());
        if pack.config.trusted || self.old.as_ref().is_some_and(|old| old.trusted) {
            text.set(name, "trusted", pack.config.trusted);
        }
        text.set_list(name, "grants", &Vec::from_iter(self.grants.iter().copied().map(word)));
        if !self.may_call.is_empty() {
            text.set_list(name, "tools", &self.may_call);
        }
    }
}
