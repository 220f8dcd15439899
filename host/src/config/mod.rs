//! The settings in force: the embedded `plugins.toml`, under the user's, under variables and flags.

mod file;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs, io};

use toml::Spanned;

pub use self::file::Pin;
use self::file::Source;
use crate::browser::{Origins, Settings};
use crate::failure::{Failure, Result};
use crate::folders;
use crate::nearest::advice;
use crate::shapes::manifest::Capability;

const DEFAULT: &str = include_str!("../../../plugins.toml");
const DEFAULT_MEMORY_MIB: u32 = 256;
const DEFAULT_DEADLINE_SECONDS: u32 = 60;

/// What the command line says about configuration.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub cdp: Option<String>,
    pub config: Option<String>,
    pub packs: Option<String>,
}

pub struct Config {
    pub output_folder: Option<PathBuf>,
    pub deny_actions: Vec<Placed>,
    pub content_boundaries: bool,
    pub downloads: Downloads,
    pub browser: Arc<Settings>,
    /// The enabled packs: the built-in ones first.
    pub packs: Vec<PackConfig>,
    disabled_packs: Vec<PackConfig>,
}

/// A name that can be checked only once the packs are known, and where it was written.
#[derive(Clone, PartialEq)]
pub struct Placed {
    pub name: String,
    pub place: String,
}

pub struct Downloads {
    pub max_mib: u64,
    /// By host, the variable that holds its token.
    pub tokens: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq)]
pub struct PackConfig {
    pub name: String,
    /// With none, it is built in.
    pub path: Option<PathBuf>,
    /// Where `pack install` took it from.
    pub source: Option<String>,
    /// The hash that the file must have.
    pub sha256: Option<String>,
    /// Whether the file may be a native library, which runs outside the sandbox.
    pub trusted: bool,
    pub grants: BTreeSet<Capability>,
    pub origins: Origins,
    pub tools: Vec<String>,
    pub disabled_tools: Vec<Placed>,
    pub memory_mib: u32,
    pub deadline: Duration,
    /// For the pack itself to read.
    pub settings: serde_json::Map<String, serde_json::Value>,
    pub enabled: bool,
}

impl Config {
    pub fn load(flags: &Flags) -> Result<Self> {
        Self::from_source(flags, read_users_file(flags)?.unwrap_or_default())
    }

    /// As if the user's file were at that path, with that text.
    pub fn from_text(flags: &Flags, path: &Path, text: &str) -> Result<Self> {
        Self::from_source(flags, Source { path: path.to_owned(), text: text.to_owned() })
    }

    fn from_source(flags: &Flags, source: Source) -> Result<Self> {
        let default_source = Source { path: "the default plugins.toml".into(), text: DEFAULT.to_owned() };
        let default = default_source.parse()?;
        let user = source.parse()?;

        let mut packs = Vec::new();
        for (name, table) in in_written_order(default.packs) {
            packs.push(PackConfig::new(name.into_inner(), None).overlaid(table, &default_source));
        }
        for (name, table) in in_written_order(user.packs) {
            match packs.iter_mut().find(|pack| pack.name == *name.get_ref()) {
                Some(pack) => *pack = pack.clone().overlaid(table, &source),
                None if table.path.is_some() => {
                    packs.push(PackConfig::new(name.into_inner(), None).overlaid(table, &source));
                }
                None => {
                    let advice = advice(name.get_ref(), packs.iter().map(|pack| pack.name.as_str()));
                    let problem = format!("`{name}` has no `path` and is not a built-in pack; {advice}");
                    return Err(mistake(&source.place(name.span().start), problem));
                }
            }
        }

        let mut deny_actions = placed(user.policy.deny_actions, &source);
        let denied = env::var("CDP_DENY_ACTIONS").unwrap_or_default();
        deny_actions.extend(listed(&denied).map(|name| Placed { name: name.into(), place: "CDP_DENY_ACTIONS".into() }));
        let output_folder = user.output_folder.map(|folder| source.resolve(&folder));
        let disabled_packs = packs.extract_if(.., |pack| !pack.enabled).collect();
        Ok(Self {
            disabled_packs,
            output_folder: folders::variable("TABSCOPE_OUTPUT_DIR").or(output_folder),
            deny_actions,
            content_boundaries: user.policy.content_boundaries || is_switched_on("CDP_CONTENT_BOUNDARIES"),
            downloads: Downloads {
                max_mib: user.downloads.max_mib.or(default.downloads.max_mib).map_or(0, |mib| mib.get().into()),
                tokens: user.downloads.tokens,
            },
            browser: Arc::new(user.browser.with_environment(flags.cdp.clone())?),
            packs: choose(packs, flags.packs.as_deref())?,
        })
    }

