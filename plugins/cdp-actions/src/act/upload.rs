//! Giving files to a file input.

use tabscope_sdk::browser::TabOperation;
use tabscope_sdk::prelude::*;

use super::aftermath::{Aftermath, Dialogs};
use super::described::brief;
use super::field::Field;
use super::journal::Sighting;
use super::locate::Which;
use super::on;

#[derive(Args)]
pub struct Upload {
    #[arg(flatten)]
    which: Which,
    /// Their paths. Over MCP: in the working directory or a granted folder.
    #[arg(rest)]
    files: Vec<String>,
    #[arg(flatten)]
    dialogs: Dialogs,
}

/// Give files to a file input, which may be hidden.
#[tool(input, destructive)]
pub fn upload(tab: &Tab, args: Upload) -> Result<Reply> {
    if args.files.is_empty() {
        return Err(Error::invalid("`files` needs at least one path"));
    }
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    let element = args.which.locate(tab)?;
    let field = Field::of(&element, "file")?;
    let count = args.files.len();
    if count > 1 && !field.object.call("function () { return this.multiple }", ())? {
        return Err(Error::invalid(format!("{} takes only one file", field.name)));
    }

    seen.restart(element.frame(), None)?;
    let node = Element::new(element.locator().clone(), field.object.clone()).node()?;
    let listener = field.object.call_for_object(include_str!("scripts/await_files.js"), ())?;
    let (sighting, files) = (Sighting::of(&field.object), json!({ "texts": args.files }));
    tab.perform::<()>(&TabOperation::Upload { frame: element.frame().info().id.clone(), node, paths: args.files })?;
    sighting.keep(tab, "upload", files);
    let given = listener.map(|listener| listener.call::<Vec<String>>("function () { return this.given }", ()));
    seen.gather(0)?;
    let names = given.unwrap_or(Ok(Vec::new()));
    let done = match names {
        Ok(names) if names.len() == count => {
            format!("Gave {} to {}", names.iter().map(|name| brief(name)).collect::<Vec<_>>().join(", "), field.name)
        }
        Err(_) if seen.loading.has_begun() => format!("Gave the files to {}", field.name),
        Err(error) => return Err(error),
        Ok(_) => {
            return Err(Error::new("value-mismatch", format!("{} did not take the files", field.name))
                .next(on(tab, "perceive")));
        }
    };
    let effects = seen.effects(&done)?;
    seen.receipt(&done, effects)
}
