//! Works out `display` and `visibility` from the recorded stylesheets, since a trace holds no computed styles.

mod matching;
mod media;
mod sheet;

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};
use selectors::context::SelectorCaches;
use tabscope_aria::{Dom, Kind, NodeId, Scope};

use self::matching::Relations;
use self::media::Match;
pub(super) use self::sheet::Sheet;
use self::sheet::{Declaration, Effect};
use crate::{Body, Trace, Viewport, url};

/// Imports that one `link` or `style` element may bring, which also ends a cycle.
const IMPORTS: usize = 64;
const DEFAULT_VIEWPORT: Viewport = Viewport { width: 1280.0, height: 720.0 };

pub(super) enum Origin<'a> {
    Text(&'a str),
    Url(&'a str),
}

/// The frame in which a stylesheet is used.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub trace: &'a Trace,
    pub snapshot: usize,
    pub base: &'a str,
}

/// The stylesheets of a page's documents and shadow trees.
#[derive(Default)]
pub(super) struct Styles {
    sheets: FxHashMap<Scope, Vec<Rc<Sheet>>>,
    /// The host of each shadow tree.
    pub hosts: FxHashMap<Scope, NodeId>,
}

/// The cascade's order. The greatest wins.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Rank {
    important: bool,
    source: Source,
    layer: u32,
    specificity: u32,
    sheet: usize,
    order: usize,
}

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Source {
    /// A `:host` rule of the element's own shadow tree.
    Inside,
    Sheet,
    Attribute,
}

impl Styles {
    pub fn add(&mut self, scope: Scope, place: Place, origin: Origin, media: &str) {
        if media::evaluate(media, place.viewport()) == Match::Yes {
            self.add_with_imports(scope, place, origin, &mut { IMPORTS });
        }
    }

    fn add_with_imports(&mut self, scope: Scope, place: Place, origin: Origin, imports_left: &mut usize) {
        let (sheet, base) = match origin {
            Origin::Text(text) => (place.cached(text, || Some(text.to_owned())), place.base.to_owned()),
            Origin::Url(reference) => {
                let address = url::join(place.base, reference);
                (place.linked(&address), address)
            }
        };
        let Some(sheet) = sheet else { return };
        for import in &sheet.imports {
            let Some(left) = imports_left.checked_sub(1) else { break };
            *imports_left = left;
            self.add_with_imports(scope, Place { base: &base, ..place }, Origin::Url(import), imports_left);
        }
        if !sheet.is_empty() {
            self.sheets.entry(scope).or_default().push(sheet);
        }
    }

    /// Sets what the cascade gives each element. The pointer and the focus are taken to be on `target`.
    pub fn apply(&self, dom: &mut Dom, target: Option<NodeId>) {
        let relations = Relations::new(dom, &self.hosts, target);
        let hosted: FxHashMap<NodeId, Scope> = self.hosts.iter().map(|(scope, host)| (*host, *scope)).collect();
        let mut caches = SelectorCaches::default();
        let mut effects = Vec::new();
        for node in dom.nodes().filter(|node| dom.kind(*node) == Kind::Element) {
            let mut ranked = Vec::new();
            let rank = |declaration: &Declaration, source, (layer, specificity), sheet, order| {
                (
                    Rank { important: declaration.important, source, layer, specificity, sheet, order },
                    declaration.effect,
                )
            };
            let scopes = [(Some(dom.facts(node).scope), Source::Sheet), (hosted.get(&node).copied(), Source::Inside)];
            for (scope, source) in scopes.into_iter().filter_map(|(scope, source)| Some((scope?, source))) {
                for (at, sheet) in self.sheets.get(&scope).into_iter().flatten().enumerate() {
                    for (order, rule) in sheet.candidates(dom, node, source == Source::Inside) {
                        if relations.matches(&rule.selector, node, scope, &mut caches) {
                            ranked.push(rank(
                                &rule.declaration,
                                source,
                                (rule.layer, rule.selector.specificity()),
                                at,
                                order,
                            ));
                        }
                    }
                }
            }
            let inline = dom.attribute(node, "style").map(sheet::inline).unwrap_or_default();
            ranked.extend(inline.iter().enumerate().map(|(order, it)| rank(it, Source::Attribute, (0, 0), 0, order)));
            for is_display in [true, false] {
                let rivals = ranked.iter().filter(|(_, effect)| matches!(effect, Effect::Display(_)) == is_display);
                effects.extend(rivals.max_by_key(|(rank, _)| *rank).map(|(_, effect)| (node, *effect)));
            }
        }
        for (node, effect) in effects {
            match effect {
                Effect::Display(display) => dom.facts_mut(node).display = display,
                Effect::Visible(visible) => dom.facts_mut(node).visible = visible,
            }
        }
    }
}

impl Place<'_> {
    fn viewport(&self) -> Viewport {
        self.trace.snapshots.list()[self.snapshot].viewport.unwrap_or(DEFAULT_VIEWPORT)
    }

    /// The sheet at an address: as a script last changed it, or else as it was served.
    fn linked(&self, address: &str) -> Option<Rc<Sheet>> {
        let overrides = self.trace.snapshots.history(self.snapshot);
        let overrides =
            overrides.map_while(|snapshot| snapshot.sheet_overrides.iter().find(|sheet| sheet.url == address));
        let changed = overrides.filter_map(|sheet| sheet.entry.clone()).next().map(Body::Entry);
        let body = changed.as_ref().or_else(|| {
            let mut served =
                self.trace.requests.iter().filter(|request| request.url == address && request.status == 200);
            served.rfind(|request| !matches!(request.response_body, Body::Absent)).map(|request| &request.response_body)
        })?;
        let (Body::Entry(identity) | Body::Inline(identity)) = body else { return None };
        self.cached(identity, || self.trace.body_text(body))
    }

    fn cached(&self, identity: &str, text: impl FnOnce() -> Option<String>) -> Option<Rc<Sheet>> {
        let viewport = self.viewport();
        let key = FxBuildHasher.hash_one((identity, viewport.width.to_bits(), viewport.height.to_bits()));
        let mut sheets = self.trace.snapshots.sheets.borrow_mut();
        if let Some(sheet) = sheets.get(&key) {
            return Some(sheet.clone());
        }
        Some(sheets.entry(key).or_insert(Rc::new(Sheet::parse(&text()?, viewport))).clone())
    }
}
