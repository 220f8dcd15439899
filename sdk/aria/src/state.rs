//! States and values.

use std::fmt;

use crate::role::{is_cell, is_control};
use crate::{NodeId, Page, collapse};

/// A state with a third value.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, PartialEq)]
#[allow(missing_docs)]
pub enum Toggle {
    #[default]
    Off,
    On,
    Mixed,
}

impl Toggle {
    /// Reads `true`, `mixed` or anything else.
    pub fn from_aria(value: &str) -> Self {
        match value.trim().to_ascii_lowercase().as_str() {
            "true" => Self::On,
            "mixed" => Self::Mixed,
            _ => Self::Off,
        }
    }
}

/// A node's states. They print as ` [checked] [disabled]`, or as nothing.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
#[allow(missing_docs)]
pub struct States {
    /// What a field takes, where its role does not tell: `password`, `date`, `file` and so on.
    pub input: Option<&'static str>,
    /// A password field is not empty.
    pub filled: bool,
    pub level: Option<u32>,
    pub checked: Toggle,
    pub pressed: Toggle,
    pub expanded: Option<bool>,
    pub selected: bool,
    pub current: bool,
    /// `ascending` or `descending`.
    pub sorted: Option<&'static str>,
    pub disabled: bool,
    pub readonly: bool,
    pub required: bool,
    pub invalid: bool,
    pub busy: bool,
    pub modal: bool,
}

impl fmt::Display for States {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(level) = self.level {
            write!(out, " [level={level}]")?;
        }
        let flags = [
            (self.filled, "filled"),
            (self.checked == Toggle::On, "checked"),
            (self.checked == Toggle::Mixed, "checked=mixed"),
            (self.pressed == Toggle::On, "pressed"),
            (self.pressed == Toggle::Mixed, "pressed=mixed"),
            (self.expanded == Some(true), "expanded"),
            (self.expanded == Some(false), "collapsed"),
            (self.selected, "selected"),
            (self.current, "current"),
            (self.disabled, "disabled"),
            (self.readonly, "readonly"),
            (self.required, "required"),
            (self.invalid, "invalid"),
            (self.busy, "busy"),
            (self.modal, "modal"),
        ];
        let set = flags.into_iter().filter_map(|(set, word)| set.then_some(word));
        self.input.into_iter().chain(self.sorted).chain(set).try_for_each(|word| write!(out, " [{word}]"))
    }
}

