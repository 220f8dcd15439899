//! Scripts that run before each later document's own, in every process of a tab.

use std::rc::Rc;

use serde_json::{Value, json};

use super::tab::{Tab, parse};
use crate::browser::reach::origin_of;
use crate::browser::wire::Scope;
use crate::failure::Result;

impl Tab {
    pub fn set_init_script(self: &Rc<Self>, scope: &Scope, name: String, source: Option<String>) -> Result<()> {
        // Later documents may be of origins that the pack may not enter.
        let origin = json!(origin_of(&self.state.borrow().enter(None, scope)?.url));
        let confine = |source| format!("if (location.origin === {origin}) (0, eval)({})", json!(source));
        let source = if scope.reach.is_limited() { source.map(confine) } else { source };
        let key = (scope.pack.clone(), name);
        let mut state = self.state.borrow_mut();
        if state.init_scripts.get(&key).map(|(known, _)| known) == source.as_ref() {
            return Ok(());
        }
        for (session, id) in state.init_scripts.remove(&key).into_iter().flat_map(|(_, ids)| ids) {
            self.cdp.post(&session, "Page.removeScriptToEvaluateOnNewDocument", json!({ "identifier": id }));
        }
        state.init_scripts.extend(source.map(|source| (key, (source, Default::default()))));
        let sessions = state.sessions.clone();
        drop(state);
        sessions.iter().for_each(|session| self.install_init_scripts(session));
        Ok(())
    }

    pub fn install_init_scripts(self: &Rc<Self>, session: &str) {
        let mut state = self.state.borrow_mut();
        let missing = state.init_scripts.iter_mut().filter(|(_, (_, ids))| !ids.contains_key(session));
        let missing: Vec<_> = missing
            .map(|(key, (source, ids))| {
                ids.insert(session.to_owned(), Value::Null);
                (key.clone(), json!({ "source": source }))
            })
            .collect();
        drop(state);
        for (key, params) in missing {
            let (this, owner) = (self.clone(), session.to_owned());
            self.cdp.post_then(session, "Page.addScriptToEvaluateOnNewDocument", params, move |added| {
                let id = added.map(parse).unwrap_or_default()["identifier"].take();
                this.change(|state| state.init_scripts.get_mut(&key).map(|(_, ids)| ids.insert(owner, id)));
            });
        }
    }
}
