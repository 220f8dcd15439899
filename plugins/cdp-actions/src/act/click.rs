//! Clicking.

use tabscope_sdk::browser::{Command, Download, TabOperation};
use tabscope_sdk::prelude::*;

use super::aftermath::{Aftermath, Dialogs};
use super::aim::{self, Aim};
use super::journal::Sighting;
use super::locate::Which;
use super::reaction::{Effects, or_closed};
use super::watch::{self, Gesture, Standing};
use super::{on, popup};
use crate::look::meaning;

/// An element that moves from under the pointer is aimed at again, since nothing was clicked.
const ATTEMPTS: usize = 3;
const HANDLER_LIMIT_MS: u64 = 8000;
const DOWNLOAD_LIMIT_MS: u64 = 30_000;

#[derive(Args)]
pub struct Click {
    #[arg(flatten)]
    which: Which,
    #[arg(flatten)]
    how: How,
    #[arg(flatten)]
    dialogs: Dialogs,
    /// Save the file that the click downloads.
    expect_download: bool,
    /// The folder for that file.
    out: Option<OutputPath>,
}

#[derive(Args, Default)]
pub struct How {
    /// Click by script. A cover still refuses it.
    js: bool,
    /// Double-click.
    double: bool,
    /// Right-click.
    right: bool,
}

/// Click an element, and report what was hit and what changed. Fails if it is covered or disabled, or if a
/// control does not react.
#[tool(input, destructive)]
pub fn click(tab: &Tab, args: Click) -> Result<Reply> {
    if args.how.js && (args.how.double || args.how.right) {
        return Err(Error::invalid("`js` makes a plain click; leave it out for a double or right click"));
    }
    if args.out.is_some() && !args.expect_download {
        return Err(Error::invalid("`out` is the folder for `expect_download`"));
    }
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    let unsent =
        |error: Error| if error.is("unresponsive") { popup::blocked(tab, "Nothing was clicked") } else { error };
    if args.expect_download {
        tab.perform::<()>(&TabOperation::ExpectDownload)?;
    }
    let (element, done) = args.which.act_on(tab, |element| deliver(&mut seen, element, &args.how)).map_err(unsent)?;
    let outcome = if args.expect_download {
        save_download(&mut seen, &done, args.out)
    } else {
        conclude(&mut seen, &element, &done, &args.how)
    };
    or_closed(outcome, &done)
}

/// Gets a click to the element and to nothing else. Gives the words with which its receipt starts.
pub fn deliver(seen: &mut Aftermath, element: &Element, how: &How) -> Result<String> {
    let tab = seen.tab;
    let (button, clicks) = (if how.right { "right" } else { "left" }, 1 + u32::from(how.double));
    let verb = if how.double {
        "Double-clicked"
    } else if how.right {
        "Right-clicked"
    } else {
        "Clicked"
    };
    for attempt in 1.. {
        let gesture = if how.js { Gesture::scripted_click() } else { Gesture::clicks(clicks) };
        seen.restart(element.frame(), Some(&gesture))?;
        let subject = element.isolated();
        let preparation = vec![Aim::command(element, attempt > 1), gesture.arm(subject), Sighting::command(subject)];
        let aim = meaning::send_verified(element, preparation).and_then(|prepared| {
            prepared[1].returned::<()>()?;
            let aim = check_clickable(element, Aim::from_sighting(element, &prepared[0])?)?;
            Ok((aim, Sighting::read(subject, prepared.get(2))))
        });
        let (aim, sighting) = aim.inspect_err(|_| watch::tell(element.frame(), "stop"))?;

        let presses =
            (1..=clicks).flat_map(|count| ["mousePressed", "mouseReleased"].map(|kind| aim.mouse(kind, button, count)));
        let commands = match how.js {
            true => vec![element.isolated().command(include_str!("scripts/script_click.js"), ())],
            false => [aim.mouse("mouseMoved", "none", 0)].into_iter().chain(presses).collect(),
        };
        let done = format!("{verb} {}{}", aim.name, if how.js { " by script" } else { "" });
        let reached = send_input(seen, commands, &done).and_then(|()| seen.await_handlers(element.frame()));
        if reached.as_ref().is_err_and(|error| error.is("tab-closed")) || reached? {
            let Some(stray) = seen.ending.as_ref().and_then(|ending| ending.stray.as_ref()) else {
                sighting.keep(tab, "click", json!({ "double": how.double, "right": how.right, "js": how.js }));
                return Ok(done);
            };
            let message = format!(
                "{} was moved or replaced as it was pressed, so the release fell on {stray} and no click reached it",
                aim.name
            );
            return Err(Error::new("misdirected", message).next(Next::again()));
        }
        watch::tell(element.frame(), "stop");
        match &seen.miss {
            Some(_) if attempt < ATTEMPTS => {}
            Some(cover) => return Err(aim::covered(tab, &aim.name, cover)),
            None => break,
        }
    }
    let message = format!("a click was sent to {element}, but its document never saw it; something else may have");
    Err(Error::new("misdirected", message).next(on(tab, "perceive")))
}

