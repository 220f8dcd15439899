//! What a page has in place of the element that a locator did not find.

use tabscope_aria::{Dom, Kind, Node, NodeId, Page, Tree};
use trace_model::json;
use trace_model::sort_by_number;

use crate::show::{line, page_text};

/// From this likeness on, a candidate is probably the element that was meant.
const CLOSE: f64 = 0.6;
/// Below this, one is worth naming only if it has the wanted role.
const LOOSE: f64 = 0.35;
const SHOWN: usize = 3;
const COMPARED_BYTES: usize = 120;

/// What the last part of a selector asks for.
#[derive(Debug, PartialEq)]
pub enum Wanted {
    Role { role: String, name: String },
    Label(String),
    Text(String),
    Attribute { name: String, value: String },
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Closeness {
    /// One of several that have the wanted role, or a faint likeness.
    Loose,
    /// The only one that has the wanted role.
    Sole,
    Close,
    /// What was asked for, but hidden or out of the locator's reach.
    Exact,
}

pub struct Candidate {
    /// Such as `button "Proceed to payment"`.
    pub description: String,
    pub closeness: Closeness,
    pub source: Option<NodeId>,
}

impl Wanted {
    pub fn of(selector: &str) -> Option<Self> {
        let narrows = |part: &&str| {
            ["nth=", "visible=", "internal:describe", "internal:has"].iter().any(|it| part.starts_with(it))
        };
        let part = selector.rsplit(" >> ").find(|part| !narrows(part))?;
        let (engine, body) = part.split_once('=').filter(|(engine, _)| !engine.contains('[')).unwrap_or(("css", part));
        let attribute = |text: &str| {
            let (name, value) = text.split_once('=')?;
            Some(Self::Attribute { name: name.to_owned(), value: literal(value) })
        };
        match engine.trim_start_matches("internal:") {
            "role" => Some(Self::Role {
                role: body.split('[').next()?.to_owned(),
                name: body.split_once("[name=").map(|(_, name)| literal(name)).unwrap_or_default(),
            }),
            "label" => Some(Self::Label(literal(body))),
            "text" => Some(Self::Text(literal(body))),
            "testid" | "attr" => attribute(body.strip_prefix('[')?),
            "id" | "data-testid" | "data-test-id" | "data-test" => attribute(part),
            "css" => {
                if let Some((_, text)) = body.split_once("text(") {
                    return Some(Self::Text(literal(text)));
                }
                if let Some((_, last)) = body.rsplit_once('[').filter(|_| body.ends_with(']')) {
                    return attribute(last);
                }
                let last = body.rsplit([' ', '>']).next()?.split(':').next()?;
                let (name, value) = last
                    .rsplit_once('#')
                    .map(|(_, id)| ("id", id))
                    .or(last.rsplit_once('.').map(|(_, it)| ("class", it)))?;
                Some(Self::Attribute { name: name.into(), value: value.split('.').next()?.into() })
            }
            _ => None,
        }
    }

    /// Such as `button "Checkout"`.
    pub fn describe(&self) -> String {
        match self {
            Self::Role { role, name } if name.is_empty() => line(role, 40),
            Self::Role { role, name } => format!("{} \"{}\"", line(role, 40), line(name, 120)),
            Self::Label(label) => format!("field labelled \"{}\"", line(label, 120)),
            Self::Text(text) => format!("text \"{}\"", line(text, 120)),
            Self::Attribute { name, value } => format!("element with {}=\"{}\"", line(name, 40), line(value, 120)),
        }
    }

