//! One call's socket to the broker, which is started if need be.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use interprocess::local_socket::tokio::{Stream, prelude::*};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::Command;
use tokio::time::{Instant, sleep, timeout};

use super::discovery::{self, Endpoint};
use super::launch::Started;
use super::runtime_folder::RuntimeFolder;
use super::settings::Settings;
use super::wire::{Action, Greeting, QUIT, REVISION, Request, Response, Scope};
use crate::failure::{Failure, Result};

/// The first argument that makes this binary a broker.
pub const BROKER_COMMAND: &str = "--browser-broker";
const START_LIMIT: Duration = Duration::from_secs(10);

pub const HOW_TO_CONNECT: &str = "To use the browser that is open, ask the user to turn on \
    chrome://inspect/#remote-debugging (edge://inspect in Edge). For Electron, set CDP_PORT.";

pub struct Link {
    lines: Lines<BufReader<Stream>>,
    last_id: u64,
}

/// The browser that a call means.
pub enum Found {
    Connected(Link),
    Listening(Endpoint),
}

impl Link {
    pub async fn open(settings: &Settings, folder: &RuntimeFolder) -> Result<Self> {
        match Self::find(settings, folder).await? {
            Found::Connected(link) => Ok(link),
            Found::Listening(endpoint) => Self::start(folder, &endpoint).await,
        }
    }

    /// Looks in order at the given address, a browser that tabscope started, the user's own browsers,
    /// and the only browser that another client is connected to.
    pub async fn find(settings: &Settings, folder: &RuntimeFolder) -> Result<Found> {
        if let Some(endpoint) = &settings.cdp {
            if settings.isolated_only && is_daily(endpoint, folder) {
                return Err(Failure::policy(format!("{endpoint} is a daily profile, and CDP_ISOLATED_ONLY is set")));
            }
            let link = Self::to_running(folder, &endpoint.broker_name()).await?;
            return Ok(link.map_or_else(|| Found::Listening(endpoint.clone()), Found::Connected));
        }
        let started = Started::read(folder).filter(|started| started.throwaway || !settings.isolated_only);
        let own = std::iter::once_with(|| if settings.isolated_only { Vec::new() } else { discovery::port_files() });
        for endpoint in
            started.map(|started| started.endpoint).into_iter().chain(own.flatten().map(|file| file.endpoint))
        {
            if let Some(link) = Self::to_running(folder, &endpoint.broker_name()).await? {
                return Ok(Found::Connected(link));
            }
            if endpoint.connect().await.is_ok() {
                return Ok(Found::Listening(endpoint));
            }
        }
        if settings.isolated_only {
            return Err(Failure::new("no-browser", "no isolated browser is running, and CDP_ISOLATED_ONLY is set"));
        }
        let mut running = Vec::new();
        for name in folder.brokers() {
            running.extend(Self::to_running(folder, &name).await?);
        }
        match <[Self; 1]>::try_from(running) {
            Ok([link]) => Ok(Found::Connected(link)),
            Err(running) if running.is_empty() => {
                Err(Failure::new("no-browser", format!("no browser with debugging on was found. {HOW_TO_CONNECT}")))
            }
            Err(_) => {
                Err(Failure::new("no-browser", "several browsers are connected; name one with --cdp or CDP_PORT"))
            }
        }
    }

    async fn to_running(folder: &RuntimeFolder, broker: &str) -> Result<Option<Self>> {
        let Ok(stream) = Stream::connect(folder.socket(broker)?).await else { return Ok(None) };
        let mut link = Self { lines: BufReader::with_capacity(64 * 1024, stream).lines(), last_id: 0 };
        let stuck = |_| {
            let pid_file = folder.pid_file(broker);
            Failure::new("broker", format!("the broker does not answer; end the process in {}", pid_file.display()))
        };
        let Ok(Some(line)) = timeout(START_LIMIT, link.lines.next_line()).await.map_err(stuck)? else {
            return Ok(None);
        };
        let Greeting { revision, version } = serde_json::from_str(&line)?;
        if revision > REVISION {
            return Err(Failure::new(
                "broker",
                format!("tabscope {version} holds the browser; restart this older one"),
            ));
        }
        if revision < REVISION {
            link.write(QUIT.to_owned()).await?;
            let _closed = timeout(START_LIMIT, link.lines.next_line()).await;
            return Ok(None);
        }
        Ok(Some(link))
    }

