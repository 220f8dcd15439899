//! Taking a tab to another page.

use tabscope_sdk::browser::{self, BrowserOperation, Command, TabChoice, TabOperation, World};
use tabscope_sdk::prelude::*;
use tabscope_sdk::tools;

use super::aftermath::{Aftermath, Dialogs};
use super::described::{address, brief};
use super::journal::Sighting;
use super::on;

#[derive(Args)]
pub struct Open {
    /// The address.
    #[arg(positional, default = "about:blank")]
    url: String,
    /// Bring the tab to the front.
    foreground: bool,
}

/// Open a new tab in the background, wait for it to load, and make it the current tab.
#[tool(navigate)]
pub fn open(args: Open) -> Result<Reply> {
    let url = complete(&args.url);
    let id: String = browser::perform(&BrowserOperation::Open { url: url.clone(), foreground: args.foreground })?;
    let tab = Tab::attach(&TabChoice { target: Some(id.clone()), ..TabChoice::default() })?;
    go(&tab, &url, false, &format!("Opened tab {id}")).map_err(|error| {
        // Repeating the call would open yet another tab.
        let message = if error.message.starts_with("Opened") {
            error.message
        } else {
            format!("Opened tab {id}, but {}", error.message)
        };
        Error::new(&error.kind, message).next(on(&tab, "closetab"))
    })
}

#[derive(Args)]
pub struct Nav {
    /// The address.
    #[arg(positional)]
    url: String,
    #[arg(flatten)]
    dialogs: Dialogs,
}

/// Go to a URL in a tab, and wait for it to load.
#[tool(navigate, destructive)]
pub fn nav(tab: &Tab, args: Nav) -> Result<Reply> {
    go(tab, &complete(&args.url), args.dialogs.accept_dialog, "Navigated")
}

/// Go back one page.
#[tool(navigate, destructive)]
pub fn back(tab: &Tab, dialogs: Dialogs) -> Result<Reply> {
    traverse(tab, -1, &dialogs, "Went back")
}

/// Go forward one page.
#[tool(navigate, destructive)]
pub fn forward(tab: &Tab, dialogs: Dialogs) -> Result<Reply> {
    traverse(tab, 1, &dialogs, "Went forward")
}

#[derive(Args)]
pub struct Reload {
    /// Bypass the cache.
    hard: bool,
    #[arg(flatten)]
    dialogs: Dialogs,
}

/// Load the page again.
#[tool(navigate, destructive)]
pub fn reload(tab: &Tab, args: Reload) -> Result<Reply> {
    let mut seen = Aftermath::begin(tab, args.dialogs.accept_dialog)?;
    Sighting::of_page(tab).keep(tab, "reload", json!({}));
    tab.send_one(Command::new("Page.reload", json!({ "ignoreCache": args.hard })))?.check()?;
    arrive(&mut seen, "Reloaded", None)
}

fn traverse(tab: &Tab, steps: i32, dialogs: &Dialogs, done: &str) -> Result<Reply> {
    let mut seen = Aftermath::begin(tab, dialogs.accept_dialog)?;
    let sighting = Sighting::of_page(tab);
    tab.perform::<String>(&TabOperation::Traverse(steps))
        .map_err(|error| if error.is("no-history") { error.next(on(tab, "status")) } else { error })?;
    sighting.keep(tab, if steps < 0 { "back" } else { "forward" }, json!({}));
    arrive(&mut seen, done, None)
}

fn go(tab: &Tab, url: &str, accept_dialog: bool, done: &str) -> Result<Reply> {
    let mut seen = Aftermath::begin(tab, accept_dialog)?;
    let sighting = Sighting::of_page(tab);
    let started: Value = tab.perform(&TabOperation::Navigate(url.to_owned()))?;
    let Some(error) = started["errorText"].as_str().filter(|error| !error.is_empty()) else {
        sighting.keep(tab, "nav", json!({ "text": url }));
        return arrive(&mut seen, done, Some(url));
    };
    seen.gather(0)?;
    seen.check_unhindered("Navigation began")?;
    if started["isDownload"] == true {
        let message = format!(
            "{} is a download, which went to the browser's download folder; the tab stayed where it was",
            address(url)
        );
        return Err(Error::new("navigation-cancelled", message).next(on(tab, "status")));
    }
    // The error page is still on its way, and the next call should find it there.
    let said = seen.await_page("Navigation began").err().filter(|error| error.message.contains("HTTP"));
    Err(said
        .unwrap_or_else(|| Error::new("navigation-failed", format!("{} did not load: {error}", address(url))))
        .next(Next::again().note("once the server answers")))
}

fn arrive(seen: &mut Aftermath, done: &str, wanted: Option<&str>) -> Result<Reply> {
    let tab = seen.tab;
    seen.until(3000, |seen| seen.loading.has_begun() || seen.has_dialog())?;
    let state = seen.await_page("Navigation began")?;
    seen.check_unhindered("Navigation began")?;
    let Some(state) = state.filter(|_| seen.loading.url.is_some()) else {
        let message = format!("no page arrived, and the tab is still at {}", address(&tab.url()));
        return Err(Error::new("navigation-failed", message).next(on(tab, "status")));
    };

    let title = tab.main_frame().global(World::Page).command("function () { return document.title }", ());
    let title: Option<String> = tab.send_all(vec![title], Some(1000))?[0].returned().ok();
    let url = tab.url();
    let mut line = format!(
        "{done}: {} {}",
        title.as_deref().map_or("(too busy to tell its title)".to_owned(), brief),
        address(&url)
    );
    let bare = |url: &str| url.trim_end_matches('/').to_lowercase();
    if let Some(wanted) =
        wanted.filter(|wanted| bare(wanted) != bare(&url) && wanted.is_ascii() && !wanted.contains(' '))
    {
        line += &format!(", redirected from {}", address(wanted));
    }
    if state != "loaded" {
        line += &format!(", {state}");
    }
    let lines: Vec<_> = [line]
        .into_iter()
        .chain(seen.dialog_words())
        .chain(tools::announce("navigation", &json!({ "target": tab.id() })))
        .collect();
    Ok(Reply::text(lines.join("\n"))
        .with_data(&json!({ "target": tab.id(), "url": url, "title": title, "state": state }))
        .next(on(tab, "perceive")))
}

/// Completes an address as the address bar does.
fn complete(written: &str) -> String {
    let written = written.trim();
    let (head, rest) = written.split_at(written.find([':', '/', '?', '#']).unwrap_or(written.len()));
    let port = rest.strip_prefix(':').map(|rest| rest.split(['/', '?', '#']).next().unwrap_or_default());
    let has_port = port.is_some_and(|port| port.parse::<u16>().is_ok());
    let is_local = head == "localhost" || head.ends_with(".localhost") || head.parse::<std::net::Ipv4Addr>().is_ok();
    match () {
        () if written.starts_with('/') => format!("file://{written}"),
        () if written.starts_with('[') || has_port || is_local => format!("http://{written}"),
        () if port.is_some() => written.to_owned(),
        () => format!("https://{written}"),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn addresses_are_completed() {
        for (written, whole) in [
            ("shop.test/cart", "https://shop.test/cart"),
            ("localhost:5173/a:b", "http://localhost:5173/a:b"),
            ("127.0.0.1", "http://127.0.0.1"),
            ("[::1]:80", "http://[::1]:80"),
            (" about:blank ", "about:blank"),
            ("http://shop.test", "http://shop.test"),
            ("/srv/a.html", "file:///srv/a.html"),
        ] {
            assert_eq!(super::complete(written), whole);
        }
    }
}
