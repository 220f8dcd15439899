//! `vitals`: how the page has performed.

use tabscope_sdk::prelude::*;

use crate::look::findings;

/// In the order of `vitals.js`: each one's name, the most that is good, the most that is not poor, and why it may be missing.
const METRICS: [(&str, f64, f64, &str); 5] = [
    ("LCP", 2500.0, 4000.0, "nothing was painted while the tab was visible"),
    ("CLS", 0.1, 0.25, ""),
    ("INP", 200.0, 500.0, "no click or key press yet"),
    ("FCP", 1800.0, 3000.0, "nothing was painted while the tab was visible"),
    ("TTFB", 800.0, 1800.0, "the document did not come from a request"),
];

/// Report the current document's LCP, CLS and INP, each with its element, and FCP and TTFB.
#[tool(read_only, follow_url)]
pub fn vitals(tab: &Tab) -> Result<Reply> {
    let found = findings::gather(tab, include_str!("vitals.js"), ())?;
    let lines = METRICS.into_iter().zip(found).map(|((name, good, passable, missing), finding)| {
        let Some(value) = finding.facts["value"].as_f64() else { return format!("{name} none: {missing}") };
        let amount = if name == "CLS" { format!("{value:.3}") } else { format!("{value:.0} ms") };
        let rating = if value <= good {
            "good"
        } else if value <= passable {
            "needs improvement"
        } else {
            "poor"
        };
        format!(
            "{name} {amount} ({rating}){}",
            finding.element().map(|element| format!(": {element}")).unwrap_or_default()
        )
    });
    Ok(Reply::text(lines.collect::<Vec<_>>().join("\n")))
}