    /// The enabled ones first.
    pub fn all_packs(&self) -> impl Iterator<Item = &PackConfig> {
        self.packs.iter().chain(&self.disabled_packs)
    }

    pub fn output_folder(&self) -> &Path {
        self.output_folder.as_deref().unwrap_or_else(|| folders::default_output())
    }
}

impl PackConfig {
    /// A pack that is granted nothing.
    pub fn new(name: String, path: Option<PathBuf>) -> Self {
        Self {
            name,
            path,
            source: None,
            sha256: None,
            trusted: false,
            grants: BTreeSet::new(),
            origins: Origins::loopback(),
            tools: Vec::new(),
            disabled_tools: Vec::new(),
            memory_mib: DEFAULT_MEMORY_MIB,
            deadline: Duration::from_secs(DEFAULT_DEADLINE_SECONDS.into()),
            settings: serde_json::Map::new(),
            enabled: true,
        }
    }

    fn overlaid(self, table: file::Pack, source: &Source) -> Self {
        Self {
            name: self.name,
            path: table.path.map(|path| source.resolve(&path)).or(self.path),
            source: table.source.or(self.source),
            sha256: table.sha256.map(|pin| pin.0).or(self.sha256),
            trusted: table.trusted.unwrap_or(self.trusted),
            grants: table.grants.unwrap_or(self.grants),
            origins: table.origins.unwrap_or(self.origins),
            tools: table.tools.unwrap_or(self.tools),
            disabled_tools: table.disabled_tools.map_or(self.disabled_tools, |names| placed(names, source)),
            memory_mib: table.memory_mib.map_or(self.memory_mib, u32::from),
            deadline: table.deadline_seconds.map_or(self.deadline, |seconds| Duration::from_secs(seconds.get().into())),
            settings: table.settings.unwrap_or(self.settings),
            enabled: table.enabled.unwrap_or(self.enabled),
        }
    }
}

pub fn mistake(place: &str, problem: impl Display) -> Failure {
    Failure::new("config", format!("{place}: {problem}"))
}

pub fn is_switched_on(variable: &str) -> bool {
    env::var(variable).is_ok_and(|value| !["", "0", "false", "no", "off"].contains(&&*value.trim().to_lowercase()))
}

/// A file in the working directory is never read unasked: a cloned repository could grant itself anything.
pub fn users_file(flags: &Flags) -> Result<Option<PathBuf>> {
    Ok(named_file(flags)?.or_else(|| Some(folders::configuration()?.join("plugins.toml"))))
}

fn named_file(flags: &Flags) -> Result<Option<PathBuf>> {
    let flag = flags.config.as_ref().map(|path| std::path::absolute(folders::expand_home(path.as_ref())));
    Ok(flag.transpose()?.or_else(|| folders::variable("TABSCOPE_CONFIG")))
}

fn read_users_file(flags: &Flags) -> Result<Option<Source>> {
    let is_named = named_file(flags)?.is_some();
    let Some(path) = users_file(flags)? else { return Ok(None) };
    match fs::read_to_string(&path) {
        Ok(text) => Ok(Some(Source { path, text })),
        Err(error) if !is_named && matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            Ok(None)
        }
        Err(error) => Err(mistake(&path.display().to_string(), error)),
    }
}

/// Those of the enabled packs that `--packs` names, or else all.
fn choose(mut packs: Vec<PackConfig>, flag: Option<&str>) -> Result<Vec<PackConfig>> {
    let Some(flag) = flag else { return Ok(packs) };
    let names = || packs.iter().map(|pack| pack.name.as_str());
    if let Some(unknown) = listed(flag).find(|wanted| names().all(|name| name != *wanted)) {
        return Err(mistake("--packs", format!("no enabled pack is called `{unknown}`; {}", advice(unknown, names()))));
    }
    packs.retain(|pack| listed(flag).any(|wanted| wanted == pack.name));
    Ok(packs)
}

fn listed(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', ' ']).filter(|name| !name.is_empty())
}

fn placed(names: Vec<Spanned<String>>, source: &Source) -> Vec<Placed> {
    names.into_iter().map(|name| Placed { place: source.place(name.span().start), name: name.into_inner() }).collect()
}

fn in_written_order<T>(tables: BTreeMap<Spanned<String>, T>) -> Vec<(Spanned<String>, T)> {
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|(name, _)| name.span().start);
    tables
}
