use std::path::PathBuf;
use std::process::{self, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs};

use crate::{Error, Result, Value, json};

/// The crate under test, built as a component and run in the sandbox, with a headless browser of its own.
///
/// It needs `tabscope` on `PATH` or in `TABSCOPE_BIN`. The pack is granted what it asks for, on localhost. The user's
/// own configuration and browser are not touched.
///
/// ```no_run
/// # fn main() -> tabscope_sdk::Result<()> {
/// let browser = tabscope_sdk::testing::RealBrowser::open("http://localhost:5173/")?;
/// browser.run(&["click", "#menu"])?;
/// assert_eq!(browser.run(&["ruler-width", "nav"])?["text"], "nav is 240 px wide");
/// # Ok(()) }
/// ```
pub struct RealBrowser {
    folder: PathBuf,
    endpoint: Option<String>,
}

impl RealBrowser {
    /// Builds the pack, starts the browser, and opens that address. The browser ends when this is dropped.
    pub fn open(url: &str) -> Result<Self> {
        static OPENED: AtomicU32 = AtomicU32::new(0);
        let name = format!("tabscope-{}-{}", process::id(), OPENED.fetch_add(1, Ordering::Relaxed));
        let mut browser = Self { folder: env::temp_dir().join(name), endpoint: None };
        fs::create_dir(&browser.folder)?;
        let config = browser.folder.join("plugins.toml");
        fs::write(&config, "")?;

        // Cargo runs a test in its crate's folder.
        let component = &browser.run(&["pack", "build", "."])?["path"];
        let manifest = browser.run(&["pack", "describe", component.as_str().unwrap_or_default()])?;
        let (name, needs) = (&manifest["name"], &manifest["needs"]);
        fs::write(config, format!("[packs.{name}]\npath = {component}\ngrants = {needs}\ntools = {}", json!(["*"])))?;

        let launched = browser.run(&["spawn-debug-browser", "--headless"])?;
        browser.endpoint = Some(serde_json::from_value(launched["endpoint"].clone())?);
        browser.run(&["open", url])?;
        Ok(browser)
    }

    /// Runs a command of the pack or of tabscope, and gives what `--json` prints: the reply's data, or its `text`.
    pub fn run(&self, words: &[&str]) -> Result<Value> {
        let mut command = Command::new(env::var_os("TABSCOPE_BIN").unwrap_or("tabscope".into()));
        command.arg("--json").args(self.endpoint.iter().flat_map(|endpoint| ["--cdp", endpoint])).args(words);
        command.env("TABSCOPE_CONFIG", self.folder.join("plugins.toml"));
        command.env("TABSCOPE_RUNTIME_DIR", self.folder.join("run")).env("TABSCOPE_OUTPUT_DIR", &self.folder);
        let output = command.output().map_err(|error| Error::new("io", format!("cannot run tabscope: {error}")))?;
        eprint!("{}", String::from_utf8_lossy(&output.stderr));
        let printed: Value = serde_json::from_slice(&output.stdout)?;
        let field = |name: &str| printed[name].as_str().unwrap_or_default();
        if output.status.success() { Ok(printed) } else { Err(Error::new(field("kind"), field("error"))) }
    }
}

impl Drop for RealBrowser {
    fn drop(&mut self) {
        if self.endpoint.is_some() {
            self.run(&["stop"]).ok();
        }
        fs::remove_dir_all(&self.folder).ok();
    }
}
