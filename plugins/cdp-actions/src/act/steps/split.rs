//! Splits the text of a flow into steps, and each step into words. `flow`'s help has the rules.

const QUOTES: [char; 3] = ['"', '\'', '`'];
const SCRIPTS: [&str; 3] = ["eval", "eval64", "call"];
/// The flags of script commands, and whether each takes a value. Anything else starts the script, as `--count` may.
const SCRIPT_FLAGS: [(&str, bool); 6] = [
    ("--b64", false),
    ("--accept-dialog", false),
    ("--unsafe-full", false),
    ("--frame", true),
    ("--timeout-ms", true),
    ("--args", true),
];

pub fn split(text: &str, separator: char, is_command: &dyn Fn(&str) -> bool) -> Result<Vec<Vec<String>>, String> {
    let mut reader = Reader { rest: text, separator, is_command };
    let mut steps = Vec::new();
    while !reader.rest.is_empty() {
        let words = reader.step().map_err(|why| format!("step {}: {why}; no step was run", steps.len() + 1))?;
        steps.extend(Some(words).filter(|words| !words.is_empty()));
        reader.rest = reader.rest.strip_prefix(separator).unwrap_or(reader.rest);
    }
    Ok(steps)
}

#[derive(Clone, Copy)]
struct Reader<'t> {
    rest: &'t str,
    separator: char,
    is_command: &'t dyn Fn(&str) -> bool,
}

