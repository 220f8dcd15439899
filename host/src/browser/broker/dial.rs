//! Opens the WebSocket to a browser.

use std::cell::Cell;
use std::time::Duration;

use async_tungstenite::WebSocketStream;
use async_tungstenite::tokio::{ConnectStream, client_async_tls_with_config};
use async_tungstenite::tungstenite::Error;
use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use serde_json::Value;
use url::Url;

use crate::browser::discovery::Endpoint;
use crate::browser::launch::Started;
use crate::browser::link::HOW_TO_CONNECT;
use crate::failure::{Failure, Result};

pub type Socket = WebSocketStream<ConnectStream>;

const APPROVAL_LIMIT: Duration = Duration::from_secs(600);
const MESSAGE_LIMIT: usize = 512 << 20;

/// Gives the socket, and whether it leads to the browser that tabscope started.
pub async fn connect(
    endpoint: &Endpoint,
    started: Option<&Started>,
    may_prompt: &Cell<bool>,
) -> Result<(Socket, bool)> {
    #[allow(deprecated, reason = "the other provider takes minutes to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let unreachable = |why: String| {
        Failure::new("no-browser", format!("cannot reach a browser at {endpoint}: {why}. {HOW_TO_CONNECT}"))
    };
    let (address, is_advertised) = socket_address(endpoint).await.map_err(|error| unreachable(root_cause(&error)))?;
    let is_started = started.is_some_and(|started| started.endpoint.url().path() == address.path());
    let stream = endpoint.connect().await.map_err(|error| unreachable(error.to_string()))?;

    may_prompt.set(endpoint.is_local() && !is_advertised && !is_started);
    let limits = WebSocketConfig::default().max_message_size(Some(MESSAGE_LIMIT)).max_frame_size(Some(MESSAGE_LIMIT));
    let handshake = client_async_tls_with_config(address.as_str(), stream, Some(limits));
    match tokio::time::timeout(APPROVAL_LIMIT, handshake).await {
        Ok(Ok((socket, _))) => Ok((socket, is_started)),
        Ok(Err(Error::Http(response))) if response.status() == 403 => Err(Failure::new(
            "approval-denied",
            format!("the browser at {endpoint}, or its user, refused the connection"),
        )),
        Ok(Err(error)) => Err(unreachable(error.to_string())),
        Err(_) => Err(unreachable("it did not answer".to_owned())),
    }
}

/// Gives the address, and whether `/json/version` told it. That page is absent where connections need approval.
async fn socket_address(endpoint: &Endpoint) -> reqwest::Result<(Url, bool)> {
    let mut address = endpoint.url().clone();
    let is_secure = match address.scheme() {
        "http" => false,
        "https" => true,
        _ => return Ok((address, false)),
    };
    let mut client = reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(10));
    if !is_secure {
        // Reading the system's certificates takes longer than the whole request.
        client = client.tls_certs_only([]);
    }
    let mut version = address.clone();
    let base = address.path().trim_end_matches('/').trim_end_matches("/json/version");
    version.set_path(&format!("{base}/json/version"));
    let body = client.build()?.get(version).send().await?.bytes().await?;
    let version: Value = serde_json::from_slice(&body).unwrap_or_default();
    let advertised = version["webSocketDebuggerUrl"].as_str().and_then(|url| Url::parse(url).ok());

    // Behind a forwarded port, the browser advertises a host that is not the one to dial.
    address.set_scheme(if is_secure { "wss" } else { "ws" }).expect("both schemes are special");
    address.set_path(advertised.as_ref().map_or("/devtools/browser", Url::path));
    if let Some(query) = advertised.as_ref().and_then(Url::query) {
        address.set_query(Some(query));
    }
    Ok((address, advertised.is_some()))
}

fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
