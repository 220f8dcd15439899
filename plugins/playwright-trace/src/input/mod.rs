//! From a path to a trace.

mod cache;
mod handle;
mod place;

use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;

use tabscope_sdk::prelude::*;
use trace_model::{Archive, Trace};

use self::handle::{Handle, Loan};
pub use self::place::{Content, Place};
use crate::analysis::correlation::Correlation;
use crate::analysis::search::Corpus;
use crate::secrets::Secrets;

#[derive(Args)]
pub struct TracePath {
    /// A trace.zip, its folder, or an HTTPS URL.
    #[arg(positional)]
    pub trace_path: InputPath,
}

/// A trace, with what has been worked out from it.
pub struct Loaded {
    trace: Trace,
    pub secrets: Secrets,
    pub corpus: OnceCell<Corpus>,
    pub correlations: OnceCell<Vec<Correlation>>,
    /// The size of the archive that holds it, if that had to be inflated into memory.
    container_bytes: usize,
}

/// One trace, readable until the call ends. Its secrets are registered.
pub struct Opened {
    loaded: Rc<Loaded>,
    /// The input's absolute path or URL.
    pub path: String,
    /// The input's size in bytes.
    pub size: u64,
    _loan: Loan,
}

/// What a path turned out to be.
pub enum Opening {
    One(Opened),
    Many(Collection),
}

/// A folder or an archive that holds traces.
pub struct Collection {
    pub places: Vec<Place>,
    key: cache::Key,
    handle: Rc<Handle>,
    loan: Loan,
}

impl Loaded {
    pub fn new(trace: Trace) -> Self {
        let secrets = Secrets::of(&trace);
        Self { trace, secrets, corpus: OnceCell::new(), correlations: OnceCell::new(), container_bytes: 0 }
    }

    fn weight(&self) -> usize {
        self.trace.weight() + self.container_bytes + self.corpus.get().map_or(0, Corpus::weight)
    }
}

impl Deref for Loaded {
    type Target = Trace;

    fn deref(&self) -> &Trace {
        &self.trace
    }
}

impl Deref for Opened {
    type Target = Loaded;

    fn deref(&self) -> &Loaded {
        &self.loaded
    }
}

impl Opened {
    fn new(key: cache::Key, handle: Rc<Handle>, loan: Loan, loaded: Rc<Loaded>) -> Result<Self> {
        loaded.secrets.register()?;
        let (path, size) = (key.0.path.clone(), size_of_input(&key));
        cache::put(key, handle, loaded.clone());
        Ok(Self { loaded, path, size, _loan: loan })
    }

    /// Names the input in a failure of the model.
    pub fn check<T>(&self, outcome: trace_model::Result<T>) -> Result<T> {
        outcome.map_err(|error| refusal(&self.path, error))
    }
}

impl TracePath {
    pub fn open(&self) -> Result<Opened> {
        open(&self.trace_path)
    }
}

/// Opens the one trace that a path holds.
pub fn open(path: &InputPath) -> Result<Opened> {
    let Collection { mut places, key, handle, loan } = match open_any(path)? {
        Opening::One(opened) => return Ok(opened),
        Opening::Many(collection) => collection,
    };
    while let [only] = &places[..] {
        match only.open().map_err(|error| refusal(&format!("{}/{}", key.0.path, only.label), error))? {
            Content::Places(inner) => places = inner,
            Content::Trace(trace) => {
                let container_bytes = if key.0.is_folder { 0 } else { key.0.size as usize };
                return Opened::new(key, handle, loan, Rc::new(Loaded { container_bytes, ..Loaded::new(*trace) }));
            }
        }
    }
    let message = format!("{} holds {} traces, such as {}. Name one.", key.0.path, places.len(), places[0].label);
    Err(Error::new("many-traces", message).next(Next::tool("triage").with("trace_path", path.as_str())))
}

pub fn open_any(path: &InputPath) -> Result<Opening> {
    let input = path.open()?;
    let key = (input.info().clone(), if input.info().is_folder { input.entries()? } else { Vec::new() });
    if let Some((handle, loaded)) = cache::take(&key) {
        let loan = handle.lend(input);
        return Opened::new(key, handle, loan, loaded).map(Opening::One);
    }
    let handle = Rc::new(Handle::default());
    let loan = handle.lend(input);
    let archive = match key.0.is_folder {
        true => Archive::from_folder(handle.clone(), key.1.iter().map(|entry| entry.path.clone()).collect()),
        false => Archive::from_zip(handle.clone()),
    };
    match archive.and_then(Place::top).map_err(|error| refusal(&key.0.path, error))? {
        Content::Trace(trace) => Opened::new(key, handle, loan, Rc::new(Loaded::new(*trace))).map(Opening::One),
        Content::Places(places) => Ok(Opening::Many(Collection { places, key, handle, loan })),
    }
}

impl Collection {
    pub fn path(&self) -> &str {
        &self.key.0.path
    }

    pub fn is_folder(&self) -> bool {
        self.key.0.is_folder
    }
}

fn size_of_input((info, entries): &cache::Key) -> u64 {
    if info.is_folder { entries.iter().map(|entry| entry.size).sum() } else { info.size }
}

pub fn refusal(path: &str, error: trace_model::Error) -> Error {
    let kind = match error {
        trace_model::Error::Io(error) => return error.into(),
        trace_model::Error::NotATrace(_) => "not-a-trace",
        trace_model::Error::TooLarge(_) => "too-large",
        trace_model::Error::Damaged(_) => "damaged-trace",
    };
    Error::new(kind, format!("{path} {}", crate::show::clip(&error.to_string(), 600)))
}