impl Reader<'_> {
    fn step(&mut self) -> Result<Vec<String>, String> {
        let mut words: Vec<String> = Vec::new();
        // Quoted words that look like flags are values, which the command line takes after `--`.
        let mut values = Vec::new();
        while !self.is_at_end() {
            if words.first().is_some_and(|command| SCRIPTS.contains(&command.as_str())) {
                let first = self.rest.split(char::is_whitespace).next().unwrap_or_default();
                match SCRIPT_FLAGS.iter().find(|(flag, _)| *flag == first) {
                    Some((_, takes_value)) => {
                        words.push(self.word()?);
                        if *takes_value && !self.is_at_end() {
                            words.push(self.word()?);
                        }
                    }
                    None => values.push(self.script()),
                }
                continue;
            }
            let is_quoted = self.rest.starts_with(QUOTES);
            let word = self.word()?;
            if is_quoted && word.starts_with('-') || !values.is_empty() && !word.starts_with('-') {
                values.push(word);
            } else {
                words.push(word);
            }
        }
        if !values.is_empty() {
            words.push("--".to_owned());
            words.append(&mut values);
        }
        Ok(words)
    }

    fn is_at_end(&mut self) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.is_empty() || self.rest.starts_with(self.separator)
    }

    fn word(&mut self) -> Result<String, String> {
        let escaped = format!("\\{}", self.separator);
        let mut word = String::new();
        if let Some(quote) = self.rest.chars().next().filter(|first| QUOTES.contains(first)) {
            let (inside, rest) =
                self.rest[1..].split_once(quote).ok_or_else(|| format!("a {quote} is never closed"))?;
            word = inside.replace(&escaped, &escaped[1..]);
            self.rest = rest;
        }
        while let Some(next) = self.rest.chars().next().filter(|next| !next.is_whitespace() && *next != self.separator)
        {
            if let Some(rest) = self.rest.strip_prefix(&escaped) {
                if self.starts_step(rest) {
                    return Err(format!(
                        "{escaped} before a command's name could be meant either way; quote the value"
                    ));
                }
                word.push(self.separator);
                self.rest = rest;
            } else {
                word.push(next);
                self.rest = &self.rest[next.len_utf8()..];
            }
        }
        Ok(word)
    }

    /// A script that is one quoted word, or else all the text up to the next step.
    fn script(&mut self) -> String {
        let mut quoted = *self;
        if self.rest.starts_with(QUOTES)
            && let Some((inside, rest)) = self.rest[1..].split_once(&self.rest[..1])
        {
            quoted.rest = rest;
            if quoted.is_at_end() && (quoted.rest.len() < 2 || self.starts_step(&quoted.rest[1..])) {
                *self = quoted;
                return inside.replace(&format!("\\{}", self.separator), &self.separator.to_string());
            }
        }

        let (mut script, mut depth, mut string) = (String::new(), 0_usize, None);
        let mut characters = self.rest.char_indices().peekable();
        let mut end = self.rest.len();
        while let Some((at, next)) = characters.next() {
            match next {
                '\\' => {
                    let escaped = characters.next().map(|(_, escaped)| escaped);
                    script.extend(
                        (escaped != Some(self.separator) || string.is_some())
                            .then_some('\\')
                            .into_iter()
                            .chain(escaped),
                    );
                    continue;
                }
                // Only a template spans lines, so an apostrophe in a comment hides nothing after its line.
                _ if string == Some(next) || next == '\n' && string != Some('`') => string = None,
                _ if string.is_some() => {}
                '"' | '\'' | '`' => string = Some(next),
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ if next == self.separator
                    && depth == 0
                    && !script.ends_with('|')
                    && self.starts_step(&self.rest[at + 1..]) =>
                {
                    end = at;
                    break;
                }
                _ => {}
            }
            script.push(next);
        }
        self.rest = &self.rest[end..];
        script.trim_end().to_owned()
    }

    /// Whether a text starts with a command's name that is not being used as a variable.
    fn starts_step(&self, text: &str) -> bool {
        let text = text.trim_start();
        let (name, rest) =
            text.split_at(text.find(|each: char| each.is_whitespace() || each == self.separator).unwrap_or(text.len()));
        let is_operand = rest
            .split_whitespace()
            .next()
            .is_some_and(|word| word.len() < 4 && word.chars().all(|each| "=+-*/%<>!&?".contains(each)));
        !name.is_empty() && !is_operand && (self.is_command)(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Vec<String>>, String> {
        split(text, ';', &|word| ["fill", "press", "summary", "wait", "eval", "text"].contains(&word))
    }

    #[test]
    fn follows_the_quoting_rules() {
        let cases: [(&str, &[&[&str]]); 12] = [
            ("fill input \"a;  b\"; wait 50;", &[&["fill", "input", "a;  b"], &["wait", "50"]]),
            (r#"fill #p "C:\a\"; summary"#, &[&["fill", "#p", r"C:\a\"], &["summary"]]),
            (r#"fill #p "a\;b""#, &[&["fill", "#p", "a;b"]]),
            ("fill #p it's   fine; summary", &[&["fill", "#p", "it's", "fine"], &["summary"]]),
            ("fill [name=\"q\"] `say \"hi\"`", &[&["fill", "[name=\"q\"]", "say \"hi\""]]),
            ("fill #p \"\"", &[&["fill", "#p", ""]]),
            ("fill #p '--secret' --wait-ms=0", &[&["fill", "#p", "--wait-ms=0", "--", "--secret"]]),
            ("eval let a = 1;\n\ta + 1; summary", &[&["eval", "--", "let a = 1;\n\ta + 1"], &["summary"]]),
            ("eval f('; summary', () => { a; text })", &[&["eval", "--", "f('; summary', () => { a; text })"]]),
            (r"eval let text; text = 1\; text", &[&["eval", "--", "let text; text = 1; text"]]),
            ("eval --b64 'YQ=='; summary", &[&["eval", "--b64", "--", "YQ=="], &["summary"]]),
            ("eval 'a' + 'b'", &[&["eval", "--", "'a' + 'b'"]]),
        ];
        for (text, steps) in cases {
            assert_eq!(read(text).unwrap(), steps, "{text}");
        }
    }

    #[test]
    fn refuses_what_could_be_misread() {
        assert!(read(r"fill #p C:\a\; summary").unwrap_err().contains("quote the value"));
        assert!(read("summary; fill #p \"open").unwrap_err().starts_with("step 2"));
    }

    #[test]
    fn any_quoted_value_comes_back_whole_and_no_text_panics() {
        let pieces = ["a", " ", ";", "\\", "\"", "'", "é", "\n", "|", "eval ", "summary", "(", "`"];
        let mut seed = 0x2545_F491_u64;
        for _ in 0..5000 {
            let value: String = (0..8)
                .map(|_| {
                    seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    pieces[(seed >> 33) as usize % pieces.len()]
                })
                .collect();
            let _ = (read(&value), read(&format!("eval {value}")));
            if let Some(quote) = QUOTES.iter().find(|quote| !value.contains(**quote) && !value.contains("\\;")) {
                assert_eq!(
                    read(&format!("fill #p {quote}{value}{quote}; summary")).unwrap(),
                    [vec!["fill", "#p", &value], vec!["summary"]]
                );
            }
        }
    }
}
