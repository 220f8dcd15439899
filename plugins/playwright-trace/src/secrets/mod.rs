//! The values in a trace that are secret, wherever else they recur.

mod forms;
pub mod names;

use std::collections::BTreeSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::memmem::Finder;
use tabscope_sdk::{Result, Value};
use trace_model::{Action, Request, Trace, json, url};

use self::names::{is_secret, mentions_password, selects_secret};

pub const MASK: &str = "<masked>";
/// A shorter value that is secret only by its name is more likely a flag, and would match ordinary text.
const SHORTEST_NAMED: usize = 8;
const SHORTEST_PASSWORD: usize = 6;
/// Any cookie may be a session, but a short one is rather a preference.
const SHORTEST_COOKIE: usize = 12;
/// How many requests' bodies are read when a trace is opened. Any other body is read before it is shown.
const EAGER_REQUESTS: usize = 40;
const EAGER_BODY_BYTES: u64 = 256 * 1024;
const SHORTENED_TEXTS: usize = 500;
const SIGN_IN_WORDS: [&str; 9] = ["auth", "csrf", "login", "logon", "password", "register", "session", "sign", "token"];

#[derive(Default)]
pub struct Secrets {
    values: BTreeSet<String>,
    /// Encodings and remnants of those.
    forms: BTreeSet<String>,
    cookie_names: BTreeSet<String>,
}

impl Secrets {
    /// Finds passwords that were typed, and the secrets of headers, URLs and the bodies most likely to have some.
    pub fn of(trace: &Trace) -> Self {
        let mut secrets = Self::default();
        trace.password_values().iter().for_each(|password| secrets.add(password, 1));
        let mut in_secret_field = false;
        for action in &trace.actions {
            if action.selector().is_some() && (action.is_input() || action.method == "focus") {
                in_secret_field = targets_secret(action);
            }
            if let Some(text) = action.typed_text().filter(|_| in_secret_field) {
                secrets.add(text, 1);
            }
        }
        // So far these are passwords, which pages often send in base64.
        secrets.add_encodings();
        for action in &trace.actions {
            secrets.add_value("", &action.params);
            secrets.add_value("", &action.result);
        }
        trace.contexts.iter().for_each(|context| secrets.add_value("", &context.options));
        trace.distinct_headers().for_each(|header| secrets.add_named(&header.name, &header.value));
        trace.requests.iter().for_each(|request| secrets.add_url(&request.url));
        trace.snapshots.list().iter().flat_map(|snapshot| &snapshot.url).for_each(|address| secrets.add_url(address));

        let is_small = |request: &&Request| request.response_size.unwrap_or_default() <= EAGER_BODY_BYTES;
        let candidates = trace.requests.iter().filter(|request| !request.is_static()).filter(is_small);
        let sign_in_words = SIGN_IN_WORDS.map(Finder::new);
        let (signing_in, others): (Vec<_>, Vec<_>) = candidates.partition(|request| {
            let path = url::path(&request.url).as_bytes();
            sign_in_words.iter().any(|word| word.find(path).is_some())
        });
        let posts = others.iter().filter(|request| request.method != "GET");
        let first_reads = others.iter().filter(|it| it.method == "GET" && it.is_data()).take(EAGER_REQUESTS / 4);
        for request in signing_in.iter().chain(posts).take(EAGER_REQUESTS).chain(first_reads) {
            secrets.add_bodies(trace, request);
        }
        secrets.add_remnants(trace);
        secrets
    }

    /// Also reads every body, field and message, which takes too long for each reply but not for a scrubbed copy.
    pub fn exhaustive(trace: &Trace) -> Self {
        let mut secrets = Self::of(trace);
        trace
            .requests
            .iter()
            .filter(|request| !request.is_static())
            .for_each(|request| secrets.add_bodies(trace, request));
        trace.named_values().for_each(|(name, value)| secrets.add_named(&name, &value));
        trace.messages.iter().for_each(|message| secrets.add_body(&message.text));
        let attachments = trace.attachments.iter().filter(|attachment| attachment.content_type.contains("json"));
        attachments
            .filter_map(|attachment| trace.entry_text(attachment.entry.as_ref()?))
            .for_each(|text| secrets.add_body(&text));
        secrets.add_encodings();
        secrets.add_remnants(trace);
        secrets
    }

