//! Choosing in a `<select>`.

use serde::Deserialize;
use tabscope_sdk::prelude::*;

use super::aftermath::{Aftermath, Dialogs};
use super::described::brief;
use super::field::Field;
use super::fill::conclude;
use super::locate::Which;
use super::readback::Outcome;
use super::{aim, on};

const OPTIONS: &str = include_str!("scripts/choose_options.js");
const LISTED: usize = 30;

#[derive(Args)]
pub struct Select {
    #[arg(flatten)]
    which: Which,
    /// The option's label or value.
    #[arg(rest)]
    value: String,
    /// More options, where several can be chosen.
    also: Vec<String>,
    #[arg(flatten)]
    dialogs: Dialogs,
}

#[derive(Deserialize)]
struct Entry {
    label: String,
    value: String,
    disabled: bool,
}

/// Choose an option of a <select>, and read it back.
#[tool(input, destructive)]
pub fn select(tab: &Tab, args: Select) -> Result<Reply> {
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    let element = args.which.locate(tab)?;
    let field = Field::of(&element, "select")?;
    if !args.also.is_empty() && field.before.kind != "select-multiple" {
        return Err(Error::invalid(format!("{} takes only one option", field.name)));
    }
    let options: Vec<Entry> = field.object.call(OPTIONS, ())?;
    let mut chosen = [&args.value]
        .into_iter()
        .chain(&args.also)
        .map(|wanted| index_of(tab, &field, &options, wanted))
        .collect::<Result<Vec<_>>>()?;
    chosen.sort_unstable();
    chosen.dedup();

    let done = format!("Selected {}", field.name);
    seen.restart(element.frame(), None)?;
    let values = Value::from_iter(chosen.iter().map(|&index| options[index].value.as_str()));
    field.focus()?.keep(tab, "select", json!({ "texts": values }));
    field.object.call::<Value>(OPTIONS, (&chosen,))?;
    let wanted = chosen.iter().map(|&index| options[index].label.as_str()).collect::<Vec<_>>().join(", ");
    let read = field.read_back(&mut seen, &done)?.map(|now| {
        let outcome = if now.value == wanted { Outcome::Same } else { Outcome::Different("the page undid the choice") };
        (now, outcome)
    });
    conclude(&mut seen, &field, read, &done)
}

fn index_of(tab: &Tab, field: &Field, options: &[Entry], wanted: &str) -> Result<usize> {
    let loosely = |text: &str| text.split_whitespace().collect::<String>().to_lowercase();
    let tests: [&dyn Fn(&Entry) -> bool; 3] =
        [&|option| option.label == wanted, &|option| option.value == wanted, &|option| {
            loosely(&option.label) == loosely(wanted)
        }];
    match tests.iter().find_map(|test| options.iter().position(test)) {
        Some(index) if options[index].disabled => Err(aim::disabled(tab, &format!("the option {}", brief(wanted)))),
        Some(index) => Ok(index),
        None => {
            let mut labels: Vec<_> = options.iter().take(LISTED).map(|option| brief(&option.label)).collect();
            labels.extend((options.len() > LISTED).then(|| format!("and {} more", options.len() - LISTED)));
            let message = format!("{} has no option {}; it has {}", field.name, brief(wanted), labels.join(", "));
            Err(Error::new("no-option", message).next(on(tab, "perceive")))
        }
    }
}
