//! Loading and running packs.

pub mod build;
mod catalog;
mod declaration;
mod engine;
pub mod index;
mod instance;
mod interface;
mod lint;
mod native;
mod source;

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Context, bail};
use tokio::sync::{OnceCell, Semaphore};
use tokio::time::timeout;

pub use self::catalog::{Catalog, Entry};
use self::declaration::Declaration;
pub use self::instance::MemoryCap;
use self::instance::{Instance, Linked};
pub use self::native::is_library;
use self::native::{Library, Native};
use self::source::{CACHE, Source};
pub use self::source::{is_builtin, is_native};
use crate::capabilities::Block;
use crate::config::PackConfig;
use crate::dispatch::Scope;
use crate::failure::{Failure, Result};
use crate::shapes::manifest::Manifest;

const MAX_IDLE_INSTANCES: usize = 4;
/// Further calls queue. Nested calls do not count, since their caller would be waiting for itself.
const MAX_RUNNING_CALLS: usize = 32;
const DESCRIBE_DEADLINE: Duration = Duration::from_secs(10);

pub struct Pack {
    pub config: PackConfig,
    pub manifest: Manifest<Declaration>,
    source: Source,
    native: Option<Native>,
    linked: OnceCell<Linked>,
    /// The most recently used is last: it has the warmest caches.
    idle: Mutex<Vec<Instance>>,
    turns: Semaphore,
}

enum Code<'p> {
    Component(&'p Linked),
    Library(Library),
}

impl Pack {
    /// Learns what the pack offers. Only a component that was never seen before is compiled for that.
    pub async fn load(config: PackConfig) -> anyhow::Result<Self> {
        let mut pack = Self {
            source: Source::find(&config)?,
            native: native::find(&config)?,
            config,
            manifest: Manifest::default(),
            linked: OnceCell::new(),
            idle: Mutex::default(),
            turns: Semaphore::new(MAX_RUNNING_CALLS),
        };
        let file = format!("{}.index", pack.source.hash());
        let read = |text: String| index::read(&text, |part| part.to_owned().into());
        let known = match pack.source {
            Source::Builtin(builtin) => index::read(builtin.manifest, Into::into),
            Source::File { .. } => CACHE.read(&file).and_then(read),
        };
        pack.manifest = match known {
            Some(manifest) => manifest,
            None => {
                let text = index::write(lint::read_manifest(&pack.describe().await?)?);
                CACHE.write(&file, text.as_bytes()).ok();
                read(text).context("its manifest cannot be read")?
            }
        };
        Ok(pack)
    }

    pub fn sha256(&self) -> &str {
        self.source.hash()
    }

    /// Whether loading that configuration would give this pack again.
    fn is_current(&self, config: &PackConfig) -> bool {
        self.config == *config && Source::find(config).is_ok_and(|source| source.hash() == self.sha256())
    }

    pub async fn call(&self, scope: Scope, tool: &str, arguments: &String, deadline: Duration) -> Result<Vec<Block>> {
        let name = &self.config.name;
        let broken = |error| Failure::new("pack-broken", format!("the pack {name} cannot be loaded: {error:#}"));
        let code = self.code().await.map_err(broken)?;
        let run = async {
            let _turn = if scope.is_outermost() { self.turns.acquire().await.ok() } else { None };
            let linked = match code {
                Code::Component(linked) => linked,
                Code::Library(library) => return library.call(scope, tool, arguments).await,
            };
            let warmest = self.idle.lock().unwrap().pop();
            let instance = match warmest {
                Some(instance) => instance,
                None => Instance::new(linked, &self.config).await?,
            };
            let (instance, result) = instance.call(scope, tool, arguments).await?;
            let mut idle = self.idle.lock().unwrap();
            idle.push(instance);
            if idle.len() > MAX_IDLE_INSTANCES {
                idle.remove(0);
            }
            result
        };
        timeout(deadline, run).await.unwrap_or_else(|_| {
            let setting = format!("`deadline_seconds` of the pack {name} in plugins.toml");
            Err(Failure::new("timeout", format!("{tool} was stopped after {} s ({setting})", deadline.as_secs())))
        })
    }

    async fn describe(&self) -> anyhow::Result<String> {
        let code = self.code().await?;
        let describe = async {
            match code {
                Code::Component(linked) => Instance::new(linked, &self.config).await?.describe(&self.config).await,
                Code::Library(library) => library.describe().await,
            }
        };
        let Ok(json) = timeout(DESCRIBE_DEADLINE, describe).await else { bail!("it never described itself") };
        Ok(json?)
    }

    async fn code(&self) -> anyhow::Result<Code<'_>> {
        match &self.native {
            Some(native) => native.library().await.map(Code::Library),
            None => self.linked().await.map(Code::Component),
        }
    }

    async fn linked(&self) -> anyhow::Result<&Linked> {
        let link = async || {
            let component = match engine::cached(&self.source) {
                Some(component) => component,
                None => {
                    let source = self.source.clone();
                    tokio::task::spawn_blocking(move || engine::compile(&source)).await??
                }
            };
            interface::check(&component)?;
            Linked::new(&component).map_err(engine::plain).context("it does not fit tabscope:pack@0.1")
        };
        self.linked.get_or_try_init(link).await
    }
}
