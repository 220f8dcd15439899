//! The rules of a stylesheet that set `display` or `visibility`.

use cssparser::{ParseError, Parser, Token};
use rustc_hash::FxHashMap;
use selectors::parser::{Component, Selector};
use tabscope_aria::{Display, Dom, NodeId};

use super::matching::{Css, parse_selectors};
use super::media::{self, Match};
use crate::Viewport;

const NO_LAYER: u32 = u32::MAX;

/// None gives the property back to the browser's default, or to the parent.
#[derive(Clone, Copy)]
pub(super) enum Effect {
    Display(Option<Display>),
    Visible(Option<bool>),
}

#[derive(Clone, Copy)]
pub(super) struct Declaration {
    pub effect: Effect,
    pub important: bool,
}

pub(super) struct Rule {
    pub selector: Selector<Css>,
    pub declaration: Declaration,
    pub layer: u32,
}

#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) imports: Vec<String>,
    rules: Vec<Rule>,
    /// Rules by an id, class or tag that their subject must have. The others are under the empty name.
    by_name: FxHashMap<String, Vec<usize>>,
}

/// What encloses the rules that are being read.
#[derive(Clone, Copy)]
struct Enclosure {
    layer: u32,
    condition: Match,
}

struct Reader<'i> {
    sheet: Sheet,
    viewport: Viewport,
    layers: Vec<&'i str>,
    /// The selectors of the enclosing rules, which are parsed only if they turn out to matter.
    selectors: Vec<&'i str>,
}

impl Sheet {
    pub(super) fn parse(text: &str, viewport: Viewport) -> Self {
        let mut reader = Reader { sheet: Self::default(), viewport, layers: Vec::new(), selectors: Vec::new() };
        reader.block(&mut Parser::new(text), Enclosure { layer: NO_LAYER, condition: Match::Yes });
        reader.sheet
    }

    pub(super) fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub(crate) fn weight(&self) -> usize {
        self.rules.len() * 256
    }

    /// The rules that may match an element, each with its place in the sheet.
    pub(super) fn candidates<'a>(
        &'a self,
        dom: &'a Dom,
        node: NodeId,
        as_host: bool,
    ) -> impl Iterator<Item = (usize, &'a Rule)> {
        let classes = dom.attribute(node, "class").unwrap_or_default().split_ascii_whitespace();
        let names = classes.chain(dom.attribute(node, "id")).chain([dom.tag(node)]).filter(move |_| !as_host);
        names.chain([""]).filter_map(|name| self.by_name.get(name)).flatten().map(|at| (*at, &self.rules[*at]))
    }

    fn add(&mut self, rule: Rule) {
        let names = rule.selector.iter().filter_map(|part| match part {
            Component::ID(name) | Component::Class(name) => Some((0, name)),
            Component::LocalName(tag) => Some((1, &tag.lower_name)),
            _ => None,
        });
        let name = names.min_by_key(|(rarity, _)| *rarity).map_or("", |(_, name)| name.as_ref());
        self.by_name.entry(name.to_owned()).or_default().push(self.rules.len());
        self.rules.push(rule);
    }
}

impl<'i> Reader<'i> {
    /// Reads rules and declarations alike, since nesting lets either stand in any block.
    fn block(&mut self, input: &mut Parser<'i>, enclosure: Enclosure) {
        while !input.is_exhausted() {
            input.skip_whitespace();
            let start = input.position();
            let opens_block = loop {
                match input.next() {
                    Ok(Token::CurlyBracketBlock) => break true,
                    Ok(Token::Semicolon) | Err(_) => break false,
                    Ok(_) => {}
                }
            };
            let head = input.slice_from(start).trim_end_matches(['{', ';']).trim();
            if opens_block {
                self.rule(head, input, enclosure);
            } else {
                self.statement(head, enclosure);
            }
        }
    }

    fn rule(&mut self, head: &'i str, input: &mut Parser<'i>, mut enclosure: Enclosure) {
        let depth = self.selectors.len();
        match at_rule(head) {
            None => self.selectors.push(head),
            Some(("layer", name)) => enclosure.layer = enclosure.layer.min(self.layer(name)),
            Some((name, condition)) => {
                enclosure.condition = enclosure.condition.min(match name {
                    "media" => media::evaluate(condition, self.viewport),
                    "supports" => (!condition.starts_with("not")).into(),
                    "container" | "scope" => Match::Maybe,
                    _ => Match::No,
                });
            }
        }
        if enclosure.condition != Match::No {
            // A block that is nested too deeply is skipped.
            let _ = input.parse_nested_block(|input| {
                self.block(input, enclosure);
                Ok::<_, ParseError<()>>(())
            });
        }
        self.selectors.truncate(depth);
    }

    fn statement(&mut self, text: &'i str, enclosure: Enclosure) {
        match at_rule(text) {
            Some(("layer", names)) => names.split(',').for_each(|name| _ = self.layer(name.trim())),
            Some(("import", rest)) => {
                let mut input = Parser::new(rest);
                if let Ok(address) = input.expect_url_or_string().map(|address| address.to_string())
                    && media::evaluate(&rest[input.position().byte_index()..], self.viewport) != Match::No
                {
                    self.sheet.imports.push(address);
                }
            }
            Some(_) => {}
            None => {
                // Where it is unsure whether a rule applies, an element is better shown than missed.
                let applies = |it: &Declaration| enclosure.condition == Match::Yes || !it.hides();
                let Some(declaration) = Declaration::parse(text).filter(applies) else { return };
                for selector in parse_selectors(&self.selectors) {
                    self.sheet.add(Rule { selector, declaration, layer: enclosure.layer });
                }
            }
        }
    }

    fn layer(&mut self, name: &'i str) -> u32 {
        let known = self.layers.iter().position(|layer| *layer == name && !name.is_empty());
        known.unwrap_or_else(|| {
            self.layers.push(name);
            self.layers.len() - 1
        }) as u32
    }
}

/// An at-rule's name and what follows it.
fn at_rule(text: &str) -> Option<(&str, &str)> {
    let rule = text.strip_prefix('@')?;
    let (name, rest) = rule.split_at(rule.find(|it: char| !it.is_alphanumeric() && it != '-').unwrap_or(rule.len()));
    Some((name, rest.trim()))
}

impl Declaration {
    fn parse(text: &str) -> Option<Self> {
        let (property, value) = text.split_once(':')?;
        let is = |name: &str| property.trim().eq_ignore_ascii_case(name);
        if !is("display") && !is("visibility") {
            return None;
        }
        let mut input = Parser::new(value);
        // A value that is no keyword, such as a variable, at least replaces earlier ones.
        let keyword = input.expect_ident().map(|word| word.to_ascii_lowercase()).unwrap_or_default();
        let effect = match &*keyword {
            "" | "revert" | "revert-layer" if is("display") => Effect::Display(None),
            _ if is("display") => Effect::Display(Some(Display::from_css(&keyword))),
            "hidden" | "collapse" => Effect::Visible(Some(false)),
            "visible" | "initial" => Effect::Visible(Some(true)),
            _ => Effect::Visible(None),
        };
        Some(Self { effect, important: value.contains('!') })
    }

    fn hides(&self) -> bool {
        matches!(self.effect, Effect::Display(Some(Display::None)) | Effect::Visible(Some(false)))
    }
}

/// The declarations of a `style` attribute.
pub(super) fn inline(style: &str) -> Vec<Declaration> {
    style.split(';').filter_map(Declaration::parse).collect()
}
