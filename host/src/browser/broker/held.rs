//! What a call holds in the browser: keys, buttons, the debugger, remote objects. All is let go when the
//! call ends, however it ends.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::{Value, json};

use super::cdp::Cdp;
use crate::shapes::browser::Command;

pub struct Held {
    cdp: Rc<Cdp>,
    /// By what is held, the session, method and parameters that let it go.
    releases: BTreeMap<String, (String, &'static str, Value)>,
}

impl Held {
    pub fn new(cdp: Rc<Cdp>) -> Self {
        Self { cdp, releases: BTreeMap::new() }
    }

    pub fn watch(&mut self, session: &str, Command { method, params, .. }: &Command) {
        let (what, undo, release) = match method.as_str() {
            // Released outside the page, a button clicks nothing.
            "Input.dispatchMouseEvent" => (
                &params["button"],
                "Input.dispatchMouseEvent",
                json!({ "type": "mouseReleased", "button": params["button"], "x": -1, "y": -1 }),
            ),
            "Input.dispatchKeyEvent" => {
                let mut release = params.clone();
                release["type"] = "keyUp".into();
                (&params["key"], "Input.dispatchKeyEvent", release)
            }
            "Input.setInterceptDrags" => (&Value::Null, "Input.setInterceptDrags", json!({ "enabled": false })),
            "Debugger.enable" => (&Value::Null, "Debugger.disable", json!({})),
            _ if params["objectGroup"].is_string() => {
                (&params["objectGroup"], "Runtime.releaseObjectGroup", json!({ "objectGroup": params["objectGroup"] }))
            }
            _ => return,
        };
        let key = format!("{session} {undo} {what}");
        match params["type"].as_str() {
            Some("mouseReleased" | "keyUp") => drop(self.releases.remove(&key)),
            Some("mousePressed" | "keyDown" | "rawKeyDown") | None => {
                drop(self.releases.insert(key, (session.to_owned(), undo, release)))
            }
            _ => {}
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        for (session, method, params) in std::mem::take(&mut self.releases).into_values() {
            self.cdp.post(&session, method, params);
        }
    }
}
