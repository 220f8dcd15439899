//! One short name for failures that are the same but for ids, ports and timings.

use trace_model::text::headline;
use trace_model::{Kind, Trace, url};

use super::blocker::Blocker;

const MESSAGE_LINES: usize = 12;
const LINE_BYTES: usize = 400;

/// What identifies the first failure, before it is normalised. The test is no part of it: one fault can break many.
pub fn essence(trace: &Trace) -> Option<String> {
    let failure = trace.verdict.failures.first()?;
    let action = failure.action.map(|at| &trace.actions[at]);
    let message = || {
        let rest = failure.message.lines().skip(1).filter(|line| !line.trim().is_empty()).take(MESSAGE_LINES);
        [headline(&failure.message)].into_iter().chain(rest).collect::<Vec<_>>().join("\n")
    };
    let Some(action) = action else { return Some(message()) };
    let subject = action.locator().or(action.param("url").map(url::target)).unwrap_or_default();
    let verb = action.param("expression").filter(|_| action.kind == Kind::Expect).unwrap_or(&action.method);
    Some(match (Blocker::of(action, failure), action.received()) {
        (Some(blocker), _) => format!("{verb} {subject}: {}", blocker.name()),
        (None, Some(received)) => {
            format!("{verb} {subject}: expected {}, received {received}", action.expected().unwrap_or_default())
        }
        // `Expected: true, Received: false` is the same failure only in the same file.
        _ if action.call_id.is_none() => {
            format!("{}: {}", failure.stack.first().map_or("", |frame| url::file_name(&frame.file)), message())
        }
        _ => format!("{verb} {subject}: {}", message()),
    })
}

/// Twelve hex digits.
pub fn signature(essence: &str) -> String {
    sha1_smol::Sha1::from(normalise(essence)).digest().to_string()[..12].to_owned()
}

/// Replaces what differs from run to run. Small numbers stay, since 404 is not 500.
pub fn normalise(text: &str) -> String {
    let mut normal = String::new();
    for line in text.lines() {
        let mut rest = &line[..line.floor_char_boundary(LINE_BYTES)];
        while let Some(start) = rest.find(|letter: char| letter.is_ascii_alphanumeric()) {
            normal.push_str(&rest[..start]);
            rest = &rest[start..];
            let length =
                uuid_length(rest).or(rest.find(|letter: char| !letter.is_ascii_alphanumeric())).unwrap_or(rest.len());
            let (word, after) = rest.split_at(length);
            normal.push_str(stand_in(&normal, word, after).unwrap_or(word));
            rest = after;
        }
        normal.extend([rest, " "]);
    }
    trace_model::text::one_line(&normal)
}

fn uuid_length(text: &str) -> Option<usize> {
    let is_uuid = |bytes: &&[u8]| {
        bytes
            .iter()
            .enumerate()
            .all(|(at, byte)| if matches!(at, 8 | 13 | 18 | 23) { *byte == b'-' } else { byte.is_ascii_hexdigit() })
    };
    text.as_bytes().get(..36).filter(is_uuid).map(<[u8]>::len)
}

fn stand_in(before: &str, word: &str, after: &str) -> Option<&'static str> {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_number = digits == word.len();
    let follows_digit =
        |mark: char| after.strip_prefix(mark).is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
    // Part of a date, a time, an address or a path, or a numbered thing.
    let in_sequence = ["<n>-", "<n>:", "<n>.", "/", "#"].iter().any(|end| before.ends_with(end))
        || follows_digit(':')
        || follows_digit('/');
    match word {
        _ if digits == 0 && word.len() != 36 => None,
        _ if word.strip_suffix("ms").is_some_and(|number| number.len() == digits) => Some("<n>ms"),
        _ if is_number && (digits >= 4 || in_sequence || after.starts_with(" ×")) => Some("<n>"),
        _ if !is_number && (digits >= 4 || (word.len() >= 8 && digits >= 2) || word.len() >= 16) => Some("<id>"),
        _ if !is_number && (in_sequence && before.ends_with(['-', ':', '.'])) => Some("<n>"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_varies_between_runs_is_ignored() {
        for (one, other) in [
            ("Timeout 800ms: Invoice 409984", "Timeout 13000ms: Invoice 136246"),
            (
                "http://127.0.0.1:4310/o/7?ref=246af493-83cf-4c9d-8d72-2ff7a2e00324",
                "http://127.0.0.1:39001/o/81?ref=aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeee1",
            ),
            ("at 2024-01-02T09:33:25.020Z, order #7", "at 2025-11-30T23:01:02.999Z, order #12"),
            ("cart 5f3a9c1e", "cart b07d22aa"),
        ] {
            assert_eq!(signature(one), signature(other), "{} / {}", normalise(one), normalise(other));
        }
    }

    #[test]
    fn what_tells_faults_apart_is_kept() {
        for (one, other) in
            [("Received: 404", "Received: 500"), ("link Invoice 409984", "link Warranty 409984"), ("h1", "h2")]
        {
            assert_ne!(signature(one), signature(other));
        }
    }
}