impl Page<'_> {
    /// A node's states.
    pub fn states(&self, node: NodeId) -> States {
        let (dom, role, input) = (self.dom(), self.role(node), self.input_type(node));
        let is_field = matches!(dom.tag(node), "input" | "select" | "textarea");
        let aria = |name| dom.is(node, name, "true");
        let toggle = |name| dom.attribute(node, name).map_or(Toggle::Off, Toggle::from_aria);
        let other_than_false = |name| dom.attribute(node, name).is_some_and(|value| !matches!(value, "" | "false"));
        let checked = dom.facts(node).checked.unwrap_or_else(|| dom.has(node, "checked"));
        States {
            input: match input {
                _ if self.is_password(node) => Some("password"),
                "color" | "date" | "datetime-local" | "file" | "month" | "time" | "week" => Some(input),
                _ => None,
            },
            filled: self.is_password(node) && !self.field_value(node).is_empty(),
            level: self.level(node, role),
            checked: match toggle("aria-checked") {
                Toggle::Mixed => Toggle::Mixed,
                _ if matches!(input, "checkbox" | "radio") => Toggle::from_aria(if checked { "true" } else { "" }),
                stated => stated,
            },
            pressed: toggle("aria-pressed"),
            expanded: match dom.parent(node) {
                Some(details) if dom.tag(node) == "summary" => Some(dom.is_open(details)),
                _ => (aria("aria-expanded") || dom.is(node, "aria-expanded", "false")).then(|| aria("aria-expanded")),
            },
            selected: aria("aria-selected") || self.is_selected_option(node),
            current: other_than_false("aria-current"),
            sorted: ["ascending", "descending"].into_iter().find(|way| is_cell(role) && dom.is(node, "aria-sort", way)),
            disabled: self.is_disabled(node, role),
            readonly: aria("aria-readonly") || (is_field && dom.has(node, "readonly")),
            required: aria("aria-required") || (is_field && dom.has(node, "required")),
            invalid: other_than_false("aria-invalid"),
            busy: aria("aria-busy"),
            modal: aria("aria-modal") || dom.facts(node).modal,
        }
    }

    /// What a field or gauge holds. A password field gives nothing.
    pub fn value(&self, node: NodeId) -> Option<String> {
        let dom = self.dom();
        let attribute = |name| dom.attribute(node, name).map(str::to_owned);
        match (dom.tag(node), self.role(node)) {
            _ if self.is_password(node) => None,
            ("select", _) => Some(self.chosen_options(node)),
            (tag, "meter" | "progressbar" | "scrollbar" | "slider" | "spinbutton") => attribute("aria-valuetext")
                .or_else(|| (tag == "input").then(|| self.field_value(node)))
                .or_else(|| attribute("aria-valuenow"))
                .or_else(|| attribute("value")),
            ("input" | "textarea", "combobox" | "searchbox" | "textbox") => Some(self.field_value(node)),
            (_, "searchbox" | "textbox") => Some(self.text(node)),
            // In the older pattern, a combobox wraps its field and its list.
            (_, "combobox") if !dom.subtree(node).skip(1).take(200).any(|inner| is_control(self.role(inner))) => {
                Some(self.text(node))
            }
            _ => None,
        }
    }

    /// Whether a node is a password field, even one that is showing its text.
    pub fn is_password(&self, node: NodeId) -> bool {
        let purpose = || self.dom().attribute(node, "autocomplete").unwrap_or_default();
        self.dom().tag(node) == "input" && (self.input_type(node) == "password" || purpose().contains("-password"))
    }

    fn field_value(&self, node: NodeId) -> String {
        let dom = self.dom();
        match &dom.facts(node).value {
            Some(live) => live.to_string(),
            None if dom.tag(node) == "textarea" => self.raw_text(node),
            None => dom.attribute(node, "value").unwrap_or_default().to_owned(),
        }
    }

    fn is_selected_option(&self, node: NodeId) -> bool {
        let dom = self.dom();
        dom.tag(node) == "option" && dom.facts(node).selected.unwrap_or_else(|| dom.has(node, "selected"))
    }

    fn chosen_options(&self, select: NodeId) -> String {
        let dom = self.dom();
        let options = || dom.subtree(select).filter(|&node| dom.tag(node) == "option");
        let mut chosen: Vec<_> = options().filter(|&option| self.is_selected_option(option)).collect();
        if chosen.is_empty() && !self.is_list_select(select) {
            chosen.extend(options().next().filter(|&first| dom.facts(first).selected.is_none()));
        }
        let label = |option| dom.attribute(option, "label").map_or_else(|| collapse(&self.raw_text(option)), collapse);
        chosen.into_iter().map(label).collect::<Vec<_>>().join(", ")
    }

    fn level(&self, node: NodeId, role: &str) -> Option<u32> {
        let dom = self.dom();
        let stated = || dom.attribute(node, "aria-level")?.trim().parse().ok();
        match role {
            "heading" => stated().or_else(|| dom.tag(node).strip_prefix('h')?.parse().ok()).or(Some(2)),
            "treeitem" => stated(),
            _ => None,
        }
    }

    fn is_disabled(&self, node: NodeId, role: &str) -> bool {
        let (dom, context) = (self.dom(), self.context(node));
        let natively = match dom.tag(node) {
            "button" | "input" | "select" | "textarea" => dom.has(node, "disabled") || context.in_disabled_fieldset,
            "fieldset" | "optgroup" | "option" => dom.has(node, "disabled"),
            _ => false,
        };
        natively || dom.is(node, "aria-disabled", "true") || (context.aria_disabled && is_control(role))
    }
}
