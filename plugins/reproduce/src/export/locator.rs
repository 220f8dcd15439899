//! Locators as code. Every text of a page goes through `quote`, so it stays a string.

use tabscope_aria::quote;
use tabscope_sdk::secrets;

use super::journal::{Call, Calls, Entry};

pub fn is_secret(text: &str) -> bool {
    secrets::mask(text) != text
}

/// The code for some calls, in the frame of an entry. None if that would show a secret.
pub fn code(entry: &Entry, calls: &Calls) -> Option<String> {
    let mut code = String::from("page");
    for owner in &entry.frames {
        code += &(chain(owner.as_ref()?)? + ".contentFrame()");
    }
    Some(code + &chain(calls)?)
}

/// The code for an entry's own element.
pub fn subject(entry: &Entry) -> Option<String> {
    [&entry.locator, &entry.spare].into_iter().flatten().find_map(|calls| code(entry, calls))
}

fn chain(calls: &Calls) -> Option<String> {
    calls.iter().map(|call| (!call.text.as_deref().is_some_and(is_secret)).then(|| written(call))).collect()
}

fn written(Call { call, role, text, exact }: &Call) -> String {
    let exact = if *exact { ", exact: true" } else { "" };
    let arguments = match (role.as_deref().map(quote), text.as_deref().map(quote)) {
        (Some(role), Some(name)) => format!("{role}, {{ name: {name}{exact} }}"),
        (None, Some(text)) if call == "filter" => format!("{{ hasText: {text} }}"),
        (None, Some(text)) if !exact.is_empty() => format!("{text}, {{ exact: true }}"),
        (role, text) => role.or(text).unwrap_or_default(),
    };
    format!(".{call}({arguments})")
}
