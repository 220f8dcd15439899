//! The `[browser]` table of `plugins.toml`, and the variables that override it.

use std::path::PathBuf;

use serde::Deserialize;

use super::discovery::Endpoint;
use super::reach::Origins;
use crate::failure::{Failure, Result};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The browser to use, in place of finding one.
    pub(super) cdp: Option<Endpoint>,
    /// The program that a debugging browser is started from.
    pub(super) executable: Option<PathBuf>,
    /// Bring tabs to the front to open and capture them.
    pub(super) foreground: bool,
    pub(super) allowed_origins: Option<Origins>,
    /// The sites whose frames may be entered from another site's page.
    pub(super) frame_sites: Vec<String>,
    /// Never connect to a profile that holds the user's logins.
    pub(super) isolated_only: bool,
    /// Let MCP clients into `file:`, `chrome:` and other pages that are not on the web.
    pub(super) local_pages: bool,
    /// Where MCP clients may upload from, besides the working directory.
    pub(super) upload_folders: Vec<PathBuf>,
    #[serde(skip)]
    pub(super) runtime_folder: Option<PathBuf>,
}

impl Settings {
    pub fn with_environment(mut self, cdp_flag: Option<String>) -> Result<Self> {
        let invalid = |source: &str, why: String| Failure::new("config", format!("{source}: {why}"));
        if let Some(address) = cdp_flag {
            self.cdp = Some(address.try_into().map_err(|why| Failure::invalid(format!("--cdp: {why}")))?);
        } else if let Some(port) = variable("CDP_PORT") {
            self.cdp = Some(port.try_into().map_err(|why| invalid("CDP_PORT", why))?);
        }
        if let Some(origins) = list("CDP_ALLOWED_ORIGINS") {
            self.allowed_origins = Some(origins.try_into().map_err(|why| invalid("CDP_ALLOWED_ORIGINS", why))?);
        }
        self.frame_sites.extend(list("CDP_FRAME_SITES").unwrap_or_default());
        self.isolated_only |= switch("CDP_ISOLATED_ONLY")? == Some(true);
        let background = switch("CDP_BACKGROUND")?;
        self.foreground = switch("CDP_FOREGROUND")?.or(background.map(|on| !on)).unwrap_or(self.foreground);
        self.runtime_folder = variable("TABSCOPE_RUNTIME_DIR").map(PathBuf::from);
        Ok(self)
    }

    /// Settings that reach no browser but one started with them, whose files are all in that folder.
    pub fn apart(&self, runtime_folder: PathBuf) -> Self {
        let executable = self.executable.clone();
        Self { executable, isolated_only: true, runtime_folder: Some(runtime_folder), ..Self::default() }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

fn list(name: &str) -> Option<Vec<String>> {
    Some(variable(name)?.split([',', ' ']).filter(|item| !item.is_empty()).map(str::to_owned).collect())
}

fn switch(name: &str) -> Result<Option<bool>> {
    let read = |value: String| match value.to_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(Failure::new("config", format!("{name} must be 1 or 0, not {value:?}"))),
    };
    variable(name).map(read).transpose()
}
