//! Which names stand before secrets, and which part of the value is the secret.

use super::tokens::is_plain_word;
use super::{Span, marker_length, run_end};

pub const MAX_NAME_BYTES: usize = 64;
pub const SESSION_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Chosen by a person: anything may be one.
    Password,
    /// Made by a machine: it has no spaces.
    Token,
    /// A scheme, and then credentials.
    Authorization,
    Cookies,
    /// Such as `session`, which outside a URL names a secret only if the value is long.
    Session,
    /// An everyday word such as `key`, which names a secret only in a URL, given a value at least this long.
    Parameter(usize),
}

const PASSWORD_ENDINGS: [&str; 12] = [
    "password",
    "passwd",
    "pwd",
    "passphrase",
    "passcode",
    "secret",
    "passwordconfirmation",
    "passwordconfirm",
    "passwordagain",
    "passwordrepeat",
    "cvv",
    "cvc",
];
const TOKEN_ENDINGS: [&str; 22] = [
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "authkey",
    "appkey",
    "clientkey",
    "sessionkey",
    "signingkey",
    "encryptionkey",
    "subscriptionkey",
    "functionskey",
    "licensekey",
    "sessionid",
    "sessid",
    "jwt",
    "csrf",
    "xsrf",
    "credential",
    "codeverifier",
    "samlresponse",
];
/// `showPassword` and `forgot_password` are about a password, and are none.
const REMARK_WORDS: [&str; 9] = ["show", "hide", "has", "is", "use", "forgot", "toggle", "require", "requires"];
const COOKIE_ATTRIBUTES: [&str; 6] = ["path", "domain", "expires", "max-age", "samesite", "priority"];
const SCHEMES: [&str; 11] =
    ["bearer", "basic", "digest", "token", "negotiate", "ntlm", "oauth", "dpop", "apikey", "bot", "aws4-hmac-sha256"];
/// What code and error messages put where a secret would be.
const NOT_VALUES: [&str; 13] = [
    "true",
    "false",
    "null",
    "undefined",
    "none",
    "string",
    "required",
    "optional",
    "missing",
    "invalid",
    "expired",
    "incorrect",
    "function",
];

pub fn kind_of(name: &str) -> Option<Kind> {
    let mut buffer = [0; MAX_NAME_BYTES];
    let mut length = 0;
    for (slot, byte) in buffer.get_mut(..name.len())?.iter_mut().zip(name.bytes().filter(u8::is_ascii_alphabetic)) {
        *slot = byte.to_ascii_lowercase();
        length += 1;
    }
    let letters = str::from_utf8(&buffer[..length]).ok()?;
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| letters.ends_with(ending));
    let is_own_header = name.starts_with("x-") || name.starts_with("X-");
    let kind = match letters {
        "cookie" | "cookies" | "setcookie" | "cookieheader" => Kind::Cookies,
        "auth" | "session" | "sid" | "connectsid" => Kind::Session,
        "key" | "sig" | "signature" | "pass" | "pw" | "pin" | "otp" | "hmac" => Kind::Parameter(1),
        "code" | "ticket" => Kind::Parameter(16),
        _ if ends_with(&["authorization"]) => Kind::Authorization,
        _ if ends_with(&PASSWORD_ENDINGS) => Kind::Password,
        _ if ends_with(&TOKEN_ENDINGS) => Kind::Token,
        _ if is_own_header && ends_with(&["key", "auth", "session", "signature"]) => Kind::Token,
        _ if ends_with(&["signature"]) => Kind::Parameter(1),
        _ => return None,
    };
    let first_word = &name[..run_end(name, 0, |byte| byte.is_ascii_lowercase())];
    (!REMARK_WORDS.contains(&first_word) && !name.contains(' ')).then_some(kind)
}

pub fn is_no_value(value: &str) -> bool {
    NOT_VALUES.iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// The secret parts of a value whose extent is known, as in quotes.
pub fn secret_parts(kind: Kind, value: &str) -> Vec<Span> {
    let is_word = !value.contains(char::is_whitespace);
    let start = match kind {
        _ if is_no_value(value) => None,
        Kind::Password => Some(0),
        Kind::Token if is_word => (value.chars().nth(2).is_some()).then_some(0),
        Kind::Session if is_word => (value.len() >= SESSION_BYTES && !is_plain_word(value)).then_some(0),
        Kind::Token | Kind::Session => after_scheme(value),
        Kind::Authorization => after_scheme(value).or(Some(0)),
        Kind::Cookies if value.contains('=') => return cookie_values(value, true),
        Kind::Cookies => is_word.then_some(0),
        Kind::Parameter(_) => None,
    };
    start.map(|start| start..value.len()).into_iter().collect()
}

/// Where the credentials start, if the text starts with a scheme.
pub fn after_scheme(text: &str) -> Option<usize> {
    let starts_with = |scheme: &&str| {
        text.get(..scheme.len()).is_some_and(|head| head.eq_ignore_ascii_case(scheme))
            && text[scheme.len()..].starts_with(' ')
    };
    SCHEMES.into_iter().find(starts_with).map(|scheme| scheme.len() + 1)
}

/// The values of the `name=value; name=value` that a text starts with, or, if `is_whole`, that it consists of.
pub fn cookie_values(text: &str, is_whole: bool) -> Vec<Span> {
    let mut values = Vec::new();
    let mut at = 0;
    loop {
        let name_end = run_end(text, at, |byte| byte.is_ascii_graphic() && !b"=;,\":\\".contains(&byte));
        let mut end = name_end;
        if text[name_end..].starts_with('=') {
            let start = name_end + 1;
            let is_attribute =
                at > 0 && COOKIE_ATTRIBUTES.iter().any(|name| name.eq_ignore_ascii_case(&text[at..name_end]));
            let is_quoted = text[start..].starts_with(['"', '{']);
            end = run_end(text, start, |byte| match byte {
                b';' | b'\r' | b'\n' => false,
                b' ' => is_whole || is_attribute,
                b'"' | b'\'' | b'\\' => is_whole || is_quoted,
                b',' => !is_attribute,
                _ => true,
            });
            if !is_attribute && marker_length(&text[start..]).is_none() {
                values.push(start..end);
            }
        }
        // Several Set-Cookie headers are joined by commas or newlines.
        let next = run_end(text, end, |byte| b"; ".contains(&byte) || is_whole && b",:\"\\\r\n".contains(&byte));
        if next == end || !is_whole && !text[end..].starts_with(';') {
            return values;
        }
        at = next;
    }
}
