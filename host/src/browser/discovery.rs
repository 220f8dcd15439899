//! Where a browser listens: the address that the user gave, or a port file that a running browser left.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::net::TcpStream;
use url::Url;

/// A browser's debugging address, over HTTP or WebSocket.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Endpoint(Url);

impl TryFrom<String> for Endpoint {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        let address = match written.trim() {
            port if port.bytes().all(|byte| byte.is_ascii_digit()) => format!("http://localhost:{port}"),
            url if url.contains("://") => url.to_owned(),
            host => format!("http://{host}"),
        };
        match Url::parse(&address) {
            Ok(url) if matches!(url.scheme(), "http" | "https" | "ws" | "wss") => Ok(Self(url)),
            _ => Err(format!("{written:?} is not a port, or an http, ws or wss address")),
        }
    }
}

impl From<Endpoint> for String {
    fn from(endpoint: Endpoint) -> Self {
        endpoint.0.into()
    }
}

/// Leaves out the path and query, where a remote browser's token would be.
impl fmt::Display for Endpoint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.0.host_str().unwrap_or_default(), self.port())
    }
}

impl Endpoint {
    pub fn url(&self) -> &Url {
        &self.0
    }

    pub fn port(&self) -> u16 {
        self.0.port_or_known_default().unwrap_or_default()
    }

    pub fn is_local(&self) -> bool {
        matches!(self.0.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
    }

    /// Every spelling of a local browser's address gives one name, and so one connection.
    pub fn broker_name(&self) -> String {
        let is_chrome = self.0.query().is_none() && (self.0.path() == "/" || self.0.path().starts_with("/devtools/"));
        if self.is_local() && is_chrome {
            self.port().to_string()
        } else {
            format!("{}-{:08x}", self.port(), crc32fast::hash(self.0.as_str().as_bytes()))
        }
    }

    pub async fn connect(&self) -> std::io::Result<TcpStream> {
        let stream = tokio::time::timeout(Duration::from_secs(5), TcpStream::connect(self.to_string())).await??;
        // Otherwise the second of two commands waits for the first one's acknowledgement.
        stream.set_nodelay(true)?;
        Ok(stream)
    }
}

/// A browser that the user runs with debugging on, or did when the file was written.
pub struct PortFile {
    pub path: PathBuf,
    pub endpoint: Endpoint,
}

impl PortFile {
    pub fn in_profile(profile: &Path) -> Option<Self> {
        let path = profile.join("DevToolsActivePort");
        let text = std::fs::read_to_string(&path).ok()?;
        let mut lines = text.lines();
        let port: u16 = lines.next()?.trim().parse().ok()?;
        let socket = lines.next().filter(|socket| socket.starts_with('/')).unwrap_or("/devtools/browser");
        Some(Self { path, endpoint: format!("ws://localhost:{port}{socket}").try_into().ok()? })
    }
}

/// The port files of the user's own browsers, newest first.
pub fn port_files() -> Vec<PortFile> {
    let mut files: Vec<_> = profile_folders().iter().filter_map(|profile| PortFile::in_profile(profile)).collect();
    files.sort_by_cached_key(|file| std::cmp::Reverse(file.path.metadata().and_then(|file| file.modified()).ok()));
    files
}

fn profile_folders() -> Vec<PathBuf> {
    let below = |base: Option<PathBuf>, names: &[&str], last: &str| -> Vec<PathBuf> {
        base.iter().flat_map(|base| names.iter().map(move |name| base.join(name).join(last))).collect()
    };
    if cfg!(windows) {
        let names = ["Google/Chrome", "Google/Chrome Beta", "Google/Chrome SxS", "Chromium", "Microsoft/Edge", BRAVE];
        return below(dirs::data_local_dir(), &names, "User Data");
    }
    if cfg!(target_os = "macos") {
        let names =
            ["Google/Chrome", "Google/Chrome Beta", "Google/Chrome Canary", "Chromium", "Microsoft Edge", BRAVE];
        return below(dirs::config_dir(), &names, "");
    }
    let names = ["google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge", BRAVE];
    let packaged = [
        "snap/chromium/common/chromium",
        ".var/app/com.google.Chrome/config/google-chrome",
        ".var/app/org.chromium.Chromium/config/chromium",
    ];
    let moved = std::env::var_os("CHROME_CONFIG_HOME").map(PathBuf::from);
    [below(moved, &names, ""), below(dirs::config_dir(), &names, ""), below(dirs::home_dir(), &packaged, "")].concat()
}

const BRAVE: &str = "BraveSoftware/Brave-Browser";

#[cfg(test)]
mod tests {
    use super::*;

    fn broker(written: &str) -> String {
        Endpoint::try_from(written.to_owned()).unwrap().broker_name()
    }

    #[test]
    fn spellings_of_one_browser_share_a_broker() {
        for written in ["9222", "localhost:9222", "http://127.0.0.1:9222/", "ws://[::1]:9222/devtools/browser/1-2"] {
            assert_eq!(broker(written), "9222", "{written}");
        }
        assert_ne!(broker("wss://grid.test/?session=1"), broker("wss://grid.test/?session=2"));
        assert_ne!(broker("ws://localhost:3000/one"), broker("ws://localhost:3000/two"));
    }

    #[test]
    fn an_address_is_shown_without_its_token() {
        let endpoint = Endpoint::try_from("wss://me:pw@grid.test/cdp?token=1".to_owned()).unwrap();
        assert_eq!(endpoint.to_string(), "grid.test:443");
    }
}
