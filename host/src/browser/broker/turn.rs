//! Actions on a tab take turns.

use std::rc::Rc;
use std::time::Duration;

use serde_json::json;
use tokio::sync::OwnedMutexGuard;

use super::browser::Browser;
use super::tab::Tab;
use crate::browser::wire::Scope;
use crate::failure::{Failure, Result};
use crate::shapes::browser::DialogAnswer;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Turn {
    browser: Rc<Browser>,
    tab: Rc<Tab>,
    _lock: OwnedMutexGuard<()>,
}

impl Turn {
    pub async fn take(browser: &Rc<Browser>, tab: &Rc<Tab>) -> Result<Self> {
        let lock = tokio::time::timeout(PATIENCE, tab.turn.clone().lock_owned()).await;
        let lock = lock.map_err(|_| Failure::new("busy", "another call is still acting on this tab"))?;
        // A hidden page takes seconds over a mouse move and runs no animation frames. This stays on,
        // because turning it off blurs the field and closes the menu that the next call is meant for.
        if !std::mem::replace(&mut tab.state.borrow_mut().has_focus, true) {
            tab.cdp.post(&tab.session(), "Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        }
        Ok(Self { browser: browser.clone(), tab: tab.clone(), _lock: lock })
    }

    /// Sets the rules for the next action of the turn.
    pub async fn begin_action(&self, scope: &Scope, dialogs: Option<DialogAnswer>) -> Result<()> {
        self.tab.change(|state| {
            state.dialogs.this_turn = Some(dialogs.or(state.dialogs.standing.clone()).unwrap_or_default())
        });
        self.tab.dismiss_open_alert();
        self.browser.guard.watch(&self.browser.cdp, &self.tab.id, &scope.reach).await
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.tab.change(|state| state.dialogs.this_turn = None);
        self.browser.guard.unwatch(&self.browser.cdp, &self.tab.id);
    }
}