    pub async fn start(folder: &RuntimeFolder, endpoint: &Endpoint) -> Result<Self> {
        let deadline = Instant::now() + START_LIMIT;
        loop {
            let complaint = timeout(START_LIMIT, spawn_broker(folder, endpoint)).await.map_err(io::Error::from)??;
            if let Some(link) = Self::to_running(folder, &endpoint.broker_name()).await? {
                return Ok(link);
            }
            if !complaint.is_empty() || Instant::now() > deadline {
                return Err(Failure::new("broker", format!("the broker did not start: {complaint}")));
            }
            // Another broker holds the lock, and is just starting or just ending.
            sleep(Duration::from_millis(10)).await;
        }
    }

    pub async fn ask<T: DeserializeOwned>(&mut self, scope: Scope, action: Action) -> Result<Response<T>> {
        self.last_id += 1;
        let id = self.last_id;
        self.write(serde_json::to_string(&Request { id, scope, action })?).await?;
        loop {
            let line = self.lines.next_line().await.ok().flatten().ok_or_else(disconnected)?;
            let response: Response<&RawValue> = serde_json::from_str(&line)?;
            if response.id == id {
                let result = response.result.and_then(|value| Ok(serde_json::from_str(value.get())?));
                return Ok(Response { id, result, notes: response.notes });
            }
        }
    }

    async fn write(&mut self, mut line: String) -> Result<()> {
        line.push('\n');
        self.lines.get_mut().write_all(line.as_bytes()).await.map_err(|_| disconnected())
    }
}

pub fn disconnected() -> Failure {
    Failure::new("browser-disconnected", "the connection to the browser was lost; the next call connects again")
}

fn is_daily(endpoint: &Endpoint, folder: &RuntimeFolder) -> bool {
    let lasting = Started::read(folder).filter(|started| !started.throwaway).map(|started| started.endpoint);
    let mut daily = discovery::port_files().into_iter().map(|file| file.endpoint).chain(lasting);
    endpoint.is_local() && daily.any(|daily| daily.port() == endpoint.port())
}

/// Returns once the broker listens or has ended, with its complaint if it has one.
async fn spawn_broker(folder: &RuntimeFolder, endpoint: &Endpoint) -> io::Result<String> {
    // A server can outlive its binary, when that is upgraded.
    let program = std::env::current_exe().ok().filter(|path| path.exists()).unwrap_or(PathBuf::from("/proc/self/exe"));
    let mut command = Command::new(program);
    command.arg(BROKER_COMMAND).arg(folder.path()).current_dir(folder.path());
    let mut broker =
        detached(&mut command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    // The address can hold a token, which other users could read in the list of processes.
    broker.stdin.take().expect("piped").write_all(endpoint.url().as_str().as_bytes()).await?;
    let mut complaint = String::new();
    BufReader::new(broker.stdout.take().expect("piped")).take(4096).read_line(&mut complaint).await?;
    tokio::spawn(async move { broker.wait().await });
    Ok(complaint.trim().to_owned())
}

/// Keeps a process out of reach of the signals that end this one.
pub fn detached(command: &mut Command) -> &mut Command {
    #[cfg(windows)]
    const DETACHED_IN_NEW_GROUP: u32 = 0x208;
    #[cfg(windows)]
    return command.creation_flags(DETACHED_IN_NEW_GROUP);
    #[cfg(unix)]
    command.process_group(0)
}