    /// The best few candidates, best first.
    pub fn candidates(&self, outline: &Tree, page: Option<&Page>) -> Vec<Candidate> {
        let mut scored = match self {
            Self::Attribute { name, value } => page.map(|page| by_attribute(page, name, value)).unwrap_or_default(),
            Self::Role { name: text, .. } | Self::Label(text) | Self::Text(text) => {
                let hidden = page.and_then(|page| self.hidden_match(page, text));
                hidden.map(|candidate| (1.0, candidate)).into_iter().chain(self.by_name(outline, page, text)).collect()
            }
        };
        sort_by_number(&mut scored, |(likeness, candidate)| -(f64::from(candidate.closeness as u8) * 2.0 + likeness));
        scored.dedup_by(|(_, one), (_, other)| one.description == other.description);
        let best = scored.first().map(|(_, candidate)| candidate.closeness);
        scored.into_iter().map(|(_, it)| it).filter(|candidate| Some(candidate.closeness) == best).take(SHOWN).collect()
    }

    fn is_of_kind(&self, role: &str) -> bool {
        match self {
            Self::Role { role: wanted, .. } => role == wanted || (wanted == "img" && role == "image"),
            Self::Label(_) => matches!(
                role,
                "checkbox"
                    | "combobox"
                    | "listbox"
                    | "radio"
                    | "searchbox"
                    | "slider"
                    | "spinbutton"
                    | "switch"
                    | "textbox"
            ),
            _ => false,
        }
    }

    fn by_name(&self, outline: &Tree, page: Option<&Page>, text: &str) -> Vec<(f64, Candidate)> {
        let of_kind = outline.nodes.iter().filter(|node| self.is_of_kind(&node.role)).count();
        let rate = |node: &Node| {
            let (likeness, same_kind) = (likeness(text, &node.name), self.is_of_kind(&node.role));
            let any_kind = matches!(self, Self::Text(_));
            let in_frame = page.zip(node.source).is_some_and(|(page, source)| is_in_frame(page.dom(), source));
            let closeness = match likeness {
                1.0 if (same_kind || any_kind) && in_frame => Closeness::Exact,
                // It is there as asked, so it is the rest of the locator that failed.
                1.0 if (same_kind || any_kind) && node.name == text => Closeness::Loose,
                CLOSE.. if same_kind || any_kind || (node.control && likeness > 0.9) => Closeness::Close,
                _ if same_kind && of_kind == 1 => Closeness::Sole,
                _ if same_kind || (any_kind && likeness >= LOOSE) => Closeness::Loose,
                _ => return None,
            };
            let description =
                format!("{}{}", node.line(&page_text, None), if in_frame { " inside an iframe" } else { "" });
            Some((likeness, Candidate { description, closeness, source: node.source }))
        };
        outline.nodes.iter().filter_map(rate).collect()
    }

