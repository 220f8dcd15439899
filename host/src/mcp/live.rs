//! Keeping a running server in step with `plugins.toml` and the packs' files.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, watch};
use tokio::time::sleep;

use crate::cli::remark;
use crate::config::{self, Config, Flags};
use crate::dispatch::Host;
use crate::failure::Result;
use crate::folders;
use crate::mask::{Masker, one_line};

const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// An editor may empty or move the file before it writes, and that moment must not lift the policy.
const SETTLING_TIME: Duration = Duration::from_millis(50);

pub struct Live {
    flags: Flags,
    file: Option<PathBuf>,
    /// A call keeps the host that it began with.
    host: watch::Sender<Arc<Host>>,
    seen: Mutex<Seen>,
    /// A bad edit that the client has not been told of.
    complaint: std::sync::Mutex<Option<String>>,
}

/// The files as they were just before they were last loaded.
#[derive(PartialEq)]
struct Seen {
    /// The whole text, since two edits can have the same size and time.
    config: Option<Vec<u8>>,
    packs: Vec<(PathBuf, Option<(u64, u64)>)>,
}

impl Live {
    pub async fn start(flags: &Flags) -> Result<Arc<Self>> {
        let file = config::users_file(flags)?;
        let text = read(file.as_ref());
        let config = Config::load(flags)?;
        let seen = Mutex::new(Seen { config: text, packs: stamps(pack_files(&config)) });
        let host = Host::start(config).await?;
        host.warnings().for_each(|warning| remark(&format!("tabscope: {warning}")));
        let (host, complaint) = (watch::Sender::new(host), Default::default());
        Ok(Arc::new(Self { flags: flags.clone(), file, host, seen, complaint }))
    }

    pub fn host(&self) -> Arc<Host> {
        self.host.borrow().clone()
    }

    /// Every request starts with this, so a change holds from the moment that it was saved.
    pub async fn refreshed(&self) -> Arc<Host> {
        let mut seen = self.seen.lock().await;
        let mut now = self.look(&seen);
        if now != *seen {
            loop {
                sleep(SETTLING_TIME).await;
                let later = self.look(&now);
                if std::mem::replace(&mut now, later) == now {
                    break;
                }
            }
            let complaint = self.reload(&mut now).await.err().map(|failure| {
                let cause = one_line(&Masker::default().mask(&failure.message));
                format!("An edit of the configuration is ignored, and the last good one stays in force: {cause}")
            });
            complaint.iter().for_each(|complaint| remark(&format!("tabscope: {complaint}")));
            *self.complaint.lock().unwrap() = complaint;
            *seen = now;
        }
        self.host()
    }

    pub fn take_complaint(&self) -> Option<String> {
        self.complaint.lock().unwrap().take()
    }

    /// For clients that wait to be told. It never returns.
    pub async fn poll(&self) {
        loop {
            sleep(POLL_INTERVAL).await;
            self.refreshed().await;
        }
    }

    pub fn changes(&self) -> Changes {
        Changes { hosts: self.host.subscribe(), known: self.host() }
    }

    async fn reload(&self, seen: &mut Seen) -> Result<()> {
        let config = Config::load(&self.flags)?;
        seen.packs = stamps(pack_files(&config));
        let old = self.host();
        let new = old.restart(config).await?;
        let fresh = new.warnings().filter(|warning| old.warnings().all(|known| known != *warning));
        fresh.for_each(|warning| remark(&format!("tabscope: {warning}")));
        self.host.send_replace(new);
        Ok(())
    }

    fn look(&self, before: &Seen) -> Seen {
        Seen { config: read(self.file.as_ref()), packs: stamps(before.packs.iter().map(|(path, _)| path)) }
    }
}

/// One listener's view of the list of tools.
pub struct Changes {
    hosts: watch::Receiver<Arc<Host>>,
    known: Arc<Host>,
}

impl Changes {
    /// Waits until the list is another. False means that the server has ended.
    pub async fn next(&mut self) -> bool {
        while self.hosts.changed().await.is_ok() {
            let old = std::mem::replace(&mut self.known, self.hosts.borrow_and_update().clone());
            if old.catalog.listing() != self.known.catalog.listing() {
                return true;
            }
        }
        false
    }
}

fn read(file: Option<&PathBuf>) -> Option<Vec<u8>> {
    fs::read(file?).ok()
}

fn pack_files(config: &Config) -> impl Iterator<Item = &PathBuf> {
    config.packs.iter().filter_map(|pack| pack.path.as_ref())
}

fn stamps<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Vec<(PathBuf, Option<(u64, u64)>)> {
    let stamp = |path| fs::metadata(path).ok().map(|file| (file.len(), folders::modified_ns(&file)));
    paths.map(|path| (path.clone(), stamp(path))).collect()
}
