//! Putting text into fields.

use tabscope_sdk::browser::{Command, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::secrets;

use super::aftermath::{Aftermath, Dialogs};
use super::click::send_input;
use super::described::brief;
use super::field::{Facts, Field};
use super::journal::Sighting;
use super::keys::Chord;
use super::locate::Which;
use super::on;
use super::press::focused_frame;
use super::readback::{Outcome, compare};

/// Fields that have a picker in place of free text, with the form that each takes.
const PICKED: &[(&str, &str)] = &[
    ("date", "2031-04-09"),
    ("time", "17:30"),
    ("datetime-local", "2031-04-09T17:30"),
    ("month", "2031-04"),
    ("week", "2031-W15"),
    ("color", "#336699"),
    ("range", "a number within its limits and steps"),
];
const TYPE_LIMIT: usize = 2000;

#[derive(Args)]
pub struct Fill {
    #[arg(flatten)]
    which: Which,
    /// The text. Empty clears the field.
    #[arg(rest)]
    value: Option<String>,
    /// In place of a value: type the variable CDP_SECRET_<this name> without showing it.
    secret: Option<String>,
    #[arg(flatten)]
    dialogs: Dialogs,
}

/// Replace a field's text, and read it back. Fails if the page cuts, refuses or undoes it.
#[tool(input, destructive)]
pub fn fill(tab: &Tab, args: Fill) -> Result<Reply> {
    if args.value.is_some() == args.secret.is_some() {
        return Err(Error::invalid("give either `value` (empty to clear the field) or `secret`"));
    }
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    let element = args.which.locate(tab)?;
    let field = Field::of(&element, "text")?;
    let done = format!("Filled {}", field.name);
    seen.restart(element.frame(), None)?;
    let Some(value) = args.value else {
        return fill_secret(&mut seen, &field, &args.secret.unwrap_or_default(), &done);
    };

    hide_if_secret(&field, &value)?;
    let sighting = field.focus()?;
    if let Some((kind, form)) = PICKED.iter().find(|(kind, _)| *kind == field.before.kind) {
        if !field.object.call(include_str!("scripts/set_value.js"), (&value,))? {
            let message =
                format!("{} is a {kind} field, which cannot hold {}; it takes {form}", field.name, brief(&value));
            return Err(Error::new("value-mismatch", message).next(Next::again().with("value", *form)));
        }
    } else {
        replace_selection(&mut seen, &value, &done)?;
    }
    sighting.keep_text(&field, "fill", &value);
    let now = field.read_back(&mut seen, &done)?;
    let outcome = now.as_ref().map(|now| compare(&value, &field.before.value, &now.value));
    conclude(&mut seen, &field, now.zip(outcome), &done)
}

fn replace_selection(seen: &mut Aftermath, text: &str, done: &str) -> Result<()> {
    let commands = match text {
        "" => Chord::parse("Delete")?.commands(),
        text => vec![Command::new("Input.insertText", json!({ "text": text }))],
    };
    send_input(seen, commands, done)
}

/// The pack is not told the secret, so it compares by what the host masks.
fn fill_secret(seen: &mut Aftermath, field: &Field, name: &str, done: &str) -> Result<Reply> {
    let sighting = field.focus()?;
    seen.tab.type_secret(name)?;
    sighting.keep(seen.tab, "fill", json!({ "variable": name }));
    let marker = format!("<secret:{name}>");
    let Some(mut now) = field.read_back(seen, done)? else { return conclude(seen, field, None, done) };
    let bare = now.value.chars().filter(|each| each.is_alphanumeric()).collect();
    let masked = secrets::mask_all(&[now.value.clone(), bare]);
    // What the page has made of a secret is as secret as the original.
    if masked[0] != marker && now.value != field.before.value {
        secrets::register(&now.value)?;
    }
    if !masked.contains(&marker) {
        let message = format!("{} does not hold {marker}: the page cut, changed or refused it", field.name);
        return Err(Error::new("value-mismatch", message).next(on(seen.tab, "perceive")));
    }
    (now.value, now.secret) = (marker, false);
    conclude(seen, field, Some((now, Outcome::Same)), done)
}

#[derive(Args)]
pub struct Type {
    /// The text.
    #[arg(rest)]
    text: String,
    #[arg(flatten)]
    dialogs: Dialogs,
}

/// Type into the focused field key by key, keeping what it holds, for pages that listen for keys.
#[tool(input, destructive)]
pub fn r#type(tab: &Tab, args: Type) -> Result<Reply> {
    let text = args.text.replace("\r\n", "\n");
    if text.is_empty() || text.chars().count() > TYPE_LIMIT {
        return Err(Error::invalid(format!("`text` takes 1 to {TYPE_LIMIT} characters; fill takes more")));
    }
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    let frame = focused_frame(tab)?;
    let focused = frame.global(World::Isolated).call_for_object(script!("field.js"), ("text",))?.ok_or_else(|| {
        Error::new("not-editable", "no text field has the focus; nothing was typed")
            .next(on(tab, "perceive").note("then click the field"))
    })?;
    let field = Field::inspect(focused, ToString::to_string)?;
    if text.contains('\t') || text.contains('\n') && !matches!(&*field.before.kind, "textarea" | "rich") {
        return Err(Error::invalid(
            "a tab or a line break would leave or submit this field; use press for Tab and Enter",
        ));
    }
    hide_if_secret(&field, &text)?;
    let done = format!("Typed into {}", field.name);
    seen.restart(&frame, None)?;
    Sighting::of(&field.object).keep_text(&field, "type", &text);
    for keys in text.chars().collect::<Vec<_>>().chunks(20) {
        send_input(&mut seen, keys.iter().flat_map(|&key| Chord::typing(key).commands()).collect(), &done)?;
    }
    let now = field.read_back(&mut seen, &done)?;
    let before = &field.before.value;
    let outcome = now.as_ref().map(|now| match compare(&format!("{before}{text}"), before, &now.value) {
        // The caret may have been anywhere, and a selection is replaced.
        Outcome::Different(_) if now.value != *before && now.value.contains(&text) => Outcome::Same,
        outcome => outcome,
    });
    conclude(&mut seen, &field, now.zip(outcome), &done)
}

fn hide_if_secret(field: &Field, text: &str) -> Result<()> {
    if field.before.secret && !text.is_empty() { secrets::register(text) } else { Ok(()) }
}

pub fn conclude(seen: &mut Aftermath, field: &Field, read: Option<(Facts, Outcome)>, done: &str) -> Result<Reply> {
    let mut line = done.to_owned();
    if let Some((now, outcome)) = read {
        if outcome != Outcome::Same && now.value != field.before.value {
            hide_if_secret(field, &now.value)?;
        }
        let shown =
            if now.secret { format!("{} hidden characters", now.value.chars().count()) } else { brief(&now.value) };
        line += &match outcome {
            Outcome::Same => format!(" = {shown}"),
            Outcome::Reformatted => format!(" = {shown}, as the page formats it"),
            Outcome::Different(how) => {
                let message = format!("{} holds {shown}, not what was given: {how}", field.name);
                return Err(Error::new("value-mismatch", message).next(on(seen.tab, "perceive")));
            }
        };
        if !now.problem.is_empty() && !now.secret {
            line += &format!(", which is invalid: {}", brief(&now.problem));
        }
    }
    let effects = seen.effects(done)?;
    if effects.words.is_empty() { Ok(Reply::text(line)) } else { seen.receipt(&line, effects) }
}
