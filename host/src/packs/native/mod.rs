//! Packs that are native libraries. They run outside the sandbox, with all the rights of this process.

#![allow(unsafe_code)]

mod imports;
#[path = "../../../../wit/native.rs"]
mod messages;

use std::env::consts::DLL_EXTENSION;
use std::ffi::{CStr, CString, c_char, c_void};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, ptr, thread};

use anyhow::{Context, ensure};
use serde::de::DeserializeOwned;
use tokio::sync::{OnceCell, mpsc, oneshot};

use self::messages::{Answer, ENTRY, Entry, Export, Import};
use super::MemoryCap;
use super::source::{CACHE, is_native};
use crate::capabilities::{Block, Guest};
use crate::config::PackConfig;
use crate::dispatch::Scope;
use crate::failure::{Failure, Result};
use crate::folders;

const STACK_BYTES: usize = 8 << 20;

pub fn is_library(path: &Path) -> bool {
    let mut start = [0; 4];
    // Opening a pipe would wait for ever.
    path.is_file()
        && fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok_and(|()| is_native(&start))
}

/// The pack's library, if it is one. That fails unless the user has vouched for it.
pub fn find(config: &PackConfig) -> anyhow::Result<Option<Native>> {
    let Some(path) = config.path.as_deref().filter(|path| is_library(path)) else { return Ok(None) };
    let hash = config.sha256.as_deref().filter(|_| config.trusted).context(
        "it is a native library, which runs outside the sandbox: it needs `sha256` and `trusted = true` in plugins.toml",
    )?;
    Ok(Some(Native { path: path.to_owned(), hash: hash.to_owned(), library: OnceCell::new() }))
}

pub struct Native {
    path: PathBuf,
    hash: String,
    library: OnceCell<Library>,
}

impl Native {
    /// Loads it on first use.
    pub async fn library(&self) -> anyhow::Result<Library> {
        self.library.get_or_try_init(async || Library::load(&self.path, &self.hash)).await.copied()
    }
}

#[derive(Clone, Copy)]
pub struct Library(Entry);

impl Library {
    fn load(path: &Path, hash: &str) -> anyhow::Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(folders::sha256(&bytes) == hash, "{} does not have its `sha256`", path.display());
        // A copy is loaded: it cannot change after the check, and the loader does not take a new build for the old.
        let copy = CACHE.write(&format!("{hash}.{DLL_EXTENSION}"), &bytes)?;
        // SAFETY: the user has marked exactly these bytes as trusted.
        let library = unsafe { libloading::Library::new(copy.as_os_str()) }?;
        // It is never unloaded, since its threads may outlive any call.
        let library = Box::leak(Box::new(library));
        // SAFETY: the name stands for this signature.
        let entry = unsafe { library.get::<Entry>(ENTRY) };
        Ok(Self(*entry.with_context(|| format!("it is no pack for this tabscope: it does not export {ENTRY}"))?))
    }

    pub async fn describe(self) -> Result<String> {
        self.run(&Export::Describe, Guest::new(MemoryCap::default())).await
    }

    pub async fn call(self, scope: Scope, tool: &str, arguments: &str) -> Result<Vec<Block>> {
        let mut guest = Guest::new(MemoryCap::default());
        guest.begin(scope);
        let blocks: Vec<messages::Block> = self.run(&Export::Call(tool.into(), arguments.into()), guest).await?;
        Ok(blocks.into_iter().map(|messages::Block { media_type, body }| Block { media_type, body }).collect())
    }

    /// The library blocks a thread of its own, while its imports are served here. A thread cannot be stopped, so
    /// when this is dropped the library runs on, and its imports fail.
    async fn run<T: DeserializeOwned>(self, export: &Export, mut guest: Guest) -> Result<T> {
        let export = c_json(export);
        let (imports, mut asked) = mpsc::unbounded_channel();
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let mut line = Line { imports, answer: CString::default() };
            // SAFETY: the text and the line outlive the call.
            unsafe { (self.0)(export.as_ptr(), ptr::from_mut(&mut line).cast(), ask) }
        })?;
        while let Some((import, answer)) = asked.recv().await {
            match serde_json::from_slice(&import)? {
                Import::Return(result) => return Ok(serde_json::from_value(result?)?),
                import => drop(answer.send(imports::serve(&mut guest, import).await.map_err(Into::into))),
            }
        }
        Err(Failure::new("pack-crashed", "the library returned without a result"))
    }
}

/// From a library's thread to its call.
struct Line {
    imports: mpsc::UnboundedSender<(Vec<u8>, oneshot::Sender<Answer>)>,
    answer: CString,
}

unsafe extern "C" fn ask(line: *mut c_void, import: *const c_char) -> *const c_char {
    // SAFETY: the library passes back the line that it was given, and a text, on the entry's thread.
    let (line, import) = unsafe { (&mut *line.cast::<Line>(), CStr::from_ptr(import)) };
    let (sender, answer) = oneshot::channel();
    line.imports.send((import.to_bytes().to_vec(), sender)).ok();
    let ended = |_| Err(Failure::new("cancelled", "the call has ended").into());
    line.answer = c_json(&answer.blocking_recv().unwrap_or_else(ended));
    line.answer.as_ptr()
}

fn c_json(message: &impl serde::Serialize) -> CString {
    CString::new(serde_json::to_vec(message).expect("plain JSON")).expect("JSON holds no NUL")
}
