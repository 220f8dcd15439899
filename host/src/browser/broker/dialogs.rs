//! Native dialogs. A call that waits on the page cannot answer one, so the broker does, by rule.
//! With no rule, the dialog is the user's own and is left alone.

use serde::Deserialize;
use serde_json::{Value, json};

use super::tab::Tab;
use crate::failure::Failure;
use crate::shapes::browser::{Dialog, DialogAnswer};

#[derive(Default)]
pub struct Dialogs {
    /// One that no rule has answered.
    pub open: Option<Dialog>,
    pub standing: Option<DialogAnswer>,
    /// The rule of the call whose turn it is.
    pub this_turn: Option<DialogAnswer>,
}

impl Dialogs {
    pub fn blockage(&self) -> Option<Failure> {
        let Dialog { kind, message } = self.open.as_ref()?;
        Some(Failure::new("native-dialog", format!("the page is waiting on an open {kind} dialog: {}", json!(message))))
    }
}

impl Tab {
    pub fn on_dialog(&self, opening: &Value) {
        let Ok(dialog) = Dialog::deserialize(opening) else { return };
        let mut state = self.state.borrow_mut();
        let rule = state.dialogs.this_turn.clone().or(state.dialogs.standing.clone());
        state.dialogs.open = rule.is_none().then(|| dialog.clone());
        let blockage = state.dialogs.blockage();
        drop(state);
        if let Some(blockage) = blockage {
            self.abandon(&blockage);
        } else if let Some(DialogAnswer { accept, text }) = rule {
            self.answer_dialog(&dialog, accept, text.as_deref().or(opening["defaultPrompt"].as_str()));
        }
    }

    /// An alert asks nothing, so it need not hold up an action.
    pub fn dismiss_open_alert(&self) {
        let alert = self.state.borrow_mut().dialogs.open.take_if(|dialog| dialog.kind == "alert");
        if let Some(alert) = alert {
            self.answer_dialog(&alert, false, None);
        }
    }

    fn answer_dialog(&self, dialog: &Dialog, accept: bool, text: Option<&str>) {
        let answer = json!({ "accept": accept, "promptText": text.unwrap_or_default() });
        self.cdp.post(&self.session(), "Page.handleJavaScriptDialog", answer);
        let answered = json!({ "type": dialog.kind, "message": dialog.message, "accepted": accept });
        self.announce("Tabscope.dialogAnswered", answered);
    }
}
