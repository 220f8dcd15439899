//! Starting a browser for debugging. It outlives the call, and a record in the runtime folder leads later calls to it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use chromiumoxide::detection::{DetectionOptions, default_executable};
use serde::{Deserialize, Serialize};
use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep};

use super::discovery::Endpoint;
use super::link::detached;
use super::runtime_folder::{RuntimeFolder, user_id};
use super::settings::Settings;
use crate::failure::{Failure, Result};
use crate::shapes::browser::{Launch, Launched};

const START_LIMIT: Duration = Duration::from_secs(30);
const POLL: Duration = Duration::from_millis(10);
const RECORD: &str = "started-browser.json";

/// The browser that tabscope last started.
#[derive(Deserialize, Serialize)]
pub struct Started {
    pub endpoint: Endpoint,
    pub throwaway: bool,
    executable: PathBuf,
    profile: PathBuf,
    /// The browser's own temporary folder, which it removes last of all, and not at all if it is killed.
    socket_folder: Option<PathBuf>,
    headless: bool,
}

impl Started {
    pub fn read(folder: &RuntimeFolder) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.path().join(RECORD)).ok()?).ok()
    }

    pub fn is_throwaway_at(&self, endpoint: &Endpoint) -> bool {
        self.throwaway && self.endpoint.broker_name() == endpoint.broker_name()
    }

    /// Clears away after a browser that has ended by itself, unless a new one has taken its place.
    pub async fn clear_away_if_gone(self, folder: &RuntimeFolder) {
        let Ok(lock) = folder.lock_file("launch") else { return };
        let is_recorded = || Self::read(folder).is_some_and(|now| now.endpoint.url() == self.endpoint.url());
        if lock.try_lock().is_ok() && is_recorded() && self.endpoint.connect().await.is_err() {
            self.clear_away(folder, Duration::ZERO).await;
        }
    }

    /// Forgets a browser that is closing, and removes a throwaway profile once the browser has let go of it.
    pub async fn clear_away(self, folder: &RuntimeFolder, patience: Duration) {
        let _ = fs::remove_file(folder.path().join(RECORD));
        if !self.throwaway {
            return;
        }
        let deadline = Instant::now() + patience;
        let in_use =
            || ["SingletonLock", "lockfile"].iter().any(|lock| self.profile.join(lock).symlink_metadata().is_ok());
        while Instant::now() < deadline
            && (in_use() || fs::remove_dir_all(&self.profile).is_err() && self.profile.exists())
        {
            sleep(POLL).await;
        }
        for folder in self.socket_folder.iter().chain([&self.profile]) {
            let _ = fs::remove_dir_all(folder);
        }
    }

    fn describe(&self, was_running: bool) -> Launched {
        Launched {
            executable: self.executable.display().to_string(),
            endpoint: format!("http://{}", self.endpoint),
            profile: self.profile.display().to_string(),
            headless: self.headless,
            was_running,
        }
    }
}

pub fn executable(settings: &Settings) -> Result<PathBuf> {
    let found = settings.executable.clone().or_else(|| default_executable(DetectionOptions::default()).ok());
    found.ok_or_else(|| {
        let advice = "install one, or name it in CHROME or as `executable` under [browser] in plugins.toml";
        Failure::new("no-browser-installed", format!("no Chrome, Chromium or Edge was found; {advice}"))
    })
}

