use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Masker, printable};
use crate::seeded::Seeded;

fn knowing(secret: &str) -> Masker {
    Masker::with([(secret.to_owned(), None)])
}

/// In a case, what stands between « and » must be masked, and the rest must stay.
fn check(masker: &Masker, cases: &[&str]) {
    let mut wrong = Vec::new();
    for case in cases {
        let text = case.replace(['«', '»'], "");
        let expected: String = case
            .split(['«', '»'])
            .enumerate()
            .map(|(index, part)| if index % 2 == 1 { "<masked>" } else { part })
            .collect();
        let masked = masker.mask(&text);
        if masked != expected || masker.mask(&expected) != expected {
            wrong.push(format!("{case}\n  gave {masked}\n  then {}", masker.mask(&masked)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn tokens_are_known_by_their_form() {
    let issued = ["ghp_", "sk-ant-", "sk_live_", "xoxb-", "AKIA"]
        .map(|prefix| format!("got «{prefix}{}», so", "A1b2".repeat(6)));
    check(&Masker::default(), &issued.each_ref().map(String::as_str));
    check(
        &Masker::default(),
        &[
            "lookup failed for «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2FtcGxl».",
            "/verify/«eyJhbGciOiJIUzI1NiJ9.eyJzdWIi»…",
            "sent Bearer «abc.123-def» and Basic «dXNlcjpwYXNz»",
            "postgres://app:«p@ss»@db:5432/x and https://«a1b2c3d4»@example.com/",
            "-----BEGIN RSA PRIVATE KEY-----«\nMIIEow\nAB==\n»-----END RSA PRIVATE KEY-----",
        ],
    );
}

#[test]
fn parameters_and_headers_are_known_by_their_names() {
    check(
        &Masker::default(),
        &[
            "GET /a?page=2&access_token=«tok»&key=«k1»#id_token=«abc» 403",
            "https://s3.test/a?X-Amz-Credential=«AK%2F1»&X-Amz-Signature=«0f3a»&sig=«x%3D»",
            "/cb?code=«4/0AX4XfWh8s7d6f5g4»&state=1 but /shop?code=SAVE10",
            "at send (http://a.test/app.js?token=«abc123»:10:5)",
            "/login?next=%2Fa%3Ftoken%3D«abc»%26page%3D2",
            "<a href=\"/a?x=1&amp;api_key=«k»\">",
            r"url: '/a?x=1\u0026key=«k»'",
            "user=ann&password=«it's#1;a»&user%5Bpassword%5D=«x1»&user[password]=«x2»",
            "Authorization: Bearer «short»\nX-Api-Key: «planted»\nAccept: */*",
            "authorization: Digest «username=\"a\", response=\"b\"»\nnext line",
            "Authorization: «rawtokenvalue»",
            "Cookie: sid=«a1»; theme=«dark»\nHost: a",
            "set-cookie: sid=«a1»; Path=/; Expires=Wed, 21 Oct 2026 07:28:00 GMT; HttpOnly",
            "document.cookie = \"sid=«a1»; path=/\"",
            "logged {user: 'ann', password: '«open sesame»', apiKey: \"«k-1»\", token: «a1b2c3d4e5»}",
            "password: «letmein»\nuser: ann",
            "body key=«k1»&sig=«s1»",
            "getByLabel('Name').fill({ password: '«x)»' }), session=«s3cr3t-s3ss10n»",
            "DB_PASSWORD=«hunter2» npm start",
            r#"body {"password":"«a\"b»","n":1,"token":"«cut-sh»"#,
            r#"said "{\"client_secret\":\"«a\\\"b»\",\"n\":1}" twice"#,
            r#"headers [{"name":"X-CSRF-Token","value":"«abc»"},{"name":"Accept","value":"all"}"#,
            r#"<input type="password" id="p" value="«hunter2»"><input value="ann"><meta name="csrf-token" content="«abc»">"#,
            "Content-Disposition: form-data; name=\"password\"\r\n\r\n«two words»\r\n--x",
            "<Login password=\"«hunter2»\" />",
        ],
    );
}

#[test]
fn ordinary_text_is_left_alone() {
    check(
        &Masker::default(),
        &[
            "- textbox \"Password\" @3\n- button \"Reset password\": Go\n- text: Password: at least 8 characters",
            "textbox \"Password\" type=\"password\" value=\"••••\"",
            "textbox \"Password:\" @3 [password]\nbutton \"Authorization:\" @4",
            "getByLabel('Password:').fill('x'); { name: 'API key: ' }, 'b'; <a href=\"/a?token=\">x</a>",
            r#"{"session":"morning","auth":{"user":"ann"},"sid":"7"} session=2 auth: pending"#,
            "SyntaxError: Unexpected token '<'; Unexpected token: punc; the token is expired; Invalid token: expired",
            "Row key=\"a1\" key=7 <Item key={id} token={token} /> passwordVisible: true",
            "const token = await getToken(); if (password === '') token => token",
            "input[type=password] input[name=\"password\"] getByLabel('Password')",
            "password: string; Password: required",
            "The bearer of Bearer tokens uses Basic auth. Basic Information. Cookie: we use them",
            "WWW-Authenticate: Bearer realm=\"api\"",
            "class=\"sk-fading-circle-with-3-dots\" ASIA PACIFIC task-0123456789abcdefghijklmn",
            "webpack://app@1.0.0/src/a.js http://localhost:5173/@vite/client ssh://git@host/x",
            "signature: 3fa9c0de12ab, max_tokens=100, ?keyword=kettle&monkey=1",
            "Typed <secret:DEMO> with token=<secret:DEMO> and password: <masked>",
            "fill \"Password\": @12",
            r#"{"key":"row-1","signature":"3fa9c0de12ab","passwordVisible":true,"token":null,"tokens":12,"showPassword":"yes"}"#,
            r#"{"password":{"type":"string"},"credentials":"include","name":"Password","role":"textbox","token":"is expired"}"#,
            r#"{"password":["is too short"],"fields":["password","email","name"]}"#,
        ],
    );
}

#[test]
fn json_is_masked_by_key_and_by_pair_and_keeps_its_layout() {
    check(
        &Masker::default(),
        &[
            "{\n  \"password\": \"«a b»\",\n  \"big\": 12345678901234567890123\n}",
            r#"{"headers":{"Authorization":"Bearer «x»","cookie":"a=«1»; b=«2»","set-cookie":["s=«1»; Path=/"]}}"#,
            r#"[{"value":"«abc»","name":"x-api-key"},{"name":"accept","value":"all"},["authorization","«abc»"]]"#,
            r#"{"session":"«9f8e7d6c5b4a39»","query":[{"name":"sig","value":"«9f8e7d6c5b4a39»"}]}"#,
            r#"[{"name":"theme","value":"«dark»","domain":"a.test"}]"#,
            r#"{"cookies":[{"name":"a","value":"«b»"}],"url":"/a?token=«t»"}"#,
            r#"{"body":"{\"user\":{\"password\":\"«x»\"},\"n\":1}"}"#,
        ],
    );
    assert_eq!(Masker::default().mask(r#"{"cvv":1234,"id":1234}"#), r#"{"cvv":"<masked>","id":1234}"#);
    let deep = |inner: &str| format!("{}{inner}{}", "[".repeat(5000), "]".repeat(5000));
    assert_eq!(Masker::default().mask(&deep(r#"{"token":"abc"}"#)), deep(r#"{"token":"<masked>"}"#));
}

#[test]
fn known_values_are_found_however_they_are_escaped() {
    check(
        &knowing("p&ss \"wörd\"/1"),
        &[
            "typed «p&ss \"wörd\"/1»!",
            r#"fill("«p&ss \"wörd\"/1»") «p\u0026ss \\\"w\u00f6rd\\\"\/1»"#,
            "q=«p%26ss+%22w%C3%B6rd%22%2f1»&r=«p&ss%20%22w%c3%b6rd%22/1»",
            "<b>«p&amp;ss &quot;w&#246;rd&#x22;/1»</b>",
        ],
    );
    let labelled = Masker::with([("plum-otter".to_owned(), Some("DEMO".to_owned()))]);
    assert_eq!(labelled.mask("is plum-otter, ?token=plum-otter"), "is <secret:DEMO>, ?token=<secret:DEMO>");
    assert_eq!(Masker::only([("plum-otter".to_owned(), None)]).mask("plum-otter ?token=abc"), "<masked> ?token=abc");
}

#[test]
fn short_values_do_not_shred_a_reply() {
    check(&knowing("1"), &["button @1, @12: 1 of 10 is \"«1»\"", r#"{"line":1,"value":"«1»"}"#]);
    check(&knowing("1234"), &["pin «1234» @1234 512345"]);
    check(&knowing("test"), &["latest «test» contest", r#"{"test":"a «test»"}"#]);
    check(&knowing("masked"), &["«masked» and ?token=«abc»"]);
}

#[test]
fn control_characters_are_spelt_out() {
    assert_eq!(printable("a\u{1b}[2J\u{9b}\u{202e}\u{2028}\r\nb\tc"), "a\\u001b[2J\\u009b\\u202e\\u2028\nb\tc");
}

const PIECES: [&str; 40] = [
    "token",
    "password",
    "cookie",
    "Authorization",
    "name",
    "value",
    "key",
    "Bearer ",
    "Basic ",
    "eyJhbGciOi",
    "sk-",
    "://",
    "@",
    "=",
    ":",
    ": ",
    "%3D",
    "%26",
    "%",
    "?",
    "&",
    ";",
    ".",
    "\"",
    "'",
    "\\",
    "\\\"",
    "\n",
    " ",
    "{",
    "}",
    "[",
    "]",
    "é",
    "😀",
    "a1b2c3d4",
    "<masked>",
    "<secret:",
    "-----BEGIN PRIVATE KEY-----",
    "\\u0026",
];

fn any_json(seeded: &mut Seeded, depth: usize) -> Value {
    match seeded.below(if depth == 0 { 3 } else { 6 }) {
        0 => json!(seeded.below(100_000)),
        1 | 2 => seeded.text(&PIECES, 6).into(),
        3 => any_json(seeded, depth - 1).to_string().into(),
        4 => (0..seeded.below(4)).map(|_| any_json(seeded, depth - 1)).collect(),
        _ => (0..seeded.below(4)).map(|_| (seeded.text(&PIECES[..7], 1), any_json(seeded, depth - 1))).collect(),
    }
}

#[test]
fn any_json_stays_json() {
    let mut seeded = Seeded::new(2);
    for _ in 0..4000 {
        let masker = knowing(&seeded.text(&PIECES, 2));
        let json = json!([any_json(&mut seeded, 3)]).to_string();
        let masked = masker.mask(&json);
        assert!(serde_json::from_str::<Value>(&masked).is_ok(), "{json}\n{masked}");
    }
}

#[test]
fn a_known_value_survives_in_no_surroundings() {
    let mut seeded = Seeded::new(3);
    for _ in 0..4000 {
        let secret = format!("{}Zq7Zq7Zq{}", seeded.text(&PIECES[..36], 2), seeded.text(&PIECES[..36], 2));
        let (before, after) = (seeded.text(&PIECES[..37], 8), seeded.text(&PIECES[..37], 8));
        let encoded = utf8_percent_encode(&secret, NON_ALPHANUMERIC);
        let (plain, escaped) = (format!("-{before}{secret}{after}"), json!({ "a": format!("-{before}{secret}") }));
        for text in [plain, format!("{before}{encoded}{after}"), escaped.to_string(), format!("see {escaped}")] {
            let masked = knowing(&secret).mask(&text).into_owned();
            assert!(!masked.contains("Zq7"), "{secret:?} in {text:?} gave {masked:?}");
        }
    }
}

/// A quadratic scan would not finish.
#[test]
fn repetition_costs_no_more_than_length() {
    let units = [
        "token:",
        "token=",
        "?code=",
        "key=",
        " key=",
        "sid=",
        "token:\"a ",
        "token:\\\"a ",
        "cookie:",
        "cookie:a=",
        "cookie: a; ",
        "name=\"",
        "eyJ.",
        "sk-",
        "%20sk-a",
        "SG.a.",
        "://",
        "://a:",
        "Bearer ",
        "\\",
        "token= ",
        "<secret:",
        "Authorization: Digest ",
    ];
    for unit in units {
        let text = unit.repeat(300_000 / unit.len());
        assert!(!knowing("secret value").mask(&text).is_empty());
    }
    assert_eq!(knowing(&format!("{}b", "a".repeat(4000))).mask(&"a".repeat(300_000)), "<masked>");
}
