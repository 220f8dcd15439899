//! Checking, starting and leaving the browser.

use tabscope_sdk::browser::{BrowserOperation, Launch, Launched, Link, Stopped, perform};
use tabscope_sdk::prelude::*;

/// Check each link between tabscope and the browser, and say how to mend one that fails.
#[tool(read_only)]
pub fn doctor() -> Result<Reply> {
    let links: Vec<Link> = perform(&BrowserOperation::Status)?;
    let line = |link: &Link| format!("{} {}: {}", if link.ok { "ok  " } else { "FAIL" }, link.name, link.found);
    let report = links.iter().map(line).collect::<Vec<_>>().join("\n");
    let Some(Link { name, fix, .. }) = links.iter().find(|link| !link.ok) else {
        return Ok(Reply::text(report).with_data(&links).next("list"));
    };
    let next = match name.as_str() {
        "address" => {
            Next::tool("spawn_debug_browser").note("only if the user agrees to a browser without their logins")
        }
        _ => Next::again().note("after the fix"),
    };
    Err(Error::new(
        "no-browser",
        format!("the {name} check failed\n{report}\nFix: {}", fix.as_deref().unwrap_or_default()),
    )
    .next(next))
}

#[derive(Args)]
pub struct Spawn {
    /// Show no window.
    headless: bool,
    /// Use tabscope's lasting profile, which keeps logins made in it.
    daily_profile: bool,
}

/// Start a separate browser with a throwaway profile, and use it until stop. It has none of the user's
/// logins: ask first.
#[tool(navigate)]
pub fn spawn_debug_browser(Spawn { headless, daily_profile }: Spawn) -> Result<Reply> {
    let launched: Launched = perform(&BrowserOperation::Launch(Launch { headless, daily_profile }))?;
    let Launched { executable, endpoint, profile, .. } = &launched;
    let verb = if launched.was_running { "Already running:" } else { "Started" };
    let window = match (launched.headless, headless) {
        (true, false) if !launched.was_running => ", headless as there is no display,",
        (true, _) => ", headless,",
        (false, _) => "",
    };
    let kind = if daily_profile { "the lasting" } else { "a throwaway" };
    Ok(Reply::text(format!("{verb} {executable}{window} at {endpoint} with {kind} profile {profile}"))
        .with_data(&launched)
        .next("list"))
}

/// Disconnect from the browser, undoing viewports, emulation and mocks. A throwaway browser is closed; the user's stays.
#[tool(navigate, destructive)]
pub fn stop() -> Result<Reply> {
    let stopped: Stopped = perform(&BrowserOperation::Stop)?;
    let words = match stopped {
        Stopped { closed_browser: true, .. } => "Closed the throwaway browser and removed its profile",
        Stopped { disconnected: true, .. } => "Disconnected; the browser and its tabs stay open",
        _ => "No browser was connected",
    };
    Ok(Reply::text(words).with_data(&stopped))
}
