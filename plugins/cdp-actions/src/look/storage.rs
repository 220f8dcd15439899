//! `cookies` and `checkpoint`: what a page keeps in the browser.

use tabscope_sdk::browser::TabOperation;
use tabscope_sdk::prelude::*;
use tabscope_sdk::runtime;

use super::paging::text_page;
use super::{HIDDEN, clip_to, counted, str_of};

/// A stored value under a key with one of these in it is taken for a credential.
const SECRET_WORDS: [&str; 9] = ["auth", "credential", "csrf", "jwt", "key", "pass", "secret", "session", "token"];

#[derive(Args)]
pub struct Cookies {
    /// Bytes to skip.
    #[arg(default = 0)]
    offset: usize,
    /// Show the values.
    unsafe_full: bool,
}

/// List the cookies of the tab's frames, with values masked.
#[tool(read_only, follow_url)]
pub fn cookies(tab: &Tab, args: Cookies) -> Result<Reply> {
    let cookies = jar(tab, args.unsafe_full)?;
    let lines: Vec<_> = cookies.iter().map(describe).collect();
    text_page(
        tab,
        &format!("Tab {} has {}", tab.id(), counted(lines.len(), "cookie")),
        &[(None, lines.join("\n"))],
        args.offset,
    )
}

#[derive(Args)]
pub struct Checkpoint {
    /// Show secrets and long values in full.
    unsafe_full: bool,
}

/// Give the page's URL, cookies, localStorage and sessionStorage as JSON.
#[tool(read_only, follow_url)]
pub fn checkpoint(tab: &Tab, args: Checkpoint) -> Result<Reply> {
    let mut state: Value = tab.main_frame().call_isolated(include_str!("storage.js"), ())?;
    for area in ["localStorage", "sessionStorage"].into_iter().filter(|_| !args.unsafe_full) {
        for (key, value) in state[area].as_object_mut().into_iter().flatten() {
            let is_secret = SECRET_WORDS.iter().any(|word| key.to_lowercase().contains(word));
            *value = if is_secret { HIDDEN.into() } else { clip_to(str_of(value), 300).into() };
        }
    }
    let kept = ["name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite"];
    let mut cookies = jar(tab, args.unsafe_full)?;
    cookies
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .for_each(|cookie| cookie.retain(|key, _| kept.contains(&&**key)));
    state["url"] = tab.url().into();
    state["cookies"] = cookies.into();
    Ok(Reply::json(&state))
}

fn jar(tab: &Tab, with_values: bool) -> Result<Vec<Value>> {
    let mut cookies: Vec<Value> = tab.perform(&TabOperation::Cookies)?;
    cookies.sort_by_cached_key(|cookie| format!("{} {}", cookie["domain"], cookie["name"]));
    cookies.iter_mut().filter(|_| !with_values).for_each(|cookie| cookie["value"] = HIDDEN.into());
    Ok(cookies)
}

fn describe(cookie: &Value) -> String {
    let [name, value, domain, path] = ["name", "value", "domain", "path"].map(|key| str_of(&cookie[key]));
    let mut parts = vec![format!("{name}={value}"), format!("Domain={domain}"), format!("Path={path}")];
    let expires = cookie["expires"].as_f64().filter(|_| cookie["session"] != true);
    parts.extend(expires.map(|expires| format!("Max-Age={}", (expires - runtime::now() / 1000.0).round() as i64)));
    parts.extend(cookie["sameSite"].as_str().map(|rule| format!("SameSite={rule}")));
    let flags = [(cookie["secure"] == true, "Secure"), (cookie["httpOnly"] == true, "HttpOnly")];
    let flags = flags.into_iter().chain([(cookie["partitionKey"].is_object(), "Partitioned")]);
    parts.extend(flags.filter(|(set, _)| *set).map(|(_, flag)| flag.to_owned()));
    parts.join("; ")
}
