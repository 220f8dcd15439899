//! The one wasmtime engine, its cache of compiled code, and the clock that interrupts guests.

use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, Thread};
use std::time::Duration;

use anyhow::{Result, ensure};
use wasmtime::component::Component;
use wasmtime::{Config, Engine};

use super::source::{CACHE, Source};

/// How long a busy guest runs before other calls, its deadline and cancellation get a look in.
const TICK: Duration = Duration::from_millis(5);

pub static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    let mut config = Config::new();
    config.epoch_interruption(true).max_wasm_stack(2 << 20).async_stack_size(8 << 20);
    // Packs are stripped, so backtraces would say nothing; without their tables, code loads faster.
    config.wasm_backtrace_max_frames(None).generate_address_map(false).native_unwind_info(cfg!(windows));
    Engine::new(&config).expect("a valid configuration")
});

/// The component's native code, if an earlier run left it in the cache intact.
pub fn cached(source: &Source) -> Option<Component> {
    map(&CACHE.path(&file_name(source)).ok()?).ok()
}

/// Compiles the component, which takes about a second for each megabyte, and caches the result if it can.
pub fn compile(source: &Source) -> Result<Component> {
    let component = Component::from_binary(&ENGINE, &source.component()?).map_err(plain)?;
    let mut code = component.serialize().map_err(plain)?;
    code.extend(crc32fast::hash(&code).to_le_bytes());
    CACHE.write(&file_name(source), &code).ok();
    Ok(component)
}

pub fn plain(error: wasmtime::Error) -> anyhow::Error {
    anyhow::anyhow!("{error:#}")
}

fn file_name(source: &Source) -> String {
    let mut engine = DefaultHasher::new();
    ENGINE.precompile_compatibility_hash().hash(&mut engine);
    format!("{}-{:x}.code", source.hash(), engine.finish())
}

/// Maps a file of code that ends with its own checksum.
fn map(path: &Path) -> Result<Component> {
    let file = File::open(path)?;
    let mut code = BufReader::with_capacity(64 << 10, &file).take(file.metadata()?.len().saturating_sub(4));
    let mut checksum = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = code.fill_buf()? {
        checksum.update(chunk);
        let length = chunk.len();
        code.consume(length);
    }
    let mut expected = [0; 4];
    code.into_inner().read_exact(&mut expected)?;
    ensure!(checksum.finalize().to_le_bytes() == expected, "damaged");
    // SAFETY: `compile` wrote these bytes, in a folder that only this user can write to and that no pack can
    // reach. Files there are replaced by renaming and never changed in place.
    #[allow(unsafe_code)]
    unsafe { Component::deserialize_file(&ENGINE, path) }.map_err(plain)
}

static RUNNING: AtomicUsize = AtomicUsize::new(0);

static CLOCK: LazyLock<Thread> = LazyLock::new(|| {
    let ticking = thread::spawn(|| {
        loop {
            while RUNNING.load(Ordering::SeqCst) == 0 {
                thread::park();
            }
            thread::sleep(TICK);
            ENGINE.increment_epoch();
        }
    });
    ticking.thread().clone()
});

/// The clock ticks only while one of these exists, so an idle server never wakes.
pub struct Ticking(());

impl Ticking {
    pub fn start() -> Self {
        RUNNING.fetch_add(1, Ordering::SeqCst);
        CLOCK.unpark();
        Self(())
    }
}

impl Drop for Ticking {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, Ordering::SeqCst);
    }
}
