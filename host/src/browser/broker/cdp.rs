//! The DevTools Protocol connection: commands out, replies matched to them, events handed on in order.
//!
//! Results stay raw JSON, because most only pass through on their way to a pack.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::time::Duration;

use async_tungstenite::tungstenite::Message;
use futures::{SinkExt, StreamExt};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::sync::{mpsc, oneshot};

use super::dial::Socket;
use crate::browser::link::disconnected;
use crate::failure::{Failure, Result};

pub type Json = Box<RawValue>;
type Callback = Box<dyn FnOnce(Result<&RawValue>)>;

/// The session of the browser itself.
pub const BROWSER: &str = "";
/// How long the browser's own process, which no page can block, gets to answer.
const BROWSER_PATIENCE: Duration = Duration::from_secs(15);

pub struct Cdp {
    outgoing: mpsc::UnboundedSender<Message>,
    pending: RefCell<HashMap<u64, (String, Callback)>>,
    last_id: Cell<u64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a> {
    id: u64,
    method: &'a str,
    params: &'a Value,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    #[serde(default)]
    session_id: &'a str,
    #[serde(borrow, alias = "params")]
    result: Option<&'a RawValue>,
    error: Option<Value>,
}

/// A command's reply, on its way. Dropping it forgets the command.
pub struct Pending<'c> {
    cdp: &'c Cdp,
    id: u64,
    reply: oneshot::Receiver<Result<Json>>,
}

impl Cdp {
    pub fn new() -> (Self, mpsc::UnboundedReceiver<Message>) {
        let (outgoing, queue) = mpsc::unbounded_channel();
        (Self { outgoing, pending: RefCell::default(), last_id: Cell::default() }, queue)
    }

    /// Sends a command whose reply does not matter.
    pub fn post(&self, session: &str, method: &str, params: Value) -> u64 {
        let id = self.last_id.get() + 1;
        self.last_id.set(id);
        let text = serde_json::to_string(&Outgoing { id, method, params: &params, session_id: session });
        let _ = self.outgoing.send(Message::text(text.expect("plain JSON")));
        id
    }

    /// Sends a command, and handles its reply before any event that follows it.
    pub fn post_then(
        &self,
        session: &str,
        method: &str,
        params: Value,
        then: impl FnOnce(Result<&RawValue>) + 'static,
    ) -> u64 {
        let id = self.post(session, method, params);
        if self.outgoing.is_closed() {
            then(Err(disconnected()));
        } else {
            self.pending.borrow_mut().insert(id, (session.to_owned(), Box::new(then)));
        }
        id
    }

    /// Sends a command now. The caller sets the deadline for its reply.
    pub fn start(&self, session: &str, method: &str, params: Value) -> Pending<'_> {
        let (sender, reply) = oneshot::channel();
        let id = self.post_then(session, method, params, |result| drop(sender.send(result.map(ToOwned::to_owned))));
        Pending { cdp: self, id, reply }
    }

    /// Runs a command that the browser answers without the page's help.
    pub async fn ask<T: DeserializeOwned>(&self, session: &str, method: &str, params: Value) -> Result<T> {
        let reply = tokio::time::timeout(BROWSER_PATIENCE, self.start(session, method, params).reply()).await;
        let reply =
            reply.map_err(|_| Failure::new("unresponsive", format!("the browser did not answer {method}")))??;
        Ok(serde_json::from_str(reply.get())?)
    }

    /// Fails the commands of sessions that will not answer them.
    pub fn abandon(&self, is_affected: impl Fn(&str) -> bool, failure: &Failure) {
        let abandoned: Vec<_> = self.pending.borrow_mut().extract_if(|_, (session, _)| is_affected(session)).collect();
        for (_, (_, then)) in abandoned {
            then(Err(failure.clone()));
        }
    }

    /// Ends the connection once the commands before this are sent.
    pub fn hang_up(&self) {
        let _ = self.outgoing.send(Message::Close(None));
    }

    pub async fn closed(&self) {
        self.outgoing.closed().await;
    }

    /// Carries traffic until the connection ends. `on_event` gets the session, the name and the parameters.
    pub async fn carry(
        &self,
        socket: Socket,
        mut queue: mpsc::UnboundedReceiver<Message>,
        on_event: impl Fn(&str, &str, &RawValue),
    ) {
        let (mut sink, mut stream) = StreamExt::split(socket);
        let write = async {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, 64).await > 0 {
                sink.send_all(&mut futures::stream::iter(batch.drain(..).map(Ok))).await.ok()?;
            }
            Some(())
        };
        let read = async {
            while let Some(Ok(message)) = stream.next().await {
                if let Message::Text(text) = message {
                    self.receive(&mend_surrogates(&text), &on_event);
                    // A flood of events must not starve the calls.
                    tokio::task::coop::consume_budget().await;
                }
            }
        };
        tokio::select! {
            _ = write => {}
            () = read => {}
        }
        drop(queue);
        self.abandon(|_| true, &disconnected());
    }

    fn receive(&self, text: &str, on_event: impl Fn(&str, &str, &RawValue)) {
        let Ok(Incoming { id, method, session_id, result, error }) = serde_json::from_str(text) else { return };
        let body = result.unwrap_or(RawValue::NULL);
        if let Some(method) = method {
            return on_event(session_id, method, body);
        }
        let waiting = id.and_then(|id| self.pending.borrow_mut().remove(&id));
        if let Some((_, then)) = waiting {
            then(error.map_or(Ok(body), |error| {
                let parts = [&error["message"], &error["data"]].map(Value::as_str);
                Err(Failure::new("cdp", parts.into_iter().flatten().collect::<Vec<_>>().join(": ")))
            }));
        }
    }
}

impl Pending<'_> {
    pub async fn reply(mut self) -> Result<Json> {
        (&mut self.reply).await.unwrap_or_else(|_| Err(disconnected()))
    }
}

impl Drop for Pending<'_> {
    fn drop(&mut self) {
        self.cdp.pending.borrow_mut().remove(&self.id);
    }
}

/// Chrome escapes half of an emoji as a lone surrogate, which JSON parsers refuse.
fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut escape_end = 0;
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < escape_end {
            continue;
        }
        escape_end = at + 2;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => escape_end = at + 12,
            Some(0xD800..=0xDFFF) => mended.to_mut().replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::mend_surrogates;

    #[test]
    fn any_run_of_escapes_reads_as_lossy_utf16() {
        let pieces = [
            ("\\ud83d", &[0xD83D][..]),
            ("\\uDE00", &[0xDE00]),
            ("\\\\", &[0x5C]),
            ("ud83d", &[117, 100, 56, 51, 100]),
            ("é", &[0xE9]),
        ];
        for mut choice in 0..pieces.len().pow(5) {
            let (mut json, mut units) = (String::new(), Vec::new());
            for _ in 0..5 {
                let (text, meaning) = pieces[choice % pieces.len()];
                choice /= pieces.len();
                json.push_str(text);
                units.extend_from_slice(meaning);
            }
            let read: String = serde_json::from_str(&mend_surrogates(&format!("\"{json}\""))).unwrap();
            assert_eq!(read, String::from_utf16_lossy(&units), "{json}");
        }
    }
}
