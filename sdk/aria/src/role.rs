//! Roles: the one that an element states, or else the one that its markup implies.

use crate::{Kind, NodeId, Page};

#[rustfmt::skip]
const ROLES: [&str; 83] = [
    "alert", "alertdialog", "application", "article", "banner", "blockquote", "button", "caption", "cell", "checkbox",
    "code", "columnheader", "combobox", "comment", "complementary", "contentinfo", "definition", "deletion", "dialog",
    "document", "emphasis", "feed", "figure", "form", "generic", "grid", "gridcell", "group", "heading", "img",
    "insertion", "link", "list", "listbox", "listitem", "log", "main", "mark", "marquee", "math", "menu", "menubar",
    "menuitem", "menuitemcheckbox", "menuitemradio", "meter", "navigation", "none", "note", "option", "paragraph",
    "progressbar", "radio", "radiogroup", "region", "row", "rowgroup", "rowheader", "scrollbar", "search", "searchbox",
    "separator", "slider", "spinbutton", "status", "strong", "subscript", "suggestion", "superscript", "switch", "tab",
    "table", "tablist", "tabpanel", "term", "textbox", "time", "timer", "toolbar", "tooltip", "tree", "treegrid",
    "treeitem",
];

/// Whether a person operates things of that role.
pub fn is_control(role: &str) -> bool {
    is_labelled_by_content(role)
        || matches!(role, "combobox" | "listbox" | "searchbox" | "slider" | "spinbutton" | "textbox")
}

/// The controls whose content is their name.
fn is_labelled_by_content(role: &str) -> bool {
    role.starts_with("menuitem")
        || matches!(role, "button" | "checkbox" | "link" | "option" | "radio" | "switch" | "tab" | "treeitem")
}

pub(crate) fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "columnheader" | "gridcell" | "rowheader")
}

pub(crate) fn is_named_by_content(role: &str) -> bool {
    is_labelled_by_content(role) || is_cell(role) || matches!(role, "heading" | "row" | "tooltip")
}

/// Whether the content of something with that role stays out of the names of its ancestors.
pub(crate) fn keeps_its_content(role: &str) -> bool {
    #[rustfmt::skip]
    const CONTAINERS: [&str; 35] = [
        "alert", "alertdialog", "application", "article", "banner", "blockquote", "combobox", "complementary",
        "contentinfo", "dialog", "document", "feed", "figure", "form", "grid", "group", "iframe", "img", "listbox",
        "log", "main", "marquee", "menu", "menubar", "navigation", "note", "progressbar", "radiogroup", "search",
        "status", "tablist", "tabpanel", "timer", "toolbar", "tree",
    ];
    CONTAINERS.binary_search(&role).is_ok()
}

fn known(token: &str) -> Option<&'static str> {
    match token.to_ascii_lowercase().as_str() {
        "presentation" => Some("none"),
        "image" => Some("img"),
        "directory" => Some("list"),
        "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => Some("link"),
        token => ROLES.binary_search(&token).ok().map(|index| ROLES[index]),
    }
}