fn check_clickable<'t>(element: &Element, aim: Aim<'t>) -> Result<Aim<'t>> {
    let tab = element.frame().tab();
    if aim.disabled {
        return Err(aim::disabled(tab, &aim.name));
    }
    if aim.takes_files {
        let next = on(tab, "upload").with("element", element.to_string()).with("files", json!(["<path>"]));
        return Err(
            Error::new("file-input", format!("{} would open a file chooser; nothing was sent", aim.name)).next(next)
        );
    }
    Ok(aim)
}

/// The browser answers input once the page's handlers have returned.
pub fn send_input(seen: &mut Aftermath, commands: Vec<Command>, done: &str) -> Result<()> {
    let sent = seen.tab.send_all(commands, Some(HANDLER_LIMIT_MS))?;
    let Some(error) = sent.iter().find_map(|response| response.check().err()) else { return Ok(()) };
    seen.gather(0)?;
    match error.kind.as_str() {
        "unresponsive" if seen.wants_tab => popup::revive(seen.tab, done),
        "unresponsive" => Err(popup::blocked(seen.tab, done)),
        "cdp" | "frame-gone" | "still-loading" if seen.has_left() || seen.begun.is_some() => Ok(()),
        _ => Err(error),
    }
}

pub fn conclude(seen: &mut Aftermath, element: &Element, done: &str, how: &How) -> Result<Reply> {
    if let Some(undoing) = seen.await_undoing()?.filter(|_| !how.double) {
        let message = format!("{done}, and the page put it back: {undoing}");
        return Err(Error::new("click-no-change", message).next(on(seen.tab, "perceive")));
    }
    let standing = seen.ending.as_ref().and_then(|ending| ending.standing);
    let mut effects = match standing {
        Some(Standing::Focused | Standing::Chosen) => seen.effects(done)?,
        _ => seen.await_effects(done)?,
    };
    if effects.words.is_empty() {
        let words = match standing {
            Some(Standing::Focused) => "it has the focus",
            Some(Standing::Chosen) => "it was selected already",
            _ if seen.thrown.is_some() => return Err(seen.no_change("click-no-change", done)),
            // A frame often reacts by a message to its parent, or in other ways that cannot be seen from inside.
            _ if element.frame().info().parent.is_some() => "the click reached its frame, where no change was seen",
            Some(Standing::Plain) if !how.right => "it is no control, and no change was seen",
            _ => return Err(seen.no_change("click-no-change", done)),
        };
        effects = Effects { words: vec![words.to_owned()], next: None };
    } else if !seen.has_left() && seen.changes.iter().any(|change| change.own) {
        effects
            .words
            .extend(meaning::follow(element).unwrap_or_default().map(|shown| format!("{element} is now {shown}")));
    }
    seen.receipt(done, effects)
}

fn save_download(seen: &mut Aftermath, done: &str, folder: Option<OutputPath>) -> Result<Reply> {
    seen.check_unhindered(done)?;
    let began = seen.until(DOWNLOAD_LIMIT_MS / 3, Aftermath::is_diverted)?;
    seen.check_unhindered(done)?;
    if !began {
        let message = format!("{done}, but no download began in {} s", DOWNLOAD_LIMIT_MS / 3000);
        return Err(Error::new("no-download", message).next(on(seen.tab, "perceive")));
    }
    let folder = folder.map(|folder| folder.as_str().to_owned());
    let saved: Download = seen.tab.perform(&TabOperation::SaveDownload { folder, wait_ms: DOWNLOAD_LIMIT_MS * 4 })?;
    let words = format!("downloaded {}, {} bytes, sha256 {}", saved.path, saved.size, saved.sha256);
    Ok(seen.receipt(done, Effects { words: vec![words], next: None })?.with_data(&saved))
}
