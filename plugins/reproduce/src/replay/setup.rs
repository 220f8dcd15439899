//! Making a fresh context look like the recorded one.

use tabscope_sdk::browser::{Command, ContextChange};
use tabscope_sdk::prelude::*;

use super::recording::Request;

/// Playwright's option, the media feature that it sets, and what a test gets that says nothing.
const MEDIA: [(&str, &str, &str); 4] = [
    ("colorScheme", "prefers-color-scheme", "light"),
    ("reducedMotion", "prefers-reduced-motion", "no-preference"),
    ("forcedColors", "forced-colors", "none"),
    ("contrast", "prefers-contrast", "no-preference"),
];
const UNAPPLIED: [&str; 5] = ["extraHTTPHeaders", "geolocation", "httpCredentials", "permissions", "proxy"];

/// `first_page` tells the locale in the traces whose options do not.
pub fn overrides(options: &Value, first_page: Option<&Request>, timezone: Option<&str>) -> Vec<Command> {
    let language = || first_page?.header("accept-language")?.split([',', ';']).next();
    let locale = options["locale"].as_str().or_else(language).unwrap_or("en-US");
    let agent = options["userAgent"].as_str().unwrap_or_default();
    let mut commands = vec![
        Command::new("Emulation.setLocaleOverride", json!({ "locale": locale })),
        Command::new("Emulation.setUserAgentOverride", json!({ "userAgent": agent, "acceptLanguage": locale })),
        Command::new("Emulation.setTouchEmulationEnabled", json!({ "enabled": options["hasTouch"] == true })),
        // A headless browser's scroll bars take no room.
        Command::new("Emulation.setScrollbarsHidden", json!({ "hidden": true })),
        media(options),
    ];
    commands.extend(options["viewport"].is_object().then(|| viewport(&options["viewport"], options)));
    commands.extend(timezone.or(options["timezoneId"].as_str()).map(self::timezone));
    commands
}

pub fn timezone(zone: &str) -> Command {
    Command::new("Emulation.setTimezoneOverride", json!({ "timezoneId": zone }))
}

pub fn viewport(size: &Value, options: &Value) -> Command {
    let metrics = json!({
        "width": size["width"], "height": size["height"], "mobile": options["isMobile"] == true,
        "deviceScaleFactor": options["deviceScaleFactor"].as_f64().unwrap_or(1.0),
    });
    Command::new("Emulation.setDeviceMetricsOverride", metrics)
}

pub fn media(options: &Value) -> Command {
    let given = |name| options[name].as_str().filter(|value| *value != "no-override");
    let features = MEDIA.map(|(option, name, usual)| json!({ "name": name, "value": given(option).unwrap_or(usual) }));
    Command::new(
        "Emulation.setEmulatedMedia",
        json!({ "media": given("media").unwrap_or_default(), "features": features }),
    )
}

/// The cookies and the storage that the test began with, as far as the trace tells.
pub fn initial_state(options: &Value, first_page: Option<&Request>, origin: &str) -> Vec<ContextChange> {
    let sent = first_page.and_then(|request| request.header("cookie")).unwrap_or_default().split(';');
    let sent = sent.filter_map(|cookie| cookie.trim().split_once('='));
    let cookies: Vec<_> = sent.map(|(name, value)| cookie(name, value, origin)).collect();
    let storage = options["storageState"]["origins"].as_array().filter(|origins| !origins.is_empty());
    let storage = storage.map(|origins| format!("({})({})", include_str!("../scripts/storage.js"), json!(origins)));
    [ContextChange::AddCookies(cookies)].into_iter().chain(storage.map(ContextChange::InitScript)).collect()
}

/// A cookie of `addCookies`. If it was for the recorded host, it is now for the app's.
pub fn added_cookie(added: &Value, recorded_origin: &str, origin: &str) -> Value {
    let host = recorded_origin.split(['/', ':']).nth(3).unwrap_or_default();
    let text = |name| added[name].as_str().unwrap_or_default();
    match added["domain"].as_str() {
        Some(domain) if host.ends_with(domain.trim_start_matches('.')) => cookie(text("name"), text("value"), origin),
        _ => added.clone(),
    }
}

fn cookie(name: &str, value: &str, origin: &str) -> Value {
    let secure = name.starts_with("__Secure-") || name.starts_with("__Host-");
    json!({ "name": name, "value": value, "url": origin, "path": "/", "secure": secure })
}

/// The options of a context that were in force in the recording and are not here.
pub fn unapplied(options: &Value) -> impl Iterator<Item = &'static str> {
    let is_set = |value: &Value| !value.is_null() && value.as_array().is_none_or(|items| !items.is_empty());
    let switched = [("javaScriptEnabled", false), ("offline", true), ("bypassCSP", true), ("ignoreHTTPSErrors", true)];
    let switched = switched.into_iter().filter(|(name, value)| options[name] == *value).map(|(name, _)| name);
    UNAPPLIED.into_iter().filter(move |name| is_set(&options[name])).chain(switched)
}