impl Page<'_> {
    /// A node's ARIA role. Beyond those there are `text` and `iframe`.
    pub fn role(&self, node: NodeId) -> &'static str {
        match self.dom().kind(node) {
            Kind::Text => return "text",
            Kind::Document | Kind::ShadowRoot => return "none",
            Kind::Element => {}
        }
        match self.stated_role(node) {
            Some("none") if self.is_focusable(node) || self.has_author_name(node) => self.implied_role(node),
            Some("region") if !self.has_author_name(node) => self.implied_role(node),
            Some(role) => role,
            None => self.implied_role(node),
        }
    }

    /// The `type` of an input element, in lower case. Empty for other nodes.
    pub fn input_type(&self, node: NodeId) -> &'static str {
        #[rustfmt::skip]
        const TYPES: [&str; 21] = [
            "button", "checkbox", "color", "date", "datetime-local", "email", "file", "hidden", "image", "month",
            "number", "password", "radio", "range", "reset", "search", "submit", "tel", "time", "url", "week",
        ];
        if self.dom().tag(node) != "input" {
            return "";
        }
        let stated = self.dom().attribute(node, "type").unwrap_or_default();
        TYPES.into_iter().find(|kind| kind.eq_ignore_ascii_case(stated)).unwrap_or("text")
    }

    /// Whether a node is the outermost of a region that can be edited.
    pub(crate) fn is_editing_host(&self, node: NodeId) -> bool {
        self.context(node).editable && self.dom().parent(node).is_some_and(|parent| !self.context(parent).editable)
    }

    fn stated_role(&self, node: NodeId) -> Option<&'static str> {
        self.dom().attribute(node, "role")?.split_ascii_whitespace().find_map(known)
    }

    fn has_author_name(&self, node: NodeId) -> bool {
        let dom = self.dom();
        dom.attribute(node, "aria-label").is_some_and(|label| !label.trim().is_empty())
            || self.referenced(node, "aria-labelledby").next().is_some()
    }

    fn is_focusable(&self, node: NodeId) -> bool {
        let dom = self.dom();
        match dom.tag(node) {
            "button" | "input" | "select" | "textarea" => !dom.has(node, "disabled"),
            "a" if dom.has(node, "href") => true,
            _ => dom.has(node, "tabindex"),
        }
    }

    fn implied_role(&self, node: NodeId) -> &'static str {
        let dom = self.dom();
        let context = self.context(node);
        match dom.tag(node) {
            _ if self.is_editing_host(node) => "textbox",
            "a" | "area" if dom.has(node, "href") || dom.has(node, "xlink:href") || dom.has(node, "onclick") => "link",
            "article" => "article",
            "aside" => "complementary",
            "blockquote" => "blockquote",
            "button" => "button",
            "caption" => "caption",
            "code" => "code",
            "dd" => "definition",
            "del" | "s" => "deletion",
            "address" | "details" | "fieldset" | "hgroup" | "optgroup" => "group",
            "dfn" | "dt" => "term",
            "dialog" => "dialog",
            "em" => "emphasis",
            "figure" => "figure",
            "footer" if !context.sectioned => "contentinfo",
            "form" => "form",
            "frame" | "iframe" => "iframe",
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
            "header" if !context.sectioned => "banner",
            "hr" => "separator",
            "img" if dom.attribute(node, "alt") == Some("") && !self.has_author_name(node) => "none",
            "img" => "img",
            "input" => self.input_role(node),
            "ins" => "insertion",
            "li" if dom.parent(node).and_then(|list| self.stated_role(list)).is_some_and(|role| role != "list") => {
                "none"
            }
            "li" => "listitem",
            "main" => "main",
            "mark" => "mark",
            "math" => "math",
            "menu" | "ol" | "ul" => "list",
            "meter" => "meter",
            "nav" => "navigation",
            "option" => "option",
            "output" => "status",
            "p" => "paragraph",
            "progress" => "progressbar",
            "search" => "search",
            "section" if self.has_author_name(node) => "region",
            "select" if self.is_list_select(node) => "listbox",
            "select" => "combobox",
            "strong" => "strong",
            "sub" => "subscript",
            "summary" if dom.parent(node).is_some_and(|parent| dom.tag(parent) == "details") => "button",
            "sup" => "superscript",
            "svg" if self.has_author_name(node) || dom.child_tagged(node, "title").is_some() => "img",
            "table" => "table",
            "tbody" | "td" | "tfoot" | "th" | "thead" | "tr" => self.table_part_role(node),
            "textarea" => "textbox",
            "time" => "time",
            _ => "generic",
        }
    }

    pub(crate) fn is_list_select(&self, select: NodeId) -> bool {
        let size = self.dom().attribute(select, "size").and_then(|size| size.trim().parse::<u32>().ok());
        size.map_or(self.dom().has(select, "multiple"), |size| size > 1)
    }

    fn input_role(&self, node: NodeId) -> &'static str {
        match self.input_type(node) {
            "button" | "file" | "image" | "reset" | "submit" => "button",
            "checkbox" => "checkbox",
            "radio" => "radio",
            "range" => "slider",
            "hidden" => "none",
            "email" | "number" | "search" | "tel" | "text" | "url"
                if self.referenced(node, "list").next().is_some() =>
            {
                "combobox"
            }
            "number" => "spinbutton",
            "search" => "searchbox",
            _ => "textbox",
        }
    }

    fn table_part_role(&self, node: NodeId) -> &'static str {
        let dom = self.dom();
        let table = self.context(node).table.and_then(|table| self.stated_role(table));
        match dom.tag(node) {
            _ if table == Some("none") => "none",
            "tr" => "row",
            "td" if matches!(table, Some("grid" | "treegrid")) => "gridcell",
            "td" => "cell",
            "th" if dom.is(node, "scope", "col") => "columnheader",
            "th" if dom.is(node, "scope", "row") => "rowheader",
            "th" => {
                let mut following = std::iter::successors(dom.next_sibling(node), |&cell| dom.next_sibling(cell));
                let next = following.find(|&cell| dom.kind(cell) == Kind::Element);
                if next.is_some_and(|cell| dom.tag(cell) == "td") { "rowheader" } else { "columnheader" }
            }
            _ => "rowgroup",
        }
    }
}
