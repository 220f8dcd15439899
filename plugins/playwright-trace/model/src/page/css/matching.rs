//! Lets the `selectors` crate parse selectors and match them against a [`Dom`].

use std::fmt;

use cssparser::{ParseError, ToCss};
use precomputed_hash::PrecomputedHash;
use rustc_hash::FxHashMap;
use selectors::attr::{AttrSelectorOperation, CaseSensitivity, NamespaceConstraint};
use selectors::bloom::BloomFilter;
use selectors::context::{
    MatchingContext, MatchingForInvalidation, MatchingMode, NeedsSelectorFlags, QuirksMode, SelectorCaches,
};
use selectors::matching::{ElementSelectorFlags, matches_selector};
use selectors::parser::{NonTSPseudoClass, ParseRelative, PseudoElement, Selector, SelectorParseErrorKind};
use selectors::{OpaqueElement, SelectorImpl, SelectorList};
use tabscope_aria::{Dom, Kind, NodeId, Scope};

#[derive(Clone, Debug, Eq, PartialEq)]
pub(super) struct Css;

/// Any name or value in a selector.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(super) struct Name(String);

impl From<&str> for Name {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl ToCss for Name {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        cssparser::serialize_identifier(&self.0, out)
    }
}

impl PrecomputedHash for Name {
    /// Only Bloom filters use it, and none is given.
    fn precomputed_hash(&self) -> u32 {
        0
    }
}

impl PseudoElement for Name {}

impl NonTSPseudoClass for Name {
    fn is_active_or_hover(&self) -> bool {
        matches!(&*self.0, "active" | "hover")
    }

    fn is_user_action_state(&self) -> bool {
        self.is_active_or_hover() || self.0.starts_with("focus")
    }
}

impl SelectorImpl for Css {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Name;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Name;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = Name;
    type PseudoElement = Name;
}

impl selectors::Parser<'_> for Css {
    type Impl = Self;
    type Error = SelectorParseErrorKind;

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<Name, ParseError<Self::Error>> {
        Ok(Name(name.to_ascii_lowercase()))
    }
}

/// The selectors of the innermost of some nested rules. Those of pseudo-elements are left out.
pub(super) fn parse_selectors(nested: &[&str]) -> Vec<Selector<Css>> {
    let mut resolved: Vec<Selector<Css>> = Vec::new();
    for (depth, text) in nested.iter().enumerate() {
        let relative = if depth == 0 { ParseRelative::No } else { ParseRelative::ForNesting };
        let mut lists = cssparser::Parser::new(text)
            .parse_comma_separated_ignoring_errors(|input| SelectorList::parse(&Css, input, relative));
        if depth > 0 {
            let parent = SelectorList::from_iter(resolved.into_iter());
            lists = lists.iter().map(|list| list.replace_parent_selector(&parent)).collect();
        }
        resolved = lists.iter().flat_map(|list| list.slice()).cloned().collect();
        if resolved.is_empty() {
            break;
        }
    }
    resolved
}

/// A DOM whose shadow trees are not flattened yet, with the relations that it lacks.
#[derive(Debug)]
pub(super) struct Relations<'d> {
    dom: &'d Dom<'d>,
    hosts: &'d FxHashMap<Scope, NodeId>,
    previous_elements: Vec<Option<NodeId>>,
    /// The element that was acted on, and its ancestors.
    active: Vec<NodeId>,
}

impl<'d> Relations<'d> {
    pub fn new(dom: &'d Dom<'d>, hosts: &'d FxHashMap<Scope, NodeId>, target: Option<NodeId>) -> Self {
        let mut previous_elements = vec![None; dom.nodes().len()];
        for parent in dom.nodes() {
            let mut previous = None;
            for child in dom.children(parent).filter(|child| dom.kind(*child) == Kind::Element) {
                previous_elements[child.index()] = previous.replace(child);
            }
        }
        let active = target.into_iter().flat_map(|target| [target].into_iter().chain(dom.ancestors(target))).collect();
        Self { dom, hosts, previous_elements, active }
    }

    /// Whether a selector from a sheet of `scope` matches an element.
    pub fn matches(&self, selector: &Selector<Css>, node: NodeId, scope: Scope, caches: &mut SelectorCaches) -> bool {
        let (flags, invalidation) = (NeedsSelectorFlags::No, MatchingForInvalidation::No);
        let mut context =
            MatchingContext::new(MatchingMode::Normal, None, caches, QuirksMode::NoQuirks, flags, invalidation);
        let element = |node| Element { relations: self, node };
        context.current_host = self.hosts.get(&scope).map(|host| selectors::Element::opaque(&element(*host)));
        matches_selector(selector, 0, None, element(node), &mut context)
    }
}

#[derive(Clone, Copy, Debug)]
struct Element<'d> {
    relations: &'d Relations<'d>,
    node: NodeId,
}

