//! Fetching an HTTPS input into the cache.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, bail, ensure};
use reqwest::header::LOCATION;
use reqwest::{Certificate, Client, Response, redirect};
use tempfile::NamedTempFile;
use url::{Position, Url};

use crate::dispatch::{Call, Progress};
use crate::failure::{Failure, Result};
use crate::folders::{self, Shelf};

/// Long enough for all the questions about one file, and short enough to notice that a URL has new content.
const DOWNLOADS: Shelf = Shelf { name: "downloads", keep: Duration::from_secs(15 * 60) };
const PATIENCE: Duration = Duration::from_secs(30);
const MAX_REDIRECTS: usize = 10;

pub async fn fetch(url: &Url, call: &Call) -> Result<PathBuf> {
    let path = DOWNLOADS.path(&folders::sha256(url.as_str()))?;
    let _turn = turn_for(url).lock_owned().await;
    if folders::age(&path).is_none_or(|age| age > DOWNLOADS.keep) {
        let draft = download(url, call).await.map_err(|error| {
            let kind = error.downcast_ref::<Failure>().map_or("download-failed", |failure| &failure.kind);
            Failure::new(kind, format!("cannot download {url}: {error:#}"))
        })?;
        draft.persist(&path).map_err(std::io::Error::from)?;
    }
    Ok(path)
}

/// Calls that want the same URL at once share one download.
fn turn_for(url: &Url) -> Arc<tokio::sync::Mutex<()>> {
    static TURNS: Mutex<BTreeMap<Url, Weak<tokio::sync::Mutex<()>>>> = Mutex::new(BTreeMap::new());
    let mut turns = TURNS.lock().unwrap();
    turns.retain(|_, turn| turn.strong_count() > 0);
    let turn = turns.get(url).and_then(Weak::upgrade).unwrap_or_default();
    turns.insert(url.clone(), Arc::downgrade(&turn));
    turn
}

async fn download(url: &Url, call: &Call) -> anyhow::Result<NamedTempFile> {
    let settings = &call.host.config.downloads;
    let mut response = request(url, &settings.tokens).await?;
    let total = response.content_length();
    let mut draft = DOWNLOADS.draft()?;
    let mut done = 0;
    loop {
        if total.unwrap_or(0).max(done) > settings.max_mib << 20 {
            let limit = format!("it is larger than {} MiB (`max_mib` in plugins.toml)", settings.max_mib);
            bail!(Failure::new("too-large", limit));
        }
        let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? else { return Ok(draft) };
        draft.write_all(&chunk)?;
        done += chunk.len() as u64;
        let total = total.map(|bytes| bytes as f64);
        call.report(Progress { done: done as f64, total, message: "Downloading".to_owned() }).await;
    }
}

/// Follows redirects itself, so that each host is sent its own token and no other.
pub async fn request(url: &Url, tokens: &BTreeMap<String, String>) -> anyhow::Result<Response> {
    let client = client()?;
    let mut url = url.clone();
    for _ in 0..MAX_REDIRECTS {
        let host = &url[Position::BeforeHost..Position::AfterPort];
        let variable = tokens.iter().find(|(name, _)| name.eq_ignore_ascii_case(host)).map(|(_, variable)| variable);
        let mut request = client.get(url.clone());
        if let Some(variable) = variable {
            let token = env::var(variable).with_context(|| format!("the token for {host} should be in {variable}"))?;
            request = request.bearer_auth(token.trim());
        }
        let response = request.send().await.map_err(reqwest::Error::without_url)?;
        let status = response.status();
        match response.headers().get(LOCATION) {
            Some(location) if status.is_redirection() => url = url.join(location.to_str()?)?,
            _ if status.is_success() => return Ok(response),
            _ if variable.is_none() && matches!(status.as_u16(), 401 | 403) => {
                bail!("{host} answered {status}; `tokens` in plugins.toml can name a variable with its token")
            }
            _ => bail!("{host} answered {status}"),
        }
        ensure!(url.scheme() == "https", "it redirects to an address that is not https");
    }
    bail!("it redirects more than {MAX_REDIRECTS} times")
}

pub fn client() -> anyhow::Result<Client> {
    #[allow(deprecated, reason = "the other provider takes minutes to build")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let mut client = Client::builder()
        .user_agent(concat!("tabscope/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .connect_timeout(PATIENCE)
        .read_timeout(PATIENCE);
    // Only on Linux would the system's verifier read this by itself.
    if let Some(path) = folders::variable("SSL_CERT_FILE") {
        let bundle = fs::read(&path).with_context(|| format!("SSL_CERT_FILE names {}", path.display()))?;
        client = client.tls_certs_merge(Certificate::from_pem_bundle(&bundle)?);
    }
    Ok(client.build()?)
}
