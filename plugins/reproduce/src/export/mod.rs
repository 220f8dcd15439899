//! Writing what was done in a tab as a Playwright test.

mod body;
mod journal;
mod locator;

use std::io::Write;

use tabscope_aria::quote;
use tabscope_sdk::browser::{MockRule, TabOperation};
use tabscope_sdk::files::Output;
use tabscope_sdk::prelude::*;
use tabscope_sdk::{secrets, tools};

use self::body::Body;
use self::journal::Journal;

/// A longer test is left to its file.
const SHOWN_BYTES: usize = 6000;
const FROM_ENV: &str = "function fromEnv(name) {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name} in the environment`);
  return value;
}

";

#[derive(Args)]
pub struct Export {
    /// The file to write, such as tests/cart.spec.js. Default: in the output folder.
    #[arg(positional)]
    out: Option<OutputPath>,
    /// The test's title.
    #[arg(default = "recorded actions")]
    title: String,
}

/// Write what was done in a tab as a Playwright test, with unique locators and assertions on the effects.
#[tool(write)]
pub fn export_test(tab: &Tab, args: Export) -> Result<Reply> {
    let Journal { entries, is_full } = tools::call("journal", &json!({ "target": tab.id() }))?.data()?;
    if is_full {
        let clear = Next::tool("journal").with("target", tab.id()).with("clear", true);
        return Err(Error::new("too-large", "this tab's journal is full, and lacks its latest actions").next(clear));
    }
    if entries.len() < 2 {
        let look = Next::tool("perceive").with("target", tab.id());
        return Err(Error::new("nothing-to-export", "nothing has been done in this tab yet").next(look));
    }
    let dialogs = tab.events(0, &["Tabscope.dialogAnswered"], 0)?.events;
    let mut body = Body::default();
    for (index, entry) in entries.iter().enumerate() {
        let marks = entry.mark + 1..=entries.get(index + 1).map_or(0, |next| next.mark);
        body.add(entry, &dialogs.iter().filter(|dialog| marks.contains(&dialog.mark)).collect::<Vec<_>>());
    }
    let source = source(tab, &body, &secrets::mask(&args.title))?;
    let mut file = args.out.map_or_else(|| Output::in_output_folder("recorded.spec.js"), |path| path.create())?;
    file.write_all(source.as_bytes())?;
    let path = file.commit()?;

    let assertions = body.lines.iter().filter(|line| line.starts_with("await expect(")).count();
    let actions = body.lines.iter().filter(|line| line.starts_with("await page")).count();
    let mut lines = vec![format!("Wrote {path}. Actions: {actions}; assertions: {assertions}. It has not been run.")];
    if !tab.perform::<Vec<MockRule>>(&TabOperation::Mocks(None))?.is_empty() {
        body.left_out.insert("mock");
    }
    let notes = [
        ("It reads secrets from", body.variables.join(", ")),
        ("It leaves out what was done with", Vec::from_iter(body.left_out).join(", ")),
        (
            "Actions that needed CSS, as no role, label or text was unique:",
            Some(body.by_css).filter(|count| *count > 0).map(|count| count.to_string()).unwrap_or_default(),
        ),
    ];
    lines.extend(notes.iter().filter(|(_, what)| !what.is_empty()).map(|(start, what)| format!("{start} {what}")));
    lines.push("It starts without this browser's cookies.".to_owned());
    lines.extend((source.len() <= SHOWN_BYTES).then(|| format!("\n{}", source.trim_end())));
    let data = json!({ "path": path, "actions": actions, "assertions": assertions, "variables": body.variables });
    Ok(Reply::text(lines.join("\n")).with_data(&data))
}

fn source(tab: &Tab, body: &Body, title: &str) -> Result<String> {
    let [width, height]: [u32; 2] =
        tab.main_frame().call_isolated("function () { return [innerWidth, innerHeight] }", ())?;
    let base = if body.origin.is_empty() {
        String::new()
    } else {
        format!("  baseURL: process.env.BASE_URL ?? {},\n", quote(body.origin))
    };
    let helper = if body.variables.is_empty() { "" } else { FROM_ENV };
    let statements: String = body.lines.iter().flat_map(|line| ["  ", line, "\n"]).collect();
    Ok(format!(
        "import {{ expect, test }} from \"@playwright/test\";\n\n\
        test.use({{\n{base}  viewport: {{ width: {width}, height: {height} }},\n}});\n\n\
        {helper}test({}, async ({{ page }}) => {{\n{statements}}});\n",
        quote(title)
    ))
}