impl<'d> Element<'d> {
    fn dom(&self) -> &'d Dom<'d> {
        self.relations.dom
    }

    fn first_element(&self, nodes: impl IntoIterator<Item = NodeId>) -> Option<Self> {
        nodes.into_iter().find(|node| self.dom().kind(*node) == Kind::Element).map(|node| Self { node, ..*self })
    }

    fn parent_is(&self, kind: Kind) -> bool {
        self.dom().parent(self.node).is_some_and(|parent| self.dom().kind(parent) == kind)
    }
}

impl selectors::Element for Element<'_> {
    type Impl = Css;

    fn opaque(&self) -> OpaqueElement {
        OpaqueElement::new(self.dom().facts(self.node))
    }

    fn parent_element(&self) -> Option<Self> {
        self.first_element(self.dom().parent(self.node))
    }

    fn parent_node_is_shadow_root(&self) -> bool {
        self.parent_is(Kind::ShadowRoot)
    }

    fn containing_shadow_host(&self) -> Option<Self> {
        self.first_element(self.relations.hosts.get(&self.dom().facts(self.node).scope).copied())
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.first_element(self.relations.previous_elements[self.node.index()])
    }

    fn next_sibling_element(&self) -> Option<Self> {
        let next = |node: &NodeId| self.dom().next_sibling(*node);
        self.first_element(std::iter::successors(next(&self.node), next))
    }

    fn first_element_child(&self) -> Option<Self> {
        self.first_element(self.dom().children(self.node))
    }

    fn has_local_name(&self, name: &Name) -> bool {
        self.dom().tag(self.node) == name.0
    }

    fn is_same_type(&self, other: &Self) -> bool {
        self.dom().tag(self.node) == self.dom().tag(other.node)
    }

    fn attr_matches(&self, _: &NamespaceConstraint<&Name>, name: &Name, test: &AttrSelectorOperation<&Name>) -> bool {
        // A snapshot has a marker in place of a dialog's `open`.
        let open = (name.0 == "open" && self.dom().facts(self.node).open == Some(true)).then_some("");
        self.dom().attribute(self.node, &name.0).or(open).is_some_and(|value| test.eval_str(value))
    }

    fn match_non_ts_pseudo_class(&self, class: &Name, _: &mut MatchingContext<Css>) -> bool {
        let (dom, node) = (self.dom(), self.node);
        let facts = dom.facts(node);
        match &*class.0 {
            "checked" => facts.checked.or(facts.selected) == Some(true),
            "disabled" | "required" => dom.has(node, &class.0),
            "enabled" => !dom.has(node, "disabled"),
            "open" | "popover-open" => facts.open == Some(true) || dom.has(node, "open"),
            "modal" => facts.modal,
            "placeholder-shown" => dom.has(node, "placeholder") && facts.value.as_deref() == Some(""),
            "link" | "any-link" => self.is_link(),
            "defined" => true,
            "hover" | "focus-within" => self.relations.active.contains(&node),
            "focus" => self.relations.active.first() == Some(&node),
            _ => false,
        }
    }

    fn is_link(&self) -> bool {
        self.dom().tag(self.node) == "a" && self.dom().has(self.node, "href")
    }

    fn is_html_slot_element(&self) -> bool {
        self.dom().tag(self.node) == "slot"
    }

    fn has_id(&self, id: &Name, _: CaseSensitivity) -> bool {
        self.dom().attribute(self.node, "id") == Some(&id.0)
    }

    fn has_class(&self, name: &Name, _: CaseSensitivity) -> bool {
        self.dom()
            .attribute(self.node, "class")
            .is_some_and(|list| list.split_ascii_whitespace().any(|it| it == name.0))
    }

    fn is_empty(&self) -> bool {
        self.dom()
            .children(self.node)
            .all(|child| self.dom().kind(child) == Kind::Text && self.dom().content(child).is_empty())
    }

    fn is_root(&self) -> bool {
        self.parent_is(Kind::Document)
    }

    fn is_html_element_in_html_document(&self) -> bool {
        true
    }

    fn has_namespace(&self, _: &Name) -> bool {
        true
    }

    fn is_pseudo_element(&self) -> bool {
        false
    }

    fn match_pseudo_element(&self, _: &Name, _: &mut MatchingContext<Css>) -> bool {
        false
    }

    fn has_custom_state(&self, _: &Name) -> bool {
        false
    }

    fn imported_part(&self, _: &Name) -> Option<Name> {
        None
    }

    fn is_part(&self, _: &Name) -> bool {
        false
    }

    fn add_element_unique_hashes(&self, _: &mut BloomFilter) -> bool {
        false
    }

    fn apply_selector_flags(&self, _: ElementSelectorFlags) {}
}
