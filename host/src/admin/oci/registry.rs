//! Requests to one repository of a registry, with the login that it asks for.

use std::collections::BTreeMap;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE, LOCATION, WWW_AUTHENTICATE};
use reqwest::{Client, Method, Response, StatusCode};
use serde_json::Value;
use url::Url;

use super::reference::{Reference, is_loopback};
use crate::admin::fetch::body;
use crate::capabilities::files::download;
use crate::folders;

pub const MAX_DOCUMENT_BYTES: u64 = 4 << 20;
const MAX_REQUESTS: usize = 10;

pub struct Registry<'a> {
    reference: &'a Reference,
    /// `pull`, or `pull,push`.
    actions: &'static str,
    client: Client,
    /// The user's own, as a header's value.
    login: Option<String>,
    authorization: Option<String>,
}

impl<'a> Registry<'a> {
    pub fn new(reference: &'a Reference, actions: &'static str, tokens: &BTreeMap<String, String>) -> Result<Self> {
        let login = login(reference.host(), tokens)?;
        Ok(Self { reference, actions, client: download::client()?, login, authorization: None })
    }

    pub fn url(&self, path: &str) -> Result<Url> {
        Ok(format!("{}/{path}", self.reference.repository_url()).parse()?)
    }

    /// Gives only a successful response. No other host than the registry is sent its authorization.
    pub async fn send(&mut self, method: Method, mut url: Url, media_type: &str, bytes: &[u8]) -> Result<Response> {
        let mut has_logged_in = false;
        for _ in 0..MAX_REQUESTS {
            self.check_secure(&url)?;
            let is_own = url.origin() == self.reference.registry.origin();
            let mut request = self.client.request(method.clone(), url.clone());
            request = match method {
                Method::GET => request.header(ACCEPT, media_type),
                _ => request.header(CONTENT_TYPE, media_type).header(CONTENT_LENGTH, bytes.len()).body(bytes.to_vec()),
            };
            if let Some(authorization) = self.authorization.as_ref().filter(|_| is_own) {
                request = request.header(AUTHORIZATION, authorization);
            }
            let response = request.send().await.map_err(reqwest::Error::without_url)?;
            match response.status() {
                status if status.is_success() => return Ok(response),
                status if status.is_redirection() => url = location(&response)?,
                StatusCode::UNAUTHORIZED if is_own && !has_logged_in => {
                    let challenge = response.headers().get(WWW_AUTHENTICATE).and_then(|value| value.to_str().ok());
                    self.authorization = self.answer(challenge.unwrap_or_default()).await?;
                    has_logged_in = true;
                }
                _ => bail!(self.complaint(response).await),
            }
        }
        bail!("it redirects more than {MAX_REQUESTS} times")
    }

    /// A bearer challenge names the service that trades a login, or none, for a token.
    async fn answer(&self, challenge: &str) -> Result<Option<String>> {
        let has_token = self.login.as_ref().is_some_and(|login| login.starts_with("Bearer "));
        if has_token || !challenge.to_lowercase().starts_with("bearer ") {
            return Ok(self.login.clone());
        }
        let parameter = |name: &str| challenge.split_once(&format!("{name}=\""))?.1.split('"').next();
        let mut url: Url = parameter("realm").context("the registry names nowhere to log in")?.parse()?;
        self.check_secure(&url)?;
        url.query_pairs_mut()
            .extend_pairs(parameter("service").map(|service| ("service", service)))
            .append_pair("scope", &format!("repository:{}:{}", self.reference.repository, self.actions));
        let request =
            self.login.iter().fold(self.client.get(url), |request, login| request.header(AUTHORIZATION, login));
        let response = request.send().await.map_err(reqwest::Error::without_url)?;
        if !response.status().is_success() {
            bail!(self.complaint(response).await);
        }
        let granted: Value = serde_json::from_slice(&body(response, MAX_DOCUMENT_BYTES).await?)?;
        let token = granted["token"].as_str().or(granted["access_token"].as_str());
        Ok(Some(format!("Bearer {}", token.context("the registry's login gave no token")?)))
    }

    fn check_secure(&self, url: &Url) -> Result<()> {
        let is_local = is_loopback(url) && is_loopback(&self.reference.registry);
        ensure!(url.scheme() == "https" || is_local, "the registry leads to an address that is not https");
        Ok(())
    }

    async fn complaint(&self, response: Response) -> String {
        let status = response.status();
        let details = body(response, MAX_DOCUMENT_BYTES).await.unwrap_or_default();
        let details: Value = serde_json::from_slice(&details).unwrap_or_default();
        let reason = details["errors"][0]["message"].as_str().map(|reason| format!(" ({reason})")).unwrap_or_default();
        let advice = match (status.as_u16(), &self.login) {
            (401 | 403, None) => "; `tokens` in plugins.toml can name a variable with its login",
            (401 | 403, Some(_)) => "; it does not accept your login for this",
            _ => "",
        };
        format!("{} answered {status}{reason}{advice}", self.reference.host())
    }
}

pub fn location(response: &Response) -> Result<Url> {
    let location = response.headers().get(LOCATION).context("the registry's answer has no Location")?;
    Ok(response.url().join(location.to_str()?)?)
}

/// From the variable that `tokens` names for the host, or else from what `docker login` wrote.
fn login(host: &str, tokens: &BTreeMap<String, String>) -> Result<Option<String>> {
    if let Some((_, variable)) = tokens.iter().find(|(name, _)| name.eq_ignore_ascii_case(host)) {
        let secret = env::var(variable).with_context(|| format!("the login for {host} should be in {variable}"))?;
        return Ok(Some(match secret.trim() {
            pair if pair.contains(':') => format!("Basic {}", BASE64_STANDARD.encode(pair)),
            token => format!("Bearer {token}"),
        }));
    }
    let folder = folders::variable("DOCKER_CONFIG").or_else(|| Some(dirs::home_dir()?.join(".docker")));
    let file = folder.and_then(|folder| fs::read(folder.join("config.json")).ok()).unwrap_or_default();
    let docker: Value = serde_json::from_slice(&file).unwrap_or_default();
    Ok(docker["auths"][host]["auth"].as_str().map(|encoded| format!("Basic {encoded}")))
}
