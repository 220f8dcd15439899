//! Media queries, as far as a viewport decides them.

use crate::Viewport;

const PIXELS_PER_EM: f64 = 16.0;

/// Ordered so that `and` is the least of its parts, and `or` the greatest.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Match {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Match {
    fn from(matches: bool) -> Self {
        if matches { Self::Yes } else { Self::No }
    }
}

pub(super) fn evaluate(queries: &str, viewport: Viewport) -> Match {
    let query = |query: &str| {
        let (negated, query) = query.trim().strip_prefix("not ").map_or((false, query), |rest| (true, rest));
        let terms = query.split(" and").map(|term| feature(term.trim().trim_start_matches("only "), viewport));
        match terms.min().unwrap_or(Match::Yes) {
            Match::Maybe => Match::Maybe,
            certain => ((certain == Match::Yes) != negated).into(),
        }
    };
    let queries = queries.to_ascii_lowercase().replace(")and", ") and").replace(" or ", ",");
    queries.split(',').map(query).max().unwrap_or(Match::Yes)
}

fn feature(term: &str, viewport: Viewport) -> Match {
    let term = term.trim_matches(['(', ')']).replace(' ', "");
    let comparison = match term.split_once(':') {
        None if matches!(&*term, "" | "all" | "screen") => return Match::Yes,
        None if matches!(&*term, "print" | "speech") => return Match::No,
        None => term,
        Some(("orientation", side)) => return ((side == "portrait") == (viewport.height >= viewport.width)).into(),
        Some((name, value)) => match name.split_once('-') {
            Some(("min", name)) => format!("{name}>={value}"),
            Some(("max", name)) => format!("{name}<={value}"),
            _ => format!("{name}={value}"),
        },
    };
    compare(&comparison, viewport).map_or(Match::Maybe, Match::from)
}

/// Evaluates a chain such as `40em<=width<900px`.
fn compare(chain: &str, viewport: Viewport) -> Option<bool> {
    let is_sign = |letter: char| "<=>".contains(letter);
    let pixels = |operand: &str| match operand {
        "width" | "device-width" => Some(viewport.width),
        "height" | "device-height" => Some(viewport.height),
        _ => match operand.strip_suffix("em") {
            Some(ems) => Some(ems.trim_end_matches('r').parse::<f64>().ok()? * PIXELS_PER_EM),
            None => operand.trim_end_matches("px").parse().ok(),
        },
    };
    let operands: Vec<f64> = chain.split(is_sign).filter(|part| !part.is_empty()).map(pixels).collect::<Option<_>>()?;
    let signs = chain.split(|letter| !is_sign(letter)).filter(|sign| !sign.is_empty());
    Some(operands.windows(2).zip(signs).all(|(pair, sign)| match pair[0].total_cmp(&pair[1]) {
        std::cmp::Ordering::Less => sign.contains('<'),
        std::cmp::Ordering::Equal => sign.contains('='),
        std::cmp::Ordering::Greater => sign.contains('>'),
    }))
}

#[cfg(test)]
mod tests {
    use super::Match::*;
    use super::*;

    #[test]
    fn queries() {
        for (query, expected) in [
            ("", Yes),
            ("print", No),
            ("only screen and (max-width: 767.98px)", No),
            ("(min-width:48em)and (orientation:landscape)", Yes),
            ("not all and (min-width: 1024px)", Yes),
            ("(40rem <= width < 800px)", No),
            ("print, (width >= 800px)", Yes),
            ("(hover: hover)", Maybe),
        ] {
            assert_eq!(evaluate(query, Viewport { width: 800.0, height: 500.0 }), expected, "{query}");
        }
    }
}
