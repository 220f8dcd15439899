//! One outermost call, with all that the calls nested in it share.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use futures::future::BoxFuture;
use serde_json::Value;

use super::{Arguments, Host};
use crate::browser::{Client, Visit};
use crate::capabilities::files::NamedFiles;
use crate::capabilities::{Block, Grant};
use crate::failure::{Failure, Result};
use crate::mask::{self, Masker};
use crate::packs::{Entry, Pack};
use crate::shapes::manifest::{TARGET_ARGUMENT, Tool, UNMASK_ARGUMENT};

const MAX_BLOCK_BYTES: usize = 32 << 20;
const MAX_SECRET_BYTES: usize = 32 << 20;
const MAX_LINE_BYTES: usize = 4 << 10;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);

pub struct Progress {
    pub done: f64,
    pub total: Option<f64>,
    pub message: String,
}

pub type ProgressSink = Box<dyn Fn(Progress) + Send + Sync>;

pub struct Call {
    pub host: Arc<Host>,
    pub files: NamedFiles,
    pub(super) visit: Visit,
    is_unmasked: bool,
    began: (SystemTime, Instant),
    secrets: Mutex<Secrets>,
    progress: Option<ProgressSink>,
    last_report: Mutex<Option<Instant>>,
}

#[derive(Default)]
struct Secrets {
    registered: BTreeSet<String>,
    bytes: usize,
    /// Kept until a secret is registered or the browser is used, either of which may add one.
    masker: Option<Arc<Masker>>,
}

/// One pack's part in a call.
pub struct Scope {
    pub call: Arc<Call>,
    pub pack: Arc<Pack>,
    pub grant: Grant,
    pub files: NamedFiles,
    pub target: Option<Value>,
}

impl Scope {
    pub fn is_outermost(&self) -> bool {
        self.grant.depth() == 1
    }
}

impl Call {
    pub fn new(
        host: Arc<Host>,
        client: Client,
        tool: &Tool,
        arguments: &Arguments,
        progress: Option<ProgressSink>,
    ) -> Self {
        let asks_unmasked = arguments.get(UNMASK_ARGUMENT) == Some(&Value::Bool(true));
        Self {
            files: NamedFiles::of(tool, arguments),
            visit: Visit::new(host.config.browser.clone(), client),
            is_unmasked: asks_unmasked && crate::words::takes(tool, UNMASK_ARGUMENT),
            began: (SystemTime::now(), Instant::now()),
            secrets: Mutex::default(),
            last_report: Mutex::default(),
            progress,
            host,
        }
    }

    pub async fn run_outermost(self: &Arc<Self>, entry: Entry<'_>, arguments: &Arguments) -> Result<Vec<Block>> {
        self.run(entry, arguments, Grant::outermost(entry.pack), entry.pack.config.deadline).await
    }

    /// Boxed, because a tool that calls tools comes back here.
    pub fn run<'a>(
        self: &'a Arc<Self>,
        Entry { pack, tool }: Entry<'a>,
        arguments: &'a Arguments,
        grant: Grant,
        deadline: Duration,
    ) -> BoxFuture<'a, Result<Vec<Block>>> {
        Box::pin(async move {
            self.host.policy.check(tool)?;
            self.host.validators.check(Entry { pack, tool }, arguments)?;
            let files = NamedFiles::of(tool, arguments).within(&self.files);
            files.check_outputs()?;
            let target = arguments.get(TARGET_ARGUMENT).cloned();
            let scope = Scope { call: self.clone(), pack: pack.clone(), grant, files, target };
            let blocks = pack.call(scope, &tool.name, &serde_json::to_string(arguments)?, deadline).await?;
            if blocks.iter().map(|block| size_of::<Block>() + block.body.len()).sum::<usize>() > MAX_BLOCK_BYTES {
                let message = format!("{} gave more than {} MiB; ask it for less", tool.name, MAX_BLOCK_BYTES >> 20);
                return Err(Failure::new("too-large", message));
            }
            Ok(blocks)
        })
    }

    pub fn visit(&self) -> &Visit {
        self.secrets.lock().unwrap().masker = None;
        &self.visit
    }

    /// The time since the Unix epoch, by a clock that never runs backwards.
    pub fn now(&self) -> Duration {
        self.began.0.duration_since(UNIX_EPOCH).unwrap_or_default() + self.began.1.elapsed()
    }

    pub async fn register_secret(&self, value: String) -> Result<()> {
        {
            let mut secrets = self.secrets.lock().unwrap();
            if value.is_empty() || secrets.registered.contains(&value) {
                return Ok(());
            }
            secrets.bytes += value.len();
            if secrets.bytes > MAX_SECRET_BYTES {
                return Err(Failure::new(
                    "too-large",
                    format!("a call's secrets are at most {} MiB", MAX_SECRET_BYTES >> 20),
                ));
            }
            secrets.registered.insert(value.clone());
        }
        self.visit().share_secret(&value).await
    }

    pub async fn masker(&self) -> Arc<Masker> {
        if let Some(masker) = &self.secrets.lock().unwrap().masker {
            return masker.clone();
        }
        let from_browser = self.visit.secrets().await.into_iter().filter(|secret| secret.typed || !self.is_unmasked);
        let from_browser = from_browser.map(|secret| (secret.value, secret.label));
        let mut secrets = self.secrets.lock().unwrap();
        let masker = if self.is_unmasked {
            Masker::only(from_browser)
        } else {
            Masker::with(from_browser.chain(secrets.registered.iter().map(|value| (value.clone(), None))))
        };
        secrets.masker.insert(masker.into()).clone()
    }

    /// A pack's words, fit for a log or a progress bar.
    pub async fn one_line(&self, text: &str) -> String {
        let masked = self.masker().await.mask(text);
        mask::one_line(&masked[..masked.floor_char_boundary(MAX_LINE_BYTES)])
    }

    pub async fn report(&self, progress: Progress) {
        let Some(sink) = self.progress.as_ref().filter(|_| progress.done.is_finite()) else { return };
        {
            let mut last = self.last_report.lock().unwrap();
            let is_last = progress.total == Some(progress.done);
            if !is_last && last.is_some_and(|last| last.elapsed() < PROGRESS_INTERVAL) {
                return;
            }
            *last = Some(Instant::now());
        }
        sink(Progress { message: self.one_line(&progress.message).await, ..progress });
    }
}
