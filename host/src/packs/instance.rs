//! One running copy of a pack.

use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime::{ResourceLimiter, Store, Trap, UpdateDeadline};

use super::engine::{ENGINE, Ticking};
use crate::capabilities::bindings::{Pack, PackPre};
use crate::capabilities::{Block, Guest};
use crate::config::PackConfig;
use crate::dispatch::Scope;
use crate::failure::{Failure, Result};

const MAX_TABLE_ELEMENTS: usize = 1_000_000;
/// For core instances, memories and tables. A Python component has a few dozen instances.
const MAX_PARTS: usize = 200;

/// A compiled component with its imports resolved.
pub struct Linked(PackPre<Guest>);

impl Linked {
    pub fn new(component: &Component) -> wasmtime::Result<Self> {
        let mut linker = Linker::new(&ENGINE);
        Pack::add_to_linker::<_, HasSelf<_>>(&mut linker, |guest| guest)?;
        if component.component_type().imports(&ENGINE).any(|(name, _)| name.starts_with("wasi:")) {
            wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
        }
        Ok(Self(PackPre::new(linker.instantiate_pre(component)?)?))
    }
}

pub struct Instance {
    store: Store<Guest>,
    exports: Pack,
}

impl Instance {
    pub async fn new(linked: &Linked, config: &PackConfig) -> Result<Self> {
        let memory = MemoryCap { left: (config.memory_mib as usize) << 20, was_hit: false };
        let mut store = Store::new(&ENGINE, Guest::new(memory));
        store.limiter(|guest| &mut guest.memory);
        // Tokio's own yield lets timers and sockets be served before the guest goes on.
        store.epoch_deadline_callback(|_| Ok(UpdateDeadline::YieldCustom(1, Box::pin(tokio::task::yield_now()))));
        let _ticking = start(&mut store);
        match linked.0.instantiate_async(&mut store).await {
            Ok(exports) => Ok(Self { store, exports }),
            Err(trap) => Err(explain(&trap, store.data(), config)),
        }
    }

    pub async fn describe(mut self, config: &PackConfig) -> Result<String> {
        let _ticking = start(&mut self.store);
        self.exports.call_describe(&mut self.store).await.map_err(|trap| explain(&trap, self.store.data(), config))
    }

    /// Gives the instance back with the tool's own result. A trap, like a dropped call, is the end of it.
    pub async fn call(mut self, scope: Scope, tool: &str, arguments: &String) -> Result<(Self, Result<Vec<Block>>)> {
        let pack = scope.pack.clone();
        let _ticking = start(&mut self.store);
        self.store.data_mut().begin(scope);
        let result = self.exports.call_call(&mut self.store, tool, arguments).await;
        let result = result.map_err(|trap| explain(&trap, self.store.data(), &pack.config))?;
        self.store.data_mut().end();
        Ok((self, result.map_err(Failure::from)))
    }
}

fn start(store: &mut Store<Guest>) -> Ticking {
    store.set_epoch_deadline(1);
    store.data_mut().memory.was_hit = false;
    Ticking::start()
}

fn explain(trap: &wasmtime::Error, guest: &Guest, config: &PackConfig) -> Failure {
    let PackConfig { name, memory_mib, .. } = config;
    if guest.memory.was_hit {
        let message = format!("the pack {name} needed more than its {memory_mib} MiB (`memory_mib` in plugins.toml)");
        return Failure::new("out-of-memory", message);
    }
    let cause = match (&guest.last_words, trap.downcast_ref::<Trap>()) {
        (Some(words), _) => words.clone(),
        (None, Some(trap)) => trap.to_string(),
        (None, None) => format!("{trap:#}"),
    };
    Failure::new("pack-crashed", format!("the pack {name} crashed: {cause}"))
}

/// One budget for all of an instance's memories and tables, where wasmtime's own limit is for each.
#[derive(Default)]
pub struct MemoryCap {
    left: usize,
    was_hit: bool,
}

impl MemoryCap {
    fn take(&mut self, bytes: usize) -> bool {
        let fits = bytes <= self.left;
        if fits {
            self.left -= bytes;
        }
        self.was_hit |= !fits;
        fits
    }
}

impl ResourceLimiter for MemoryCap {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(self.take(desired - current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Ok(desired <= MAX_TABLE_ELEMENTS && self.take((desired - current) * size_of::<usize>()))
    }

    fn instances(&self) -> usize {
        MAX_PARTS
    }

    fn tables(&self) -> usize {
        MAX_PARTS
    }

    fn memories(&self) -> usize {
        MAX_PARTS
    }
}