    pub fn in_body(text: &str) -> Self {
        let mut secrets = Self::default();
        secrets.add_body(text);
        secrets
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether the value beside this name, in a list of headers, cookies or parameters, is to be hidden.
    pub fn hides_value_of(&self, name: &str) -> bool {
        is_secret(name) || name.to_ascii_lowercase().ends_with("cookie") || self.cookie_names.contains(name)
    }

    /// Has the host mask them, however they are escaped, in all that this call says.
    pub fn register(&self) -> Result<()> {
        self.values.iter().chain(&self.forms).try_for_each(|value| tabscope_sdk::secrets::register(value))
    }

    fn add_encodings(&mut self) {
        self.forms.extend(self.values.iter().flat_map(|value| forms::encodings(value)));
    }

    fn add_remnants(&mut self, trace: &Trace) {
        let logs = trace.actions.iter().flat_map(|action| &action.log).map(|line| &line.text);
        let texts = logs.chain(trace.messages.iter().map(|message| &message.text));
        let ellipsis = Finder::new("…");
        let mut shortened = BTreeSet::new();
        // An element's children are left out as `>…<`, which shortens no text.
        shortened.extend(
            texts.filter(|text| ellipsis.find_iter(text.as_bytes()).any(|at| !text[..at].ends_with('>'))).cloned(),
        );
        for text in shortened.iter().take(SHORTENED_TEXTS) {
            self.forms.extend(self.values.iter().flat_map(|value| forms::remnants(text, value)));
        }
    }

    fn add(&mut self, value: &str, shortest: usize) {
        let value = value.trim();
        // A scrubbed trace has masks where the secrets were.
        if value.len() >= shortest && !value.contains(MASK) && !self.values.contains(value) {
            self.values.insert(value.to_owned());
        }
    }

    fn add_named(&mut self, name: &str, value: &str) {
        if name.eq_ignore_ascii_case("cookie") {
            value.split(';').for_each(|cookie| self.add_cookie(cookie));
        } else if name.eq_ignore_ascii_case("set-cookie") {
            value.lines().filter_map(|line| line.split(';').next()).for_each(|cookie| self.add_cookie(cookie));
        } else if value.len() >= SHORTEST_PASSWORD && is_secret(name) {
            self.add_secret_named(name, value);
        } else if value.contains(['=', '@']) {
            self.add_url(value);
        }
    }

    fn add_secret_named(&mut self, name: &str, value: &str) {
        // Under a password's name, plain words are a label or a validation message.
        let is_prose = value.chars().all(|letter| letter.is_alphabetic() || " .,'".contains(letter))
            && (value.contains(' ') || mentions_password(value) || value == "required");
        if !mentions_password(name) {
            self.add_credential(value);
        } else if !is_prose && value.split(' ').count() < 4 {
            self.add(value, SHORTEST_PASSWORD);
        }
    }

    /// A token, perhaps after its scheme.
    fn add_credential(&mut self, value: &str) {
        let (scheme, token) = value.split_once(' ').unwrap_or(("", value));
        if scheme.eq_ignore_ascii_case("basic")
            && let Ok(pair) = STANDARD.decode(token)
            && let Some((_, password)) = String::from_utf8_lossy(&pair).split_once(':')
        {
            self.add(password, SHORTEST_PASSWORD);
        }
        if !token.contains(' ') && !is_plain_word(token) {
            self.add(token, SHORTEST_NAMED);
        }
    }

    fn add_cookie(&mut self, cookie: &str) {
        let Some((name, value)) = cookie.split_once('=') else { return };
        let value = value.trim().trim_matches('"');
        self.cookie_names.insert(name.trim().to_owned());
        self.add(value, if is_secret(name.trim()) { SHORTEST_NAMED } else { SHORTEST_COOKIE });
    }

    fn add_url(&mut self, address: &str) {
        if let Some((user, _)) = url::origin(address).rsplit_once('@')
            && let Some((_, password)) = user.rsplit('/').next().and_then(|user| user.split_once(':'))
        {
            self.add(&url::decode(password), SHORTEST_PASSWORD);
        }
        self.add_form(&url::target(address)[url::path(address).len()..]);
    }

    fn add_form(&mut self, form: &str) {
        for (name, value) in form.split(['&', '#', '?']).filter_map(|pair| pair.split_once('=')) {
            let name = url::decode(name);
            // An OAuth code or an API key is long, unlike a coupon's code or a sort key.
            let name = if matches!(&*name, "code" | "key") && value.len() >= 20 { "token" } else { &name };
            if is_secret(name) {
                self.add_named(name, &url::decode(value));
                self.add_named(name, &url::decode(&value.replace('+', " ")));
            }
        }
    }

    fn add_bodies(&mut self, trace: &Trace, request: &Request) {
        for body in [&request.request_body, &request.response_body] {
            self.add_body(&trace.body_text(body).unwrap_or_default());
        }
    }

    fn add_body(&mut self, text: &str) {
        if text.starts_with("--") {
            let fields = text.split("form-data; name=\"").skip(1).filter_map(|part| part.split_once("\"\r\n\r\n"));
            fields.for_each(|(name, rest)| self.add_named(name, rest.lines().next().unwrap_or_default()));
        } else if !text.contains(['"', ' ']) {
            self.add_form(text);
        } else {
            // This also finds the JSON in a page or a message.
            let mut last_name = std::borrow::Cow::Borrowed("");
            for member in json::string_values(&text[text.find("{\"").unwrap_or(0)..]).filter(|value| value.is_member) {
                let value = json::unquote(member.literal);
                match member.key {
                    "name" => last_name = value,
                    "value" => self.add_named(&std::mem::take(&mut last_name), &value),
                    key => self.add_named(key, &value),
                }
            }
        }
    }

    /// Parameters, results and options, in which Playwright writes lists of names and values, and of cookies.
    fn add_value(&mut self, key: &str, value: &Value) {
        match value {
            Value::String(text) if matches!(key, "jsonData" | "body") => self.add_body(text),
            Value::String(text) if key == "postData" => {
                self.add_body(&String::from_utf8_lossy(&STANDARD.decode(text).unwrap_or_default()));
            }
            Value::String(text) => self.add_named(key, text),
            Value::Array(items) => items.iter().for_each(|item| self.add_value(key, item)),
            Value::Object(members) => {
                let name = value["name"].as_str().or(value["k"].as_str());
                match (name, value["value"].as_str().or(value["v"]["s"].as_str())) {
                    (Some(name), Some(text)) if key == "cookies" => self.add_cookie(&format!("{name}={text}")),
                    (Some(name), Some(text)) => {
                        self.add_named(name, text);
                        self.add_body(text);
                    }
                    _ => members.iter().for_each(|(key, member)| self.add_value(key, member)),
                }
            }
            _ => {}
        }
    }
}

fn targets_secret(action: &Action) -> bool {
    let element = action.last_logged("locator resolved to").unwrap_or_default();
    action.selector().is_some_and(selects_secret) || element.contains("type=\"password\"")
}

/// Such as `accepted` or `same-origin`.
fn is_plain_word(value: &str) -> bool {
    value.len() < 12 && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(body: &str) -> Vec<String> {
        Secrets::in_body(body).values.into_iter().collect()
    }

    #[test]
    fn bodies_of_each_kind() {
        assert_eq!(
            found(r#"{"user":"mara","auth":{"accessToken":"tok-12345678","token_type":"Bearer"}}"#),
            ["tok-12345678"]
        );
        assert_eq!(found("user=mara&password=a+b%21cdef"), ["a b!cdef", "a+b!cdef"]);
        assert_eq!(
            found("--x\r\nContent-Disposition: form-data; name=\"pwd\"\r\n\r\nhunter2222\r\n--x--"),
            ["hunter2222"]
        );
    }

    #[test]
    fn messages_about_passwords_are_no_secrets() {
        assert!(found(r#"{"password":"Password is required","errors":{"password":"is too short"}}"#).is_empty());
    }
}
