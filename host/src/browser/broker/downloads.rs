//! Holds a download for the call that expects it. The browser's setting covers all tabs, so one call at a time has it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::browser::Browser;
use super::cdp::BROWSER;
use super::send::after;
use super::tab::Tab;
use crate::browser::wire::HeldDownload;
use crate::failure::{Failure, Result};

pub struct Downloads {
    folder: PathBuf,
    lock: Arc<Mutex<()>>,
    expecting: RefCell<Option<Rc<Tab>>>,
    /// By the browser's id, which is also the file's name.
    seen: RefCell<HashMap<String, Seen>>,
}

struct Seen {
    name: String,
    state: String,
    is_expected: bool,
}

/// While this lives, downloads land in the broker's folder.
pub struct Expectation {
    browser: Rc<Browser>,
    tab: Rc<Tab>,
    _lock: OwnedMutexGuard<()>,
}

impl Downloads {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, lock: Arc::default(), expecting: RefCell::default(), seen: RefCell::default() }
    }

    pub fn on_event(&self, browser: &Browser, params: &Value) {
        let (Some(tab), Some(id)) = (self.expecting.borrow().clone(), params["guid"].as_str()) else { return };
        let mut seen = self.seen.borrow_mut();
        if let (Some(name), Some(frame)) = (params["suggestedFilename"].as_str(), params["frameId"].as_str()) {
            let is_expected = tab.state.borrow().frames.get(frame).is_some()
                || browser.targets.borrow().opener(frame).as_ref() == Some(&tab.id);
            seen.insert(id.to_owned(), Seen { name: name.to_owned(), state: String::new(), is_expected });
            if is_expected {
                tab.announce("Tabscope.downloadBegan", json!({ "name": name }));
            }
        } else if let (Some(download), Some(state)) = (seen.get_mut(id), params["state"].as_str()) {
            download.state = state.to_owned();
            tab.change(|_| ());
        }
    }
}

impl Expectation {
    pub async fn begin(browser: &Rc<Browser>, tab: &Rc<Tab>) -> Result<Self> {
        let downloads = &browser.downloads;
        let lock = tokio::time::timeout_at(after(30_000), downloads.lock.clone().lock_owned()).await;
        let lock = lock.map_err(|_| Failure::new("busy", "another call is still waiting for a download"))?;
        downloads.expecting.replace(Some(tab.clone()));
        let expectation = Self { browser: browser.clone(), tab: tab.clone(), _lock: lock };
        let behaviour = json!({ "behavior": "allowAndName", "downloadPath": downloads.folder, "eventsEnabled": true });
        browser.cdp.ask::<Value>(BROWSER, "Browser.setDownloadBehavior", behaviour).await?;
        Ok(expectation)
    }

    /// Waits for the download. Any other that was caught meanwhile gets a note, so that it is not lost.
    pub async fn finish(self, wait_ms: u64, notes: &mut Vec<String>) -> Result<HeldDownload> {
        let Downloads { folder, seen, .. } = &self.browser.downloads;
        let has_ended = |seen: &Seen| seen.is_expected && matches!(&*seen.state, "completed" | "canceled");
        let ended = |_: &_| seen.borrow().iter().find(|(_, seen)| has_ended(seen)).map(|(id, _)| id.clone());
        let id = self.tab.until(after(wait_ms), ended).await?;
        let mut seen = seen.take();
        let download = id.and_then(|id| seen.remove_entry(&id));
        let outcome = match download {
            Some((id, Seen { name, state, .. })) if state == "completed" => {
                Ok(HeldDownload { path: folder.join(id), suggested_name: name })
            }
            Some((_, Seen { name, .. })) => {
                Err(Failure::new("download-failed", format!("the download of {name:?} broke off")))
            }
            None if seen.values().any(|seen| seen.is_expected) => {
                Err(Failure::new("timeout", format!("the download did not finish in {wait_ms} ms")))
            }
            None => Err(Failure::new("no-download", format!("no download began in {wait_ms} ms"))),
        };
        notes.extend(
            seen.iter()
                .map(|(id, seen)| format!("The download of {:?} goes to {}", seen.name, folder.join(id).display())),
        );
        outcome
    }
}

impl Drop for Expectation {
    fn drop(&mut self) {
        self.browser.downloads.expecting.take();
        self.browser.downloads.seen.take();
        self.browser.cdp.post(BROWSER, "Browser.setDownloadBehavior", json!({ "behavior": "default" }));
    }
}
