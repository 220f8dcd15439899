//! Playwright's messages, without their noise.

/// Removes ANSI colour codes, which can stand even inside a value.
pub fn strip_colours(text: String) -> String {
    if !text.contains('\x1b') {
        return text;
    }
    let mut pieces = text.split('\x1b');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let code = piece.strip_prefix('[').and_then(|code| code.find(|letter: char| letter.is_ascii_alphabetic()));
        plain.push_str(code.map_or(piece, |end| &piece[end + 2..]));
    }
    plain
}

/// An error's message without colours, and without the browser's launch log and the call log.
pub fn error_text(message: String) -> String {
    let mut message = strip_colours(message);
    for appendix in ["\nBrowser logs:", "\nCall log:", "\n=========================== logs"] {
        message.truncate(message.find(appendix).unwrap_or(message.len()));
    }
    message.trim().to_owned()
}

/// A message's first line, without the names of error classes that lead it.
pub fn headline(message: &str) -> &str {
    let mut line = message.lines().next().unwrap_or_default();
    while let Some((class, rest)) = line.split_once(": ")
        && class.ends_with("Error")
        && !class.contains(' ')
    {
        line = rest;
    }
    line
}

/// Joins all runs of white space into single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_removed() {
        let message = "Error: \x1b[32m\"$\x1b[7m36\x1b[27m.00\"\nBrowser logs:\n--flag\nCall log:\n- waiting";
        assert_eq!(error_text(message.into()), "Error: \"$36.00\"");
        assert_eq!(headline("Error: TimeoutError: locator.click: late\nmore"), "locator.click: late");
    }
}
