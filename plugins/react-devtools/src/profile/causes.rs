//! Judging why a group of renders happened, and saying so.

use super::trace::{Group, Reason};
use crate::shapes::inline;
use crate::sources::Site;

/// The most reasons that one sentence names.
const MOST_REASONS: usize = 4;

impl Group {
    /// Whether nothing that the component reads had really changed.
    pub fn is_needless(&self) -> bool {
        self.reasons.iter().all(|reason| reason.change.is_some() || reason.kind == "parent")
    }

    /// Whether it shows a mistake, however cheap: a needlessly new value that defeats a memo, renders a
    /// context's readers or remounts a component.
    pub fn is_mistake(&self) -> bool {
        self.reasons.iter().any(|reason| reason.change.is_some() && (reason.kind != "props" || self.memo_is_defeated()))
    }

    /// Whether its own state changed, which is where a render begins.
    pub fn is_trigger(&self) -> bool {
        self.reasons.iter().any(|reason| reason.kind == "state")
    }

    fn memo_is_defeated(&self) -> bool {
        self.memo && self.of_kind("props").all(|reason| reason.change.is_some())
    }

    fn of_kind(&self, kind: &'static str) -> impl Iterator<Item = &Reason> {
        self.reasons.iter().filter(move |reason| reason.kind == kind)
    }

    /// The sites that [`explain`](Self::explain) may ask for.
    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        self.site.iter().chain(self.reasons.iter().filter_map(|reason| reason.origin.as_ref()?.site.as_ref()))
    }

    /// Why it rendered. `place` gives a site's `file:line`.
    pub fn explain(&self, place: &dyn Fn(&Site) -> Option<String>) -> String {
        let located = |verb: &str, site: &Option<Site>, owner: &Option<String>| {
            let at = site.as_ref().and_then(place).map(|place| format!(", {verb} at {place}"));
            at.or_else(|| Some(format!(", {verb} in {}", inline(owner.as_ref()?)))).unwrap_or_default()
        };
        let origin = |verb: &str, reason: &Reason| {
            reason.origin.as_ref().map(|origin| located(verb, &origin.site, &origin.owner)).unwrap_or_default()
        };
        let here = |verb: &str| located(verb, &self.site, &self.owner);
        let trigger = self.trigger.as_ref().map_or("its parent".to_owned(), |name| inline(name));

        let mut clauses = Vec::new();
        for reason in self.reasons.iter().filter(|reason| reason.kind != "props").take(MOST_REASONS) {
            let name = inline(&reason.name);
            clauses.push(match (reason.kind.as_str(), reason.change.as_deref()) {
                ("mount", Some("type")) => {
                    format!("remounted, losing its state, because it is defined anew in each render{}", here("used"))
                }
                ("mount", Some(_)) => format!("remounted with the same props because its key is new{}", here("set")),
                ("mount", None) => "mounted".to_owned(),
                ("state", Some(_)) => format!("state ({name}) was set to a new value with the same content"),
                ("state", None) => format!("state changed ({name})"),
                ("context", Some(change)) => {
                    format!("context {name} has a value that is {}{}", novelty(change), origin("provided", reason))
                }
                ("context", None) => format!("context {name} changed{}", origin("provided", reason)),
                ("parent", _) if self.memo => format!("its comparison let equal props through when {trigger} rendered"),
                ("parent", _) => format!("not memoized, so it rendered with {trigger} although its props are the same"),
                _ => "rendered with no new props, state or context (forceUpdate, a Suspense retry or a hot update)"
                    .to_owned(),
            });
        }

        let (needless, real): (Vec<_>, Vec<_>) = self.of_kind("props").partition(|reason| reason.change.is_some());
        let named = |reason: &Reason| {
            format!("`{}`, {}", inline(&reason.name), novelty(reason.change.as_deref().unwrap_or_default()))
        };
        let handed_down =
            needless.iter().map(|reason| origin("and before that", reason)).find(|words| !words.is_empty());
        let described = list(&needless, ", and ", named) + &here("passed") + &handed_down.unwrap_or_default();
        let names = |reasons: &[&Reason]| list(reasons, ", ", |reason| format!("`{}`", inline(&reason.name)));
        match (&real[..], &needless[..]) {
            ([], []) => {}
            ([], _) if self.memo => clauses.push(format!("memo defeated by {described}")),
            ([], _) => clauses.push(format!("not memoized, and a memo would be defeated by {described}")),
            (_, []) => clauses.push(format!("props changed: {}", names(&real))),
            _ => clauses.push(format!("props changed: {}; new only in identity: {}", names(&real), names(&needless))),
        }
        clauses.join("; ")
    }
}

fn novelty(change: &str) -> &'static str {
    match change {
        "function" => "new each render",
        "element" => "new each render but the same JSX",
        "recomputed" => "remade with the same content by a useMemo or useCallback whose dependencies changed",
        _ => "new each render but with the same content",
    }
}

fn list(reasons: &[&Reason], separator: &str, word: impl Fn(&Reason) -> String) -> String {
    let mut words: Vec<_> = reasons.iter().take(MOST_REASONS).map(|reason| word(reason)).collect();
    words.extend((reasons.len() > MOST_REASONS).then(|| format!("{} more", reasons.len() - MOST_REASONS)));
    words.join(separator)
}
