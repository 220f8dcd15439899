//! The broker's life: it listens, connects when first asked, and ends with its connection.

use std::cell::{Cell, OnceCell};
use std::ffi::OsString;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;
use std::{fs, io};

use interprocess::local_socket::ListenerOptions;
use interprocess::local_socket::tokio::{Stream, prelude::*};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{Notify, SetOnce};
use tokio::task::{JoinHandle, JoinSet, LocalSet, spawn_local};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::browser::Browser;
use super::call::Call;
use super::dial;
use crate::browser::discovery::Endpoint;
use crate::browser::launch::Started;
use crate::browser::runtime_folder::RuntimeFolder;
use crate::browser::wire::{Action, Greeting, QUIT, REVISION, Request, Response};
use crate::failure::{Failure, Result};
use crate::shapes::browser::Stopped;

const IDLE_LIMIT: Duration = Duration::from_secs(2 * 60 * 60);
/// How long calls in flight get to hear why the broker ends.
const FAREWELL: Duration = Duration::from_millis(500);
const APPROVAL_PATIENCE: Duration = Duration::from_secs(2);
const CONNECTION_PATIENCE: Duration = Duration::from_secs(20);

/// Takes the runtime folder as its last argument and the browser's address on standard input. It
/// prints one line: empty once it listens or finds another broker at work, else its complaint.
pub fn run_broker(arguments: impl IntoIterator<Item = impl Into<OsString>>) {
    let folder = arguments.into_iter().last().map(Into::into).unwrap_or_default();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    if let Err(failure) = LocalSet::new().block_on(&runtime, run(Path::new(&folder))) {
        println!("{failure}");
    }
    runtime.shutdown_background();
}

struct Server {
    endpoint: Endpoint,
    folder: RuntimeFolder,
    browser: SetOnce<Result<Rc<Browser>>>,
    dialled: OnceCell<Instant>,
    /// The task that holds the connection, and clears up after it.
    connection: Cell<Option<JoinHandle<()>>>,
    /// Whether a slow handshake is likely to be a prompt that waits for the user.
    may_prompt: Cell<bool>,
    end: Notify,
}

async fn run(folder: &Path) -> Result<()> {
    let endpoint = Endpoint::try_from(io::read_to_string(io::stdin())?).map_err(Failure::invalid)?;
    let (folder, name) = (RuntimeFolder::open(Some(folder))?, endpoint.broker_name());
    let lock = folder.lock_file(&name)?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    let listener = ListenerOptions::new().name(folder.socket(&name)?).try_overwrite(true).create_tokio()?;
    let pid_file = folder.pid_file(&name);
    fs::write(&pid_file, std::process::id().to_string())?;
    println!();

    let (browser, dialled, connection, may_prompt, end) = Default::default();
    let server = Rc::new(Server { endpoint, folder, browser, dialled, connection, may_prompt, end });
    let mut calls = JoinSet::new();
    loop {
        tokio::select! {
            Ok(stream) = listener.accept() => drop(calls.spawn_local(server.clone().serve(stream))),
            Some(_) = calls.join_next() => {}
            () = server.end.notified() => break,
            () = sleep(IDLE_LIMIT), if calls.is_empty() && !server.holds_something() => break,
        }
    }
    drop(listener);
    let _ = fs::remove_file(pid_file);
    drop(lock);
    if let Some(browser) = server.connected() {
        browser.cdp.hang_up();
    }
    let connection = server.connection.take().filter(|_| server.connected().is_some());
    let _ = timeout(FAREWELL, futures::future::join(calls.join_all(), futures::future::join_all(connection))).await;
    Ok(())
}

impl Server {
    fn connected(&self) -> Option<&Rc<Browser>> {
        self.browser.get()?.as_ref().ok()
    }

    fn holds_something(&self) -> bool {
        self.connected().is_some_and(|browser| browser.holds_something())
    }

    async fn serve(self: Rc<Self>, stream: Stream) -> Result<()> {
        let mut lines = BufReader::new(&stream).lines();
        write(&stream, &Greeting { revision: REVISION, version: env!("CARGO_PKG_VERSION").to_owned() }).await?;
        let mut call = Call::default();
        let mut next = lines.next_line().await?;
        while let Some(line) = next {
            if line == QUIT {
                self.end.notify_one();
                break;
            }
            let request: Request = serde_json::from_str(&line)?;
            let id = request.id;
            next = tokio::select! {
                result = self.answer(&mut call, request) => {
                    write(&stream, &Response { id, result, notes: call.take_notes() }).await?;
                    lines.next_line().await?
                }
                interruption = lines.next_line() => interruption?,
            };
        }
        Ok(())
    }

    async fn answer(self: &Rc<Self>, call: &mut Call, Request { scope, action, .. }: Request) -> Result<Box<RawValue>> {
        if matches!(action, Action::Stop) {
            return Ok(to_raw_value(&self.stop().await)?);
        }
        call.answer(self.browser().await?, &scope, action).await
    }

    /// There is one attempt at a time, however many calls wait, because each attempt prompts the user.
    async fn browser(self: &Rc<Self>) -> Result<&Rc<Browser>> {
        let dialled = *self.dialled.get_or_init(|| {
            self.connection.set(Some(spawn_local(self.clone().hold_connection())));
            Instant::now()
        });
        let mut outcome = timeout(APPROVAL_PATIENCE, self.browser.wait()).await;
        if outcome.is_err() && !self.may_prompt.get() {
            outcome = timeout_at(dialled + CONNECTION_PATIENCE, self.browser.wait()).await;
        }
        let waiting = "waiting for approval: ask the user to choose Allow in the browser's remote debugging prompt";
        outcome.map_err(|_| Failure::new("awaiting-approval", waiting))?.as_ref().map_err(Clone::clone)
    }

    async fn hold_connection(self: Rc<Self>) {
        let started = Started::read(&self.folder);
        match dial::connect(&self.endpoint, started.as_ref(), &self.may_prompt).await {
            Ok((socket, is_started)) => {
                let throwaway = is_started && started.as_ref().is_some_and(|started| started.throwaway);
                let (browser, traffic) = Browser::new(socket, self.folder.clone(), throwaway);
                let _ = self.browser.set(Ok(browser.clone()));
                traffic.await;
                if browser.is_closing() {
                    return;
                }
                self.end.notify_one();
                if let Some(started) = started.filter(|_| is_started) {
                    started.clear_away_if_gone(&self.folder).await;
                }
            }
            Err(failure) => {
                let _ = self.browser.set(Err(failure));
                self.end.notify_one();
            }
        }
    }

    /// Overrides, init scripts and interception all end with the connection.
    async fn stop(self: &Rc<Self>) -> Stopped {
        let started = Started::read(&self.folder).filter(|started| started.is_throwaway_at(&self.endpoint));
        if started.is_some() {
            let _ = self.browser().await;
        }
        let closed_browser = match self.connected() {
            Some(browser) => browser.close().await,
            None => false,
        };
        if let Some(started) = started.filter(|_| closed_browser) {
            started.clear_away(&self.folder, Duration::from_secs(5)).await;
        }
        self.end.notify_one();
        // Let the listener go before the reply does, so that the next call starts a new broker.
        tokio::task::yield_now().await;
        Stopped { disconnected: true, closed_browser }
    }
}

async fn write(mut stream: &Stream, message: &impl Serialize) -> Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(stream.write_all(&line).await?)
}
