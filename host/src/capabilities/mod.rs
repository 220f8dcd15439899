//! What a pack can ask of the host: one module for each interface of `pack.wit`, and `grant` to decide.

mod browser;
pub mod files;
mod grant;
mod handles;
mod runtime;
mod secrets;
mod state;
mod tools;

use wasmtime::component::ResourceTable;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use self::bindings::tabscope::pack::types;
pub use self::bindings::tabscope::pack::types::Block;
pub use self::grant::Grant;
use self::handles::Handles;
use crate::browser::TabId;
use crate::dispatch::Scope;
use crate::failure::{Failure, Result};
use crate::packs::MemoryCap;

pub mod bindings {
    wasmtime::component::bindgen!({
        path: "wit/pack.wit",
        imports: { default: async | trappable },
        exports: { default: async },
        trappable_error_type: { "tabscope:pack/types.failure" => crate::failure::Failure },
        with: {
            "tabscope:pack/files.input": super::files::Input,
            "tabscope:pack/files.output": super::files::Output,
            "tabscope:pack/browser.tab": crate::browser::TabId,
        },
    });
}

/// The host's side of one instance.
pub struct Guest {
    pub memory: MemoryCap,
    /// What the pack said as it panicked.
    pub last_words: Option<String>,
    scope: Option<Scope>,
    logged_lines: usize,
    inputs: Handles<files::Input>,
    outputs: Handles<files::Output>,
    tabs: Handles<TabId>,
    /// Made on first use, which for most packs is never.
    wasi: Option<(WasiCtx, ResourceTable)>,
}

impl Guest {
    pub fn new(memory: MemoryCap) -> Self {
        let (inputs, outputs, tabs) = Default::default();
        Self { memory, last_words: None, scope: None, logged_lines: 0, inputs, outputs, tabs, wasi: None }
    }

    pub fn begin(&mut self, scope: Scope) {
        self.scope = Some(scope);
        self.logged_lines = 0;
    }

    /// Takes back all that the call was given, whatever the pack has held on to.
    pub fn end(&mut self) {
        self.scope = None;
        self.last_words = None;
        self.inputs.clear();
        self.outputs.clear();
        self.tabs.clear();
    }

    fn scope(&self) -> Result<&Scope> {
        self.scope.as_ref().ok_or_else(|| Failure::policy("a pack can use capabilities only during a call"))
    }
}

impl WasiView for Guest {
    /// Clocks and randomness only: no files, variables, sockets or standard streams.
    fn ctx(&mut self) -> WasiCtxView<'_> {
        let (ctx, table) = self.wasi.get_or_insert_with(|| {
            let mut table = ResourceTable::new();
            table.set_max_capacity(handles::MAX_OPEN);
            (WasiCtx::builder().allow_tcp(false).allow_udp(false).build(), table)
        });
        WasiCtxView { ctx, table }
    }
}

impl types::Host for Guest {
    fn convert_failure(&mut self, failure: Failure) -> wasmtime::Result<types::Failure> {
        Ok(failure.into())
    }
}

impl From<Failure> for types::Failure {
    fn from(Failure { kind, message, next }: Failure) -> Self {
        Self { kind, message, next: next.and_then(|next| serde_json::to_string(&next).ok()) }
    }
}

impl From<types::Failure> for Failure {
    fn from(types::Failure { kind, message, next }: types::Failure) -> Self {
        Self { kind, message, next: next.and_then(|next| serde_json::from_str(&next).ok()) }
    }
}
