//! Checks each link between tabscope and a browser, and says how to mend the first that fails.

use super::discovery;
use super::launch::{self, Started};
use super::link::{self, Found, HOW_TO_CONNECT};
use super::runtime_folder::RuntimeFolder;
use super::settings::Settings;
use super::wire::{Action, Scope};
use crate::failure::Result;
use crate::shapes::browser::{Link, TabSummary};

#[derive(Default)]
struct Chain(Vec<Link>);

impl Chain {
    fn holds(&mut self, name: &str, found: String) {
        self.0.push(Link { name: name.to_owned(), ok: true, found, fix: None });
    }

    fn needs<T>(&mut self, name: &str, result: Result<T>, fix: &str) -> Option<T> {
        let failed = |failure: &crate::failure::Failure| {
            let (found, fix) = match failure.message.strip_suffix(HOW_TO_CONNECT) {
                Some(found) => (found.trim(), HOW_TO_CONNECT),
                None => (failure.message.as_str(), fix),
            };
            self.0.push(Link { name: name.to_owned(), ok: false, found: found.to_owned(), fix: Some(fix.to_owned()) });
        };
        result.inspect_err(failed).ok()
    }

    async fn follow(&mut self, settings: &Settings, scope: Scope) -> Option<()> {
        let folder = RuntimeFolder::open(settings.runtime_folder.as_deref());
        let folder = self.needs("runtime folder", folder, "Set TABSCOPE_RUNTIME_DIR to a folder of your own.")?;
        self.holds("runtime folder", folder.path().display().to_string());
        let installed = launch::executable(settings).map_or("none found".to_owned(), |path| path.display().to_string());
        self.holds("browser to start", installed);

        let fix = "Start a browser with debugging on, or correct --cdp or CDP_PORT.";
        let found = self.needs("address", link::Link::find(settings, &folder).await, fix);
        if found.is_none() && !settings.isolated_only {
            let stale = discovery::port_files().into_iter();
            let stale = stale.map(|file| {
                format!(" {} names port {}, where nothing listens.", file.path.display(), file.endpoint.port())
            });
            self.0.last_mut()?.found.extend(stale);
        }
        let (link, broker) = match found? {
            Found::Connected(link) => (Ok(link), "was running"),
            Found::Listening(endpoint) => {
                let is_started =
                    Started::read(&folder).is_some_and(|started| started.endpoint.port() == endpoint.port());
                self.holds("address", format!("{endpoint}{}", if is_started { ", started by tabscope" } else { "" }));
                (link::Link::start(&folder, &endpoint).await, "started")
            }
        };
        let mut link = self.needs("broker", link, "Set TABSCOPE_RUNTIME_DIR to a short path that you can write to.")?;
        self.holds("broker", broker.to_owned());

        let version = link.ask(scope.clone(), Action::Version).await.and_then(|response| response.result);
        let fix = match &version {
            Err(failure) if failure.kind == "awaiting-approval" => {
                "Ask the user to choose Allow in the browser's prompt."
            }
            _ => HOW_TO_CONNECT,
        };
        let version = self.needs("connection", version, fix)?;
        self.holds("connection", version);
        let tabs = link.ask::<Vec<TabSummary>>(scope, Action::Tabs).await.and_then(|response| response.result);
        let tabs = self.needs("tabs", tabs, "Restart the browser.")?;
        self.holds("tabs", tabs.len().to_string());
        Some(())
    }
}

pub async fn check(settings: &Settings, scope: Scope) -> Vec<Link> {
    let mut chain = Chain::default();
    chain.follow(settings, scope).await;
    chain.0
}
