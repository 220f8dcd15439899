//! Waiting.

use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime;

use super::described::{address, brief};
use super::journal;
use super::locate::{labelled, matching, until};
use super::on;

#[derive(Args)]
pub struct WaitFor {
    /// A ref, selector or label that is to be visible.
    #[arg(positional)]
    element: Option<Locator>,
    /// Text that is to be visible.
    text: Option<String>,
    /// Text that the URL is to contain.
    url: Option<String>,
    /// Wait for it to go instead.
    gone: bool,
    /// When to give up.
    #[arg(default = 10_000, max = 120_000)]
    timeout_ms: u64,
}

/// Wait for an element, a text or a URL; with none, for the page to load.
#[tool(read_only)]
pub fn waitfor(tab: &Tab, args: WaitFor) -> Result<Reply> {
    type Check<'c> = Box<dyn Fn() -> Result<bool> + 'c>;
    let mut conditions: Vec<(String, Check)> = Vec::new();
    conditions.extend(
        args.element
            .as_ref()
            .map(|element| (brief(&element.to_string()), Box::new(|| is_visible(tab, element)) as Check)),
    );
    conditions.extend(
        args.text.as_ref().map(|text| (format!("the text {}", brief(text)), Box::new(|| shows(tab, text)) as Check)),
    );
    conditions.extend(
        args.url.as_ref().map(|url| {
            (format!("a URL with {}", brief(url)), Box::new(|| Ok(tab.url().contains(url.as_str()))) as Check)
        }),
    );
    if conditions.is_empty() {
        if args.gone {
            return Err(Error::invalid("`gone` needs an element, a text or a url"));
        }
        let is_loaded =
            || tab.main_frame().call_isolated("function () { return document.readyState === 'complete' }", ());
        conditions.push(("a loaded page".to_owned(), Box::new(is_loaded)));
    }

    let began = runtime::now();
    let all_hold = || conditions.iter().try_fold(true, |so_far, (_, check)| Ok(so_far && check()? != args.gone));
    let held = until(tab, args.timeout_ms, || all_hold().map(|hold| hold.then_some(())))?;
    let what = conditions.iter().map(|(words, _)| words.as_str()).collect::<Vec<_>>().join(" and ");
    let (elapsed, url) = ((runtime::now() - began).round(), address(&tab.url()));
    if let Some(text) = args.text.as_ref().filter(|_| held.is_some()) {
        journal::note(tab, "waitfor", json!({ "text": text, "gone": args.gone }));
    }
    match (held, args.gone) {
        (Some(()), false) => Ok(Reply::text(format!("Found {what} after {elapsed} ms ({url})"))),
        (Some(()), true) => Ok(Reply::text(format!("Gone after {elapsed} ms: {what} ({url})"))),
        (None, gone) => {
            let message = format!(
                "{what} {} in {} ms ({url})",
                if gone { "did not go" } else { "did not appear" },
                args.timeout_ms
            );
            Err(Error::new("timeout", message).next(on(tab, "perceive")))
        }
    }
}

fn is_visible(tab: &Tab, locator: &Locator) -> Result<bool> {
    match locator {
        Locator::Ref(_) => match tab.find(locator) {
            Err(error) if error.is("stale-ref") && !error.message.contains("never") => Ok(false),
            found => {
                found?.isolated().call("function () { return this.checkVisibility({ visibilityProperty: true }) }", ())
            }
        },
        Locator::Selector(written) => {
            Ok(!matching(tab, written, true)?.is_empty() || !labelled(tab, written)?.is_empty())
        }
    }
}

fn shows(tab: &Tab, text: &str) -> Result<bool> {
    tab.frames()
        .iter()
        .try_fold(false, |found, frame| Ok(found || frame.call_isolated(script!("shows_text.js"), (text,))?))
}

#[derive(Args)]
pub struct Wait {
    /// Milliseconds.
    #[arg(positional, max = 120_000)]
    ms: u32,
}

/// Let time pass. Prefer waitfor.
#[tool(read_only)]
pub fn wait(args: Wait) -> Result<Reply> {
    runtime::sleep(args.ms);
    Ok(Reply::text(format!("Waited {} ms", args.ms)))
}
