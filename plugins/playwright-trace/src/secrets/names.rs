//! Which names hold secrets.

const WORDS: &[&str] = &[
    "auth",
    "authorization",
    "bearer",
    "credential",
    "credentials",
    "csrf",
    "cvc",
    "cvv",
    "jwt",
    "otp",
    "pass",
    "pin",
    "pw",
    "pwd",
    "session",
    "sid",
    "sig",
    "signature",
    "totp",
    "xsrf",
];
/// These count even where they run into other words.
const ENDINGS: &[&str] = &[
    "accesskey",
    "apikey",
    "cardnumber",
    "passcode",
    "passphrase",
    "passwd",
    "password",
    "privatekey",
    "secret",
    "secretkey",
    "sessid",
    "sessionid",
    "sessionkey",
    "subscriptionkey",
    "token",
];
const PASSWORDS: &[&str] =
    &["password", "passwd", "passwort", "passphrase", "passcode", "contraseña", "mot de passe", "パスワード", "密码"];

/// Whether a header, parameter, field or JSON member of this name holds a secret: `x-api-key`, but not `token_type`.
pub fn is_secret(name: &str) -> bool {
    let letters: String =
        name.chars().filter(char::is_ascii_alphabetic).map(|letter| letter.to_ascii_lowercase()).collect();
    if letters.ends_with("pagetoken") || letters.ends_with("allowcredentials") {
        return false;
    }
    let stem = name.trim_end_matches(|letter: char| !letter.is_ascii_alphabetic());
    let ends_with_word = |word: &&str| {
        let Some((head, tail)) = stem.len().checked_sub(word.len()).and_then(|at| stem.split_at_checked(at)) else {
            return false;
        };
        let starts_word = !head.ends_with(char::is_alphabetic)
            || (tail.starts_with(char::is_uppercase) && head.ends_with(char::is_lowercase));
        tail.eq_ignore_ascii_case(word) && starts_word
    };
    ENDINGS.iter().any(|ending| letters.ends_with(ending))
        || WORDS.iter().any(ends_with_word)
        || letters.starts_with("passwordconfirm")
}

/// Whether a text, such as a selector, speaks of a password.
pub fn mentions_password(text: &str) -> bool {
    let text = text.to_lowercase();
    PASSWORDS.iter().any(|word| text.contains(word))
}

/// Whether a field's selector names a secret: `#api-key`, or `internal:label="One-time token"i`.
pub fn selects_secret(selector: &str) -> bool {
    let last = selector.rsplit(" >> ").find(|part| !part.starts_with("nth=")).unwrap_or(selector);
    mentions_password(last) || last.split(['"', '\'', ']']).any(is_secret)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names() {
        for name in
            ["Authorization", "x-api-key", "access_token", "clientSecret", "userPwd", "user[password]", "PHPSESSID"]
        {
            assert!(is_secret(name), "{name}");
        }
        for name in
            ["token_type", "author", "bypass", "shipping", "nextPageToken", "key", "Access-Control-Allow-Credentials"]
        {
            assert!(!is_secret(name), "{name}");
        }
    }

    #[test]
    fn selectors() {
        assert!(selects_secret(r#"internal:label="API key"i"#) && selects_secret("form >> #pw >> nth=0"));
        assert!(!selects_secret("#password-form >> #email"));
    }
}
