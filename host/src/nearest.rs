//! Guessing what a misspelt name meant.

/// The name that `typed` most probably stands for, if any is close.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |name: &str| name.chars().take(64).collect::<String>().to_lowercase().replace(['-', '_'], "");
    let typed = fold(typed);
    let tolerance = typed.len().div_ceil(4);
    let distance = |name: &str| {
        let name = fold(name);
        let edits = strsim::damerau_levenshtein(&typed, &name);
        let is_part = typed.len().min(name.len()) >= 4 && (name.contains(&typed) || typed.contains(&name));
        (edits <= tolerance || is_part).then_some(edits)
    };
    names
        .into_iter()
        .filter_map(|name| Some((distance(name)?, name)))
        .min_by_key(|(edits, _)| *edits)
        .map(|best| best.1)
}

/// The end of a sentence about an unknown name: the nearest name, or else all of them.
pub fn advice<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.into_iter().collect();
    match nearest(typed, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "there are none".to_owned(),
        None => format!("the choices are {}", names.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn finds_typos_other_cases_and_parts_but_not_strangers() {
        let guess = |typed| nearest(typed, ["trace_path", "limit", "offset"]);
        assert_eq!(guess("limti"), Some("limit"));
        assert_eq!(guess("tracePath"), Some("trace_path"));
        assert_eq!(guess("path"), Some("trace_path"));
        assert_eq!(guess("colour"), None);
    }
}
