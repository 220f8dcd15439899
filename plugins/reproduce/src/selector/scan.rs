//! Reading selector text: quotes, escapes and brackets.

/// Why a selector cannot be used, as the end of a sentence.
pub type Parsed<T> = Result<T, String>;

/// The characters that are outside quotes, brackets and escapes, with their offsets. The outermost brackets count.
pub fn top_level(text: &str) -> Vec<(usize, char)> {
    let (mut found, mut depth, mut quote) = (Vec::new(), 0usize, None);
    let mut letters = text.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        match (letter, quote) {
            ('\\', _) => {
                let digits = (0..6).map_while(|_| letters.next_if(|(_, next)| next.is_ascii_hexdigit())).count();
                // One space may end a hexadecimal escape.
                letters.next_if(|(_, next)| digits == 0 || *next == ' ');
            }
            (_, Some(open)) => quote = (letter != open).then_some(open),
            ('"' | '\'', _) => quote = Some(letter),
            _ => {
                depth = depth.saturating_sub(usize::from(matches!(letter, ')' | ']')));
                found.extend((depth == 0).then_some((at, letter)));
                depth += usize::from(matches!(letter, '(' | '['));
            }
        }
    }
    found
}

pub fn split_at_commas(text: &str) -> Vec<&str> {
    let commas = top_level(text).into_iter().filter(|(_, letter)| *letter == ',').map(|(at, _)| at);
    let mut start = 0;
    commas.chain([text.len()]).map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

/// The offset of the first `closer` that no backslash escapes.
pub fn unescaped(text: &str, mut is_closer: impl FnMut(char) -> bool) -> Option<usize> {
    let mut is_escaped = false;
    text.find(|letter| {
        let was_escaped = std::mem::take(&mut is_escaped);
        is_escaped = !was_escaped && letter == '\\';
        !was_escaped && is_closer(letter)
    })
}

/// The text of a string in either kind of quotes, in which a backslash keeps the next character, and what follows it.
pub fn quoted(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let end = 1 + unescaped(&text[1..], |letter| letter == quote)?;
    let mut letters = text[1..end].chars();
    let next = || letters.next().and_then(|letter| if letter == '\\' { letters.next() } else { Some(letter) });
    Some((std::iter::from_fn(next).collect(), &text[end + 1..]))
}

/// The source and the flags of a regular expression between slashes, and what follows it.
pub fn pattern(text: &str) -> Option<(&str, &str, &str)> {
    let (inner, mut in_class) = (text.strip_prefix('/')?, false);
    let end = unescaped(inner, |letter| {
        in_class = letter == '[' || in_class && letter != ']';
        letter == '/' && !in_class
    })?;
    let after = &inner[end + 1..];
    let (flags, rest) = after.split_at(after.find(|letter: char| !letter.is_ascii_lowercase()).unwrap_or(after.len()));
    Some((&inner[..end], flags, rest))
}