pub async fn launch(settings: &Settings, folder: &RuntimeFolder, wanted: &Launch) -> Result<Launched> {
    if wanted.daily_profile && settings.isolated_only {
        return Err(Failure::policy("CDP_ISOLATED_ONLY is set, so only a throwaway profile can be started"));
    }
    let lock = folder.lock_file("launch")?;
    while matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        sleep(POLL).await;
    }
    if let Some(started) = Started::read(folder)
        && started.endpoint.connect().await.is_ok()
    {
        let is_meant = settings.cdp.as_ref().is_none_or(|bound| bound.broker_name() == started.endpoint.broker_name());
        if is_meant && started.throwaway != wanted.daily_profile {
            return Ok(started.describe(true));
        }
        let message =
            format!("another browser that tabscope started is running at {}; close it first", started.endpoint);
        return Err(Failure::new("browser-running", message));
    }

    let port = port(settings).await?;
    let (executable, profile) = (executable(settings)?, profile(folder, wanted)?);
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let headless = wanted.headless || !has_display;
    let log = folder.path().join("browser.log");
    let mut command = Command::new(&executable);
    command.args(flags(port, &profile, headless, wanted)).current_dir(folder.path());
    let spawned = detached(&mut command).stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?).spawn();
    let failed = |why: String| Failure::new("launch-failed", format!("{} did not start: {why}", executable.display()));
    let mut browser = Unrecorded(Some(spawned.map_err(|error| failed(error.to_string()))?));

    let endpoint = browser.endpoint(&log).await.map_err(failed)?;
    let socket = fs::read_link(profile.join("SingletonSocket")).ok();
    let socket_folder = socket.and_then(|socket| Some(socket.parent()?.to_owned()));
    let started = Started { endpoint, throwaway: !wanted.daily_profile, executable, profile, socket_folder, headless };
    let record = tempfile::NamedTempFile::new_in(folder.path())?;
    serde_json::to_writer(&record, &started)?;
    record.persist(folder.path().join(RECORD)).map_err(std::io::Error::from)?;
    browser.keep();
    Ok(started.describe(false))
}

/// Calls go to the address that the user gave, so the new browser must listen there.
async fn port(settings: &Settings) -> Result<u16> {
    let Some(bound) = &settings.cdp else { return Ok(0) };
    if bound.is_local() && bound.connect().await.is_err() {
        return Ok(bound.port());
    }
    Err(Failure::new("browser-running", format!("calls go to the browser at {bound}, so a new one would not be used")))
}

fn profile(folder: &RuntimeFolder, wanted: &Launch) -> Result<PathBuf> {
    if wanted.daily_profile {
        let data = dirs::data_local_dir().ok_or_else(|| Failure::new("launch-failed", "there is no home folder"))?;
        return Ok(data.join("tabscope").join("daily-profile"));
    }
    let throwaway = folder.path().join("profile");
    if throwaway.exists() {
        fs::remove_dir_all(&throwaway)?;
    }
    Ok(throwaway)
}

/// Few flags, so that pages behave as they do in the user's own browser.
fn flags(port: u16, profile: &Path, headless: bool, wanted: &Launch) -> Vec<String> {
    let mut flags = vec!["--no-first-run", "--no-default-browser-check"];
    if !wanted.daily_profile {
        flags.extend(["--disable-background-networking", "--disable-component-update", "--disable-sync"]);
        flags.extend(["--password-store=basic", "--use-mock-keychain"]);
    }
    if headless {
        flags.extend(["--headless", "--window-size=1280,900"]);
    }
    // Chrome refuses to start as root with its sandbox on.
    if user_id() == Some(0) {
        flags.push("--no-sandbox");
    }
    let rest = [format!("--remote-debugging-port={port}"), format!("--user-data-dir={}", profile.display())];
    flags.into_iter().map(str::to_owned).chain(rest).chain(["about:blank".to_owned()]).collect()
}

/// A browser that nothing leads to yet. It is killed if the call ends first.
struct Unrecorded(Option<Child>);

impl Unrecorded {
    async fn endpoint(&mut self, log: &Path) -> Result<Endpoint, String> {
        let deadline = Instant::now() + START_LIMIT;
        loop {
            let ended = self.0.as_mut().and_then(|browser| browser.try_wait().ok()?);
            let said = fs::read_to_string(log).unwrap_or_default();
            if let Some((address, _)) =
                said.split_once("DevTools listening on ").and_then(|(_, rest)| rest.split_once('\n'))
            {
                return address.to_owned().try_into();
            }
            if ended.is_some() || Instant::now() > deadline {
                let what =
                    ended.map_or("it opened no debugging port".to_owned(), |status| format!("it ended ({status})"));
                return Err(format!("{what}. {}", said.trim().lines().last().unwrap_or_default()));
            }
            sleep(POLL).await;
        }
    }

    fn keep(mut self) {
        if let Some(mut browser) = self.0.take() {
            tokio::spawn(async move { browser.wait().await });
        }
    }
}

impl Drop for Unrecorded {
    fn drop(&mut self) {
        let _ = self.0.as_mut().map(Child::start_kill);
    }
}
