//! The statements of a test, one journal entry after another.

use std::collections::{BTreeSet, HashSet};

use tabscope_aria::quote;
use tabscope_sdk::browser::Event;
use tabscope_sdk::prelude::*;
use tabscope_view::origin_of;

use super::journal::{Entry, Lasting};
use super::locator::{self, is_secret};
use crate::volatile;

#[derive(Default)]
pub struct Body<'j> {
    pub lines: Vec<String>,
    /// The origin that addresses are relative to.
    pub origin: &'j str,
    /// The environment variables that the test reads.
    pub variables: Vec<String>,
    /// The tools whose calls have no statement.
    pub left_out: BTreeSet<&'j str>,
    /// How many locators fell back on CSS.
    pub by_css: usize,
    /// The address at which the test is known to be.
    url: &'j str,
    /// The latest entry that looked at the page.
    previous: Option<&'j Entry>,
}

impl<'j> Body<'j> {
    /// `dialogs` are those that opened between this entry and the next.
    pub fn add(&mut self, entry: &'j Entry, dialogs: &[&Event]) {
        self.arrive(entry);
        if let Some((lasting, previous)) =
            entry.lasting.as_ref().zip(self.previous).filter(|(it, of)| it.mark == of.mark)
        {
            self.assert_effects(lasting, previous);
        }
        if dialogs.iter().any(|dialog| dialog.params["accepted"] == true && dialog.params["type"] != "alert") {
            self.lines.push(r#"page.once("dialog", (dialog) => dialog.accept());"#.to_owned());
        }
        match self.statement(entry) {
            _ if entry.action == "end" => {}
            Some(statement) => self.lines.push(format!("await {statement};")),
            None => {
                self.lines.push(format!("// Left out: {}", entry.action));
                self.left_out.insert(&entry.action);
            }
        }
        if !matches!(entry.action.as_str(), "eval" | "scroll" | "waitfor") {
            self.previous = Some(entry);
        }
    }

    /// Opens the page on which the journal begins, or expects the one that the last action led to.
    fn arrive(&mut self, entry: &'j Entry) {
        let is_first = self.lines.is_empty();
        if std::mem::replace(&mut self.url, &entry.url) == entry.url || is_first && entry.action == "nav" {
            return;
        }
        if is_first {
            let statement = self.goto(&entry.url);
            return self.lines.push(format!("await {statement};"));
        }
        let (url, relative) = (&entry.url, self.relative(&entry.url));
        let path = relative.split(['?', '#']).next().unwrap_or_default();
        let expected = match () {
            () if !is_secret(url) && !is_passing(url) => quote(relative),
            () if !is_secret(path) => {
                let escape =
                    |letter: char| if letter.is_ascii_punctuation() { format!("\\{letter}") } else { letter.into() };
                let pattern: String = volatile::starred(path, &HashSet::new()).chars().map(escape).collect();
                format!("new RegExp({})", quote(&pattern.replace("\\*", ".+")))
            }
            () => return,
        };
        self.lines.push(format!("await expect(page).toHaveURL({expected});"));
    }

    fn relative(&self, url: &'j str) -> &'j str {
        if origin_of(url) != self.origin {
            url
        } else {
            Some(&url[self.origin.len()..]).filter(|rest| !rest.is_empty()).unwrap_or("/")
        }
    }

    fn goto(&mut self, url: &'j str) -> String {
        if self.origin.is_empty() && url.starts_with("http") && !origin_of(url).contains('@') {
            self.origin = origin_of(url);
        }
        self.url = url;
        format!(
            "page.goto({})",
            if is_secret(url) { self.variable("SECRET_URL", false) } else { quote(self.relative(url)) }
        )
    }

    fn statement(&mut self, entry: &'j Entry) -> Option<String> {
        let list = || format!("[{}]", entry.texts.iter().map(|text| quote(text)).collect::<Vec<_>>().join(", "));
        let call = match entry.action.as_str() {
            "nav" => return Some(self.goto(&entry.text)),
            "reload" => return Some("page.reload()".into()),
            "back" => return Some("page.goBack()".into()),
            "forward" => return Some("page.goForward()".into()),
            "press" => return Some(format!("page.keyboard.press({})", quote(&entry.text))),
            "waitfor" if !is_secret(&entry.text) => {
                let check = if entry.gone { ").toHaveCount(0)" } else { ".first()).toBeVisible()" };
                return Some(format!(
                    "expect(page.getByText({}).filter({{ visible: true }}){check}",
                    quote(&entry.text)
                ));
            }
            "click" if entry.js => r#"dispatchEvent("click")"#.to_owned(),
            "click" => {
                let button = if entry.right { r#"{ button: "right" }"# } else { "" };
                format!("{}({button})", if entry.double { "dblclick" } else { "click" })
            }
            "hover" => "hover()".to_owned(),
            "fill" => format!("fill({})", self.typed(entry)),
            // The field has the focus already, and its caret is to stay where it is.
            "type" => return Some(format!("page.keyboard.type({})", self.typed(entry))),
            "select" if !is_secret(&list()) => format!("selectOption({})", list()),
            "upload" => format!("setInputFiles({})", list()),
            "drag" => format!("dragTo({})", locator::code(entry, entry.to.as_ref()?)?),
            _ => return None,
        };
        let subject = locator::subject(entry)?;
        self.by_css += usize::from(subject.contains(".locator("));
        Some(format!("{subject}.{call}"))
    }

    /// The text as a string, or for a secret, the variable that holds it.
    fn typed(&mut self, entry: &Entry) -> String {
        let call = entry.locator.iter().flatten().next_back().filter(|call| call.call != "locator");
        let label = call.and_then(|call| call.text.as_deref()).filter(|label| !is_secret(label)).unwrap_or_default();
        // The label can mark a value as secret, as "API key" does.
        let key = label.replace(|letter: char| !letter.is_alphanumeric(), "");
        match entry.variable.as_deref() {
            None if !is_secret(&entry.text) && !is_secret(&json!({ key: entry.text }).to_string()) => {
                quote(&entry.text)
            }
            None | Some("") => self.variable(label, false),
            Some(name) => self.variable(&format!("CDP_SECRET_{name}"), true),
        }
    }

    /// Unless the name was `given` by the user, it is made from words, and two secrets never share it.
    fn variable(&mut self, words: &str, given: bool) -> String {
        let parts = words.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
        let made = format!(
            "TEST_{}",
            Some(parts.collect::<Vec<_>>().join("_")).filter(|name| !name.is_empty()).unwrap_or("SECRET".into())
        );
        let mut names = (1..)
            .map(|count| if count == 1 { made.to_uppercase() } else { format!("{}_{count}", made.to_uppercase()) });
        let name = if given {
            words.to_owned()
        } else {
            names.find(|name| !self.variables.contains(name)).unwrap_or_default()
        };
        if !self.variables.contains(&name) {
            self.variables.push(name.clone());
        }
        format!("fromEnv({})", quote(&name))
    }

    fn assert_effects(&mut self, lasting: &Lasting, previous: &Entry) {
        let is_steady = |text: &str| !is_secret(text) && !is_passing(text);
        let typed_secret =
            self.lines.last().is_some_and(|line| line.contains("fromEnv(")) || previous.variable.is_some();
        let states = lasting.states.iter().filter_map(|(name, value)| match (name.as_str(), value) {
            ("checked", Value::Bool(true)) => Some("toBeChecked()".to_owned()),
            ("checked", _) => Some("not.toBeChecked()".to_owned()),
            ("value", Value::String(text)) => {
                (is_steady(text) && !typed_secret).then(|| format!("toHaveValue({})", quote(text)))
            }
            (_, value) => Some(format!("toHaveAttribute({}, {})", quote(name), quote(value.as_str()?))),
        });
        let states = states.filter_map(|check| Some((locator::subject(previous)?, check)));
        let texts = lasting.texts.iter().filter(|shown| is_steady(&shown.text) && !typed_secret).filter_map(|shown| {
            let is_by_text = shown.locator.last()?.call == "getByText";
            let check =
                if is_by_text { "toBeVisible()".to_owned() } else { format!("toContainText({})", quote(&shown.text)) };
            Some((locator::code(previous, &shown.locator)?, check))
        });
        self.lines.extend(states.chain(texts).map(|(subject, check)| format!("await expect({subject}).{check};")));
    }
}

/// Whether a text holds a time of day or an id, and so would differ in the next run.
fn is_passing(text: &str) -> bool {
    let rest = &text[if text.starts_with("http") { origin_of(text).len() } else { 0 }..];
    let has_clock =
        rest.as_bytes().windows(4).any(|it| it[1] == b':' && [it[0], it[2], it[3]].iter().all(u8::is_ascii_digit));
    has_clock || volatile::words(rest).next().is_some()
}
