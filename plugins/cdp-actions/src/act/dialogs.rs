//! Answering native dialogs.

use tabscope_sdk::browser::{DialogAnswer, TabOperation};
use tabscope_sdk::prelude::*;

use super::described::brief;

#[derive(Choice, PartialEq)]
enum Answer {
    Accept,
    Dismiss,
    Reset,
}

#[derive(Args)]
pub struct Dialog {
    /// With none, only say whether a dialog is open.
    #[arg(positional)]
    answer: Option<Answer>,
    /// What to enter into a prompt.
    text: Option<String>,
}

/// Answer the open native dialog. If none is open, set how this tab's later ones are answered, until reset.
#[tool(input, destructive)]
pub fn dialog(tab: &Tab, args: Dialog) -> Result<Reply> {
    let accept = args.answer == Some(Answer::Accept);
    let verb = if accept { "accepted" } else { "dismissed" };
    let words = match (args.answer, tab.info().dialog) {
        (None, None) => "No dialog is open".to_owned(),
        (None, Some(open)) => format!("A {} is open: {}", open.kind, brief(&open.message)),
        (Some(Answer::Reset), _) => {
            tab.perform::<()>(&TabOperation::AnswerDialogs(None))?;
            "Dialogs are dismissed during actions, and otherwise left to the user".to_owned()
        }
        (Some(_), Some(open)) => {
            let mut answer = json!({ "accept": accept });
            if let Some(text) = args.text {
                answer["promptText"] = text.into();
            }
            let mark = tab.info().mark;
            tab.send::<Value>("Page.handleJavaScriptDialog", answer)?;
            tab.events(mark, &["Page.javascriptDialogClosed"], 2000)?;
            format!("The open {} {} was {verb}", open.kind, brief(&open.message))
        }
        (Some(_), None) => {
            tab.perform::<()>(&TabOperation::AnswerDialogs(Some(DialogAnswer { accept, text: args.text })))?;
            format!("No dialog is open. Until reset, this tab's dialogs are {verb}")
        }
    };
    Ok(Reply::text(words))
}
