//! `list` and `info`.

use std::path::PathBuf;

use serde::Serialize;
use serde_json::json;

use super::consent::{self, OUTSIDE_THE_SANDBOX, brief, word};
use super::{Report, listed};
use crate::config::{Config, PackConfig};
use crate::packs::{self, Catalog, Pack};
use crate::shapes::manifest::{Capability, Manifest};

#[derive(Serialize)]
struct Facts {
    name: String,
    version: String,
    description: String,
    enabled: bool,
    /// Why it cannot be used.
    problem: Option<String>,
    built_in: bool,
    sandboxed: bool,
    source: Option<String>,
    path: Option<PathBuf>,
    sha256: Option<String>,
    pinned: bool,
    asks: Vec<Capability>,
    has: Vec<Capability>,
    origins: Vec<String>,
    may_call: Vec<String>,
    memory_mib: u32,
    deadline_seconds: u64,
    /// Only their names, since a value may be a secret.
    settings: Vec<String>,
    tools: Vec<ToolFacts>,
}

#[derive(Serialize)]
struct ToolFacts {
    name: String,
    description: String,
    enabled: bool,
}

pub async fn list(config: &Config) -> Report {
    let catalog = Catalog::load(&config.packs, &[]).await;
    let mut all = Vec::new();
    for pack in config.all_packs() {
        let mut facts = Facts::of(pack).await;
        // A pack that loads may still clash with another.
        let is_about_it = |problem: &&String| problem.starts_with(&format!("The pack {} ", pack.name));
        let left_out = catalog.iter().flat_map(|catalog| &catalog.problems).find(is_about_it);
        facts.problem = facts.problem.or(left_out.cloned());
        all.push(facts);
    }
    let row = |facts: &Facts| {
        let tools = facts.tools.iter().filter(|tool| tool.enabled).count();
        [facts.name.clone(), brief(&facts.version), facts.state().to_owned(), tools.to_string(), facts.provenance()]
    };
    let heading = ["PACK", "VERSION", "STATE", "TOOLS", "FROM"].map(str::to_owned);
    let mut lines = aligned([heading].into_iter().chain(all.iter().map(row)).collect());
    lines.extend(all.iter().filter_map(|facts| Some(format!("{}: {}", facts.name, facts.problem.as_ref()?))));
    lines.extend(catalog.err().map(|failure| failure.message));
    Report { text: lines.join("\n"), json: json!({ "packs": all }) }
}

pub async fn info(pack: &PackConfig) -> Report {
    let facts = Facts::of(pack).await;
    let mut rows = vec![
        ("State", format!("{}{}", facts.state(), facts.problem.iter().flat_map(|why| [": ", why]).collect::<String>())),
        ("From", facts.provenance()),
    ];
    rows.extend(
        facts.sha256.iter().map(|hash| ("SHA-256", hash.clone() + if facts.pinned { " (pinned)" } else { "" })),
    );
    rows.extend([
        ("Origins", listed(&facts.origins)),
        ("May call", listed(&facts.may_call)),
        ("Limits", format!("{} MiB, {} s", facts.memory_mib, facts.deadline_seconds)),
        ("Settings", listed(&facts.settings)),
    ]);
    let asks = facts.asks.iter().map(|need| {
        let state = if facts.has.contains(need) { "granted" } else { "NOT granted" };
        [format!("  {}", word(*need)), state.to_owned(), consent::meaning(*need).to_owned()]
    });
    let tools = facts.tools.iter().map(|tool| {
        [format!("  {}{}", tool.name, if tool.enabled { "" } else { " (disabled)" }), brief(&tool.description)]
    });
    let lines = [
        vec![consent::title(&facts.name, &facts.version, &facts.description)],
        aligned(rows.into_iter().map(|(label, value)| [label.to_owned(), value]).collect()),
        vec![if facts.asks.is_empty() { "\nIt asks for nothing." } else { "\nIt asks for:" }.to_owned()],
        aligned(asks.collect()),
        vec!["\nTools:".to_owned()],
        aligned(tools.collect()),
    ];
    Report { text: lines.concat().join("\n"), json: json!(facts) }
}

impl Facts {
    async fn of(config: &PackConfig) -> Self {
        let sandboxed = !config.path.as_deref().is_some_and(packs::is_library);
        // To describe a native library is to run it, which a disabled one must not be.
        let loaded = if sandboxed || config.enabled { Some(Pack::load(config.clone()).await) } else { None };
        let (pack, nothing) = (loaded.as_ref().and_then(|loaded| loaded.as_ref().ok()), Manifest::default());
        let manifest = pack.map_or(&nothing, |pack| &pack.manifest);
        let tools = manifest.tools.iter().map(|each| each.tool()).filter(|tool| tool.listens.is_none());
        let tools = tools.map(|tool| ToolFacts {
            name: tool.name.clone(),
            description: tool.description.clone(),
            enabled: config.disabled_tools.iter().all(|each| each.name.replace('-', "_") != tool.name),
        });
        Self {
            name: config.name.clone(),
            version: manifest.version.clone(),
            description: manifest.description.clone(),
            enabled: config.enabled,
            problem: loaded.as_ref().and_then(|loaded| loaded.as_ref().err()).map(|error| format!("{error:#}")),
            built_in: config.path.is_none(),
            sandboxed,
            source: config.source.clone(),
            path: config.path.clone(),
            sha256: pack.map(|pack| pack.sha256().to_owned()).or(config.sha256.clone()),
            pinned: config.sha256.is_some(),
            asks: manifest.needs.clone(),
            has: manifest.needs.iter().filter(|need| config.grants.contains(need)).copied().collect(),
            origins: config.origins.clone().into(),
            may_call: config.tools.clone(),
            memory_mib: config.memory_mib,
            deadline_seconds: config.deadline.as_secs(),
            settings: config.settings.keys().cloned().collect(),
            tools: tools.collect(),
        }
    }

    fn state(&self) -> &'static str {
        match (self.enabled, &self.problem) {
            (false, _) => "disabled",
            (true, Some(_)) => "broken",
            (true, None) => "enabled",
        }
    }

    fn provenance(&self) -> String {
        let path = self.path.as_ref().map(|path| path.display().to_string());
        let from = self.source.clone().or(path).unwrap_or_else(|| "built in".to_owned());
        if self.sandboxed { from } else { format!("{from} ({OUTSIDE_THE_SANDBOX})") }
    }
}

fn aligned<const COLUMNS: usize>(rows: Vec<[String; COLUMNS]>) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; COLUMNS] = std::array::from_fn(width);
    let line = |row: &[String; COLUMNS]| {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        cells.join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