    fn hidden_match(&self, page: &Page, text: &str) -> Option<Candidate> {
        let dom = page.dom();
        let Self::Role { role, .. } = self else { return None };
        let hidden = dom.nodes().filter(|node| dom.kind(*node) == Kind::Element && page.is_hidden(*node));
        let source = hidden.filter(|node| page.role(*node) == role).find(|node| {
            let content: String = dom.subtree(*node).take(50).map(|inner| dom.content(inner)).collect();
            text.is_empty() || likeness(text, dom.attribute(*node, "aria-label").unwrap_or(content.trim())) == 1.0
        })?;
        let description = format!("one that is hidden by {}", start_tag(dom, hider(page, source)));
        Some(Candidate { description, closeness: Closeness::Exact, source: Some(source) })
    }
}

fn by_attribute(page: &Page, name: &str, wanted: &str) -> Vec<(f64, Candidate)> {
    let dom = page.dom();
    let rate = |node: NodeId| {
        let value = dom.attribute(node, name)?;
        let likeness = match name {
            "class" => value.split_ascii_whitespace().map(|class| likeness(wanted, class)).reduce(f64::max)?,
            _ => likeness(wanted, value),
        };
        let in_frame = likeness >= LOOSE && is_in_frame(dom, node);
        let closeness = match likeness {
            1.0 if in_frame => Closeness::Exact,
            // Names of one family, such as row-1 and row-2, are alike without being meant.
            CLOSE..1.0 if !wanted.ends_with(|letter: char| letter.is_ascii_digit()) => Closeness::Close,
            LOOSE.. => Closeness::Loose,
            _ => return None,
        };
        let description = format!("{}{}", start_tag(dom, node), if in_frame { " inside an iframe" } else { "" });
        Some((likeness, Candidate { description, closeness, source: Some(node) }))
    };
    dom.nodes().filter_map(rate).collect()
}

/// The outermost element that keeps a hidden one from being seen.
pub fn hider(page: &Page, node: NodeId) -> NodeId {
    let dom = page.dom();
    dom.ancestors(node).take_while(|ancestor| page.is_hidden(*ancestor)).last().unwrap_or(node)
}

/// Such as `<div id="menu" class="closed">`.
pub fn start_tag(dom: &Dom, node: NodeId) -> String {
    let attributes = dom.attributes(node).filter(|(name, _)| *name != "value" && !name.starts_with("on")).take(5);
    let attributes = attributes.map(|(name, value)| match value {
        "" => format!(" {}", line(name, 40)),
        _ => format!(" {}=\"{}\"", line(name, 40), line(value, 60)),
    });
    format!("<{}{}>", line(dom.tag(node), 40), attributes.collect::<String>())
}

fn is_in_frame(dom: &Dom, node: NodeId) -> bool {
    dom.ancestors(node).any(|ancestor| matches!(dom.tag(ancestor), "iframe" | "frame"))
}

/// The text of a quoted value, of a pattern, or of a bare one.
fn literal(text: &str) -> String {
    match text.as_bytes().first() {
        Some(b'"') => {
            json::string_end(text.as_bytes(), 0).map_or(text.into(), |end| json::unquote(&text[..end]).into_owned())
        }
        Some(quote @ (b'\'' | b'/')) => text[1..].split(char::from(*quote)).next().unwrap_or_default().to_owned(),
        _ => text.trim_end_matches(']').to_owned(),
    }
}

/// From 0 to 1: the greater of how few letters differ and how many words are shared.
fn likeness(wanted: &str, found: &str) -> f64 {
    let [wanted, found] = [wanted, found].map(|text| text[..text.floor_char_boundary(COMPARED_BYTES)].to_lowercase());
    let [some, others]: [Vec<_>; 2] = [&wanted, &found]
        .map(|text| text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect());
    if some.is_empty() || others.is_empty() {
        return 0.0;
    }
    let shared = some.iter().filter(|word| others.contains(word)).count();
    let by_words = 0.95 * (2 * shared) as f64 / (some.len() + others.len()) as f64;
    strsim::normalized_levenshtein(&wanted, &found).max(by_words.min(0.95))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn selectors_say_what_they_want() {
        let attribute = |name: &str, value: &str| Some(Wanted::Attribute { name: name.into(), value: value.into() });
        let button = Wanted::Role { role: "button".into(), name: "Say \"hi\"".into() };
        assert_eq!(Wanted::of(r#"form >> internal:role=button[name="Say \"hi\""i] >> nth=0"#), Some(button));
        assert_eq!(Wanted::of(r#"internal:testid=[data-testid="pay"s]"#), attribute("data-testid", "pay"));
        assert_eq!(Wanted::of("main > button#pay.big:visible"), attribute("id", "pay"));
        assert_eq!(Wanted::of("input[name='city']"), attribute("name", "city"));
        assert_eq!(Wanted::of("li:has-text('Tea')"), Some(Wanted::Text("Tea".into())));
        assert_eq!(Wanted::of("xpath=//a"), None);
    }

    #[test]
    fn small_changes_are_close() {
        assert!(likeness("Sign in", "Sign In now") >= CLOSE && likeness("Checkout", "Check out") >= CLOSE);
        assert!(likeness("Checkout", "Proceed to payment") < LOOSE);
    }
}
