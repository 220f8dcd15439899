//! Keys by name, on a US keyboard, and the events that pressing them makes.

use tabscope_sdk::browser::Command;
use tabscope_sdk::prelude::*;

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// Each key's name, its key code, and its other names.
const NAMED: &[(&str, u32, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["return"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["ctrl"]),
    ("Alt", 18, &["option"]),
    ("CapsLock", 20, &[]),
    ("Escape", 27, &["esc"]),
    ("PageUp", 33, &[]),
    ("PageDown", 34, &[]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["left"]),
    ("ArrowUp", 38, &["up"]),
    ("ArrowRight", 39, &["right"]),
    ("ArrowDown", 40, &["down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["del"]),
    ("Meta", 91, &["cmd", "command"]),
    ("ContextMenu", 93, &[]),
];

/// Each key's two characters, its code and its key code.
const PUNCTUATION: &[(&str, &str, u32)] = &[
    ("  ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

#[derive(Clone, Debug, PartialEq)]
struct Key {
    name: String,
    code: String,
    key_code: u32,
    text: Option<char>,
    needs_shift: bool,
}

/// A key with the modifiers that are held for it.
#[derive(Debug)]
pub struct Chord(Vec<Key>);

impl Key {
    fn typing(character: char) -> Self {
        let upper = character.to_ascii_uppercase();
        let digit = SHIFTED_DIGITS.find(character).map(|digit| digit as u32).or(character.to_digit(10));
        let (code, key_code, needs_shift) =
            match (digit, PUNCTUATION.iter().find(|(pair, ..)| pair.contains(character))) {
                _ if character.is_ascii_alphabetic() => (format!("Key{upper}"), upper.into(), character == upper),
                (Some(digit), _) => (format!("Digit{digit}"), 48 + digit, !character.is_ascii_digit()),
                (_, Some(&(pair, code, key_code))) => (code.into(), key_code, !pair.starts_with(character)),
                _ => Default::default(),
            };
        Self { name: character.into(), code, key_code, text: Some(character), needs_shift }
    }

    fn named(written: &str) -> Option<Self> {
        let lower = written.to_lowercase();
        let mut characters = written.chars();
        match (characters.next()?, characters.next()) {
            ('\n', None) => return Self::named("Enter"),
            ('\t', None) => return Self::named("Tab"),
            (only, None) => return Some(Self::typing(only)),
            _ if lower == "space" => return Some(Self::typing(' ')),
            _ => {}
        }
        let function = lower
            .strip_prefix('f')
            .and_then(|number| number.parse::<u32>().ok())
            .filter(|number| (1..=24).contains(number));
        let listed = NAMED
            .iter()
            .find(|(name, _, others)| name.eq_ignore_ascii_case(written) || others.contains(&lower.as_str()));
        let (name, key_code) = function
            .map(|number| (format!("F{number}"), 111 + number))
            .or(listed.map(|&(name, code, _)| (name.into(), code)))?;
        let mut key =
            Self { code: name.clone(), text: (name == "Enter").then_some('\r'), name, key_code, needs_shift: false };
        if key.modifier() != 0 {
            key.code += "Left";
        }
        Some(key)
    }

    fn modifier(&self) -> u8 {
        match self.name.as_str() {
            "Alt" => ALT,
            "Control" => CONTROL,
            "Meta" => META,
            "Shift" => SHIFT,
            _ => 0,
        }
    }

    fn event(&self, is_down: bool, held: u8) -> Value {
        let text = self.text.filter(|_| is_down && held & !SHIFT == 0);
        let kind = if text.is_some() {
            "keyDown"
        } else if is_down {
            "rawKeyDown"
        } else {
            "keyUp"
        };
        let modifiers = if self.needs_shift { held | SHIFT } else { held };
        let mut event = json!({ "type": kind, "key": self.name, "code": self.code, "windowsVirtualKeyCode": self.key_code, "modifiers": modifiers });
        if let Some(text) = text {
            event["text"] = text.to_string().into();
        }
        // On macOS the menu bar carries out these shortcuts, and it never sees injected keys.
        let edits = [("a", "selectAll"), ("c", "copy"), ("x", "cut"), ("v", "paste"), ("z", "undo")];
        if let Some((_, edit)) = edits.iter().find(|(letter, _)| is_down && held == META && self.name == *letter) {
            event["commands"] = json!([edit]);
        }
        event
    }
}

impl Chord {
    /// Reads `Enter`, `a`, `Control+Shift+K` or `Control++`.
    pub fn parse(written: &str) -> Result<Self> {
        let (modifiers, last) = match written.strip_suffix('+') {
            Some(rest) if rest.is_empty() || rest.ends_with('+') => (rest.strip_suffix('+'), "+"),
            _ => written.rsplit_once('+').map_or((None, written), |(modifiers, last)| (Some(modifiers), last)),
        };
        let unknown = |name: &str| {
            Error::invalid(format!(
                "{name:?} is not a key; use one character or a name such as Enter, Tab, ArrowDown or F5, after any of Control+, Shift+, Alt+ and Meta+"
            ))
        };
        let modifier = |name| Key::named(name).filter(|key| key.modifier() != 0).ok_or_else(|| unknown(name));
        let mut keys =
            modifiers.into_iter().flat_map(|all| all.split('+')).map(modifier).collect::<Result<Vec<_>>>()?;
        let mut key = Key::named(last).ok_or_else(|| unknown(last))?;
        // "Control+A" means the A key; only Shift makes it a capital.
        if let Some(letter) = key.text.filter(|letter| letter.is_ascii_alphabetic() && !keys.is_empty()) {
            let is_shifted = keys.iter().any(|key| key.modifier() == SHIFT);
            key = Key::typing(if is_shifted { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() });
        }
        keys.push(key);
        Ok(Self(keys))
    }

    pub fn typing(character: char) -> Self {
        Self(Key::named(&character.to_string()).into_iter().collect())
    }

    /// With each key's standard name: `Control+a`.
    pub fn name(&self) -> String {
        self.0.iter().map(|key| key.name.as_str()).collect::<Vec<_>>().join("+")
    }

    /// Presses each key in order, and releases them in the opposite order.
    pub fn commands(&self) -> Vec<Command> {
        let held = |count: usize| self.0[..count].iter().fold(0, |held, key| held | key.modifier());
        let downs = self.0.iter().enumerate().map(|(index, key)| key.event(true, held(index + 1)));
        let ups = self.0.iter().enumerate().rev().map(|(index, key)| key.event(false, held(index)));
        downs.chain(ups).map(|event| Command::new("Input.dispatchKeyEvent", event)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(written: &str) -> Vec<String> {
        let commands = Chord::parse(written).unwrap().commands();
        commands
            .iter()
            .map(|command| {
                ["type", "key", "modifiers", "text"]
                    .map(|field| command.params[field].to_string())
                    .join(" ")
                    .replace('"', "")
            })
            .collect()
    }

    #[test]
    fn a_chord_holds_its_modifiers_around_the_key() {
        assert_eq!(
            events("ctrl+A"),
            ["rawKeyDown Control 2 null", "rawKeyDown a 2 null", "keyUp a 2 null", "keyUp Control 0 null"]
        );
        assert_eq!(events("Shift+a")[1], "keyDown A 8 A");
        assert_eq!(events("Control++")[1], "rawKeyDown + 10 null");
        assert_eq!(events("+")[0], "keyDown + 8 +");
        assert_eq!(events("return")[0], "keyDown Enter 0 \\r");
    }

    #[test]
    fn what_is_no_key_is_refused() {
        for written in ["", "Entr", "a+b", "Control+", "F0", "hello"] {
            assert!(Chord::parse(written).is_err(), "{written}");
        }
    }
}
