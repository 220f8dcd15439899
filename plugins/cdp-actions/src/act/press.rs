//! Pressing keys.

use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;

use super::aftermath::{Aftermath, Dialogs};
use super::click::{self, How, send_input};
use super::journal::Sighting;
use super::keys::Chord;
use super::on;
use super::reaction::or_closed;
use super::watch::{self, Gesture};

#[derive(Args)]
pub struct Press {
    /// Such as Enter, Tab, a or Control+Shift+K.
    #[arg(positional)]
    key: String,
    /// With Enter: click the link to the focused search's results instead.
    search_submit: bool,
    #[arg(flatten)]
    dialogs: Dialogs,
}

/// Press a key or chord on whatever has the focus.
#[tool(input, destructive)]
pub fn press(tab: &Tab, args: Press) -> Result<Reply> {
    let chord = Chord::parse(&args.key)?;
    if args.search_submit && !args.key.eq_ignore_ascii_case("enter") {
        return Err(Error::invalid("`search_submit` stands in for Enter only"));
    }
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    let frame = focused_frame(tab)?;
    if args.search_submit {
        return click_results(&mut seen, &frame);
    }
    let done = deliver(&mut seen, &frame, &chord, &args.key)?;
    or_closed(seen.effects(&done).and_then(|effects| seen.receipt(&done, effects)), &done)
}

/// Gives the words with which the receipt starts.
pub fn deliver(seen: &mut Aftermath, frame: &Frame, chord: &Chord, name: &str) -> Result<String> {
    let gesture = Gesture::key();
    seen.restart(frame, Some(&gesture))?;
    let page = frame.global(World::Isolated);
    let prepared = seen.tab.send_all(vec![gesture.arm(&page), Sighting::command(&page)], None)?;
    prepared[0].returned::<()>()?;
    Sighting::read(&page, prepared.get(1)).keep(seen.tab, "press", json!({ "text": chord.name() }));
    let pressed = format!("Pressed {}", name.escape_debug());
    let reached = send_input(seen, chord.commands(), &pressed).and_then(|()| seen.await_handlers(frame));
    if !reached.as_ref().is_err_and(|error| error.is("tab-closed")) && !reached? {
        watch::tell(frame, "stop");
        seen.check_unhindered(&pressed)?;
        let message = format!("{name} was sent, but the page saw no keydown");
        return Err(Error::new("press-not-delivered", message)
            .next(on(seen.tab, "perceive").note("then click what should have the focus")));
    }
    Ok(seen
        .begun
        .as_ref()
        .map_or(pressed.clone(), |(_, receiver)| format!("{pressed} on {}", receiver.without_page_text())))
}

/// The frame to which keys go.
pub fn focused_frame(tab: &Tab) -> Result<Frame<'_>> {
    let mut frame = tab.main_frame();
    while tab.info().frames.len() > 1 {
        let Some(owner) = frame.global(World::Isolated).call_for_object(script!("focused_frame.js"), ())? else {
            break;
        };
        let described: Value = frame.send("DOM.describeNode", json!({ "objectId": owner.id() }))?;
        let Some(child) = described["node"]["frameId"].as_str().and_then(|id| tab.frame(id)) else { break };
        if let Some(why) = &child.info().withheld {
            return Err(Error::new("policy", format!("the focus is in a frame that is withheld: {why}")));
        }
        frame = child;
    }
    Ok(frame)
}

fn click_results(seen: &mut Aftermath, frame: &Frame) -> Result<Reply> {
    let link = frame.global(World::Isolated).call_for_object(script!("results_link.js"), ())?.ok_or_else(|| {
        let message = "no link leads to the results for what the focused field holds; no key was pressed";
        Error::new("no-element", message).next(Next::again().with("search_submit", Value::Null))
    })?;
    let link = Element::new("the results link".into(), link);
    let done = click::deliver(seen, &link, &How::default())?;
    click::conclude(seen, &link, &done, &How::default())
}
