//! Whether a field holds what was typed into it. A mask may change the form of a text, but not what it says.

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Same,
    Reformatted,
    /// How it falls short.
    Different(&'static str),
}

pub fn compare(typed: &str, before: &str, now: &str) -> Outcome {
    // Rich text keeps lines as blocks and spaces as no-break spaces.
    let lines = |text: &str| {
        text.replace('\u{a0}', " ")
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    };
    if lines(typed) == lines(now) && (!typed.is_empty() || now.trim().is_empty()) {
        return Outcome::Same;
    }
    let (wanted, held) = (essence(typed), essence(now));
    if keeps_number(typed, now)
        && (wanted == held || now != before && !wanted.is_empty() && is_padded(&wanted, &held, now))
    {
        return Outcome::Reformatted;
    }
    Outcome::Different(match () {
        () if now == before => "the page kept or put back the old value",
        () if held.is_empty() => "the text was refused",
        () if wanted.starts_with(&held) => "the text was cut",
        () => "the text was changed",
    })
}

/// A text without its case and the marks that masks add and remove. Among letters, most marks have meaning.
fn essence(text: &str) -> String {
    let marks = if text.chars().any(char::is_alphabetic) { "-_" } else { "-_.,/:()+$€£¥%'" };
    text.chars().filter(|each| !each.is_whitespace() && !marks.contains(*each)).flat_map(char::to_lowercase).collect()
}

/// Masks add zeros, a unit, a template's letters or a country code; never other digits.
fn is_padded(wanted: &str, held: &str, now: &str) -> bool {
    let Some((head, tail)) = held.split_once(wanted) else { return false };
    let is_filler = |text: &str| text.chars().all(|each| each == '0' || !each.is_numeric());
    wanted.chars().all(char::is_numeric)
        && (is_filler(head) || now.starts_with('+') && head.len() <= 3)
        && is_filler(tail)
}

/// Losing a sign or a decimal point, or gaining a zero, makes another number.
fn keeps_number(typed: &str, now: &str) -> bool {
    let Ok(number) = typed.trim().parse::<f64>() else { return true };
    let shown: String = now.chars().filter(|each| each.is_ascii_digit() || ".,-".contains(*each)).collect();
    let readings = [shown.replace(',', ""), shown.replace('.', "").replace(',', ".")];
    let is_plain_digits = typed.trim().bytes().all(|byte| byte.is_ascii_digit());
    let has_same_digits = || now.chars().filter(char::is_ascii_digit).collect::<String>().ends_with(typed.trim());
    readings.iter().any(|reading| reading.parse() == Ok(number)) || is_plain_digits && has_same_digits()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_may_reformat() {
        for (typed, now) in [
            ("5550104477", "(555) 010-4477"),
            ("5550104477", "+1 555 010 4477"),
            ("555-010-4477", "5550104477"),
            ("1234.5", "$1,234.50"),
            ("1234.5", "1.234,50 €"),
            ("12", "12.00"),
            ("12", "12 kg"),
            ("ab12 3cd", "AB12 3CD"),
            ("0931", "09/31"),
            ("", "(___) ___-____"),
        ] {
            assert_eq!(compare(typed, "old", now), Outcome::Reformatted, "{typed} as {now}");
        }
    }

    #[test]
    fn anything_else_is_a_difference() {
        for (typed, before, now) in [
            ("QWERTY99", "", "QWERT"),
            ("new", "old", "old"),
            ("5", "15", "15"),
            ("5", "1", "15"),
            ("5", "", "50"),
            ("150", "", "100"),
            ("1.5", "", "15"),
            ("-5", "", "5"),
            ("a@b.c", "", "abc"),
            ("12ab", "", "12"),
            ("fern", "old", "oldfern"),
            ("", "old", "old"),
            ("one\ntwo", "", "one"),
        ] {
            assert!(matches!(compare(typed, before, now), Outcome::Different(_)), "{typed} as {now}");
        }
    }

    #[test]
    fn rich_text_spacing_is_no_difference() {
        assert_eq!(compare("a  b\nc", "", "a \u{a0}b\n\nc\n"), Outcome::Same);
        assert_eq!(compare("", "old", "\n"), Outcome::Same);
    }
}
