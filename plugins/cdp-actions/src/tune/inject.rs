//! `inject`: the caller's own CSS or script in a page.

use serde::{Deserialize, Serialize};
use tabscope_sdk::browser::{Command, TabOperation};
use tabscope_sdk::prelude::*;

use super::not_applied;
use crate::look::{counted, quoted};

const KEY: &str = "injections";
const STYLESHEET: &str = include_str!("stylesheet.js");

#[derive(Args)]
pub struct Inject {
    /// CSS to add.
    css: Option<String>,
    /// JavaScript to run.
    script: Option<String>,
    /// Also inject it into later documents, before their own scripts.
    persist: bool,
    /// An injection's number, or "all".
    remove: Option<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct Ledger {
    /// Numbers are not used twice.
    issued: u32,
    injections: Vec<Injection>,
}

#[derive(Deserialize, Serialize)]
pub struct Injection {
    id: u32,
    is_css: bool,
    excerpt: String,
    /// The mark of the only document that has it, unless it persists.
    document: Option<u64>,
}

impl Ledger {
    fn load(tab: &Tab) -> Result<Self> {
        let mut ledger: Self = tab.load(KEY)?.unwrap_or_default();
        let present = tab.info().document_mark;
        ledger.injections.retain(|injection| injection.document.is_none_or(|document| document == present));
        Ok(ledger)
    }
}

/// Add CSS or a script to the page, or remove one. With no argument, list them.
#[tool(script)]
pub fn inject(tab: &Tab, args: Inject) -> Result<Reply> {
    tab.take_turn(None)?;
    let mut ledger = Ledger::load(tab)?;
    let mut lines = Vec::new();
    if let Some(which) = &args.remove {
        lines.push(remove(tab, &mut ledger, which)?);
        tab.store(KEY, &ledger)?;
    }
    for (source, is_css) in [(&args.css, true), (&args.script, false)] {
        if let Some(source) = source {
            lines.push(add(tab, &mut ledger, source, is_css, args.persist)?);
            tab.store(KEY, &ledger)?;
        }
    }
    if lines.is_empty() {
        lines.push(counted(ledger.injections.len(), "injection"));
        lines.extend(ledger.injections.iter().map(|Injection { id, is_css, excerpt, document }| {
            format!(
                "{id} {} {excerpt}{}",
                if *is_css { "css" } else { "script" },
                if document.is_none() { " [persists]" } else { "" }
            )
        }));
    }
    Ok(Reply::text(lines.join("\n")))
}

pub fn in_force(tab: &Tab) -> Result<Vec<Injection>> {
    Ok(Ledger::load(tab)?.injections)
}

fn add(tab: &Tab, ledger: &mut Ledger, source: &str, is_css: bool, persist: bool) -> Result<String> {
    let id = ledger.issued + 1;
    let (done, for_later) = if is_css {
        let rules = set_sheet(tab, id, Some(source))?;
        let rules = rules.ok_or_else(|| not_applied(tab, "the page did not keep the style sheet".to_owned()))?;
        if rules == 0 {
            set_sheet(tab, id, None)?;
            return Err(Error::invalid(format!(
                "{} has no valid CSS rule, such as p {{ color: red }}",
                quoted(source, 80)
            )));
        }
        (format!("Added {}", counted(rules, "CSS rule")), format!("({STYLESHEET})({id}, {})", json!(source)))
    } else {
        let params = json!({ "expression": source, "objectGroup": tab.info().object_group });
        tab.send_one(Command::new("Runtime.evaluate", params))?.evaluated::<Value>()?;
        ("Ran the script".to_owned(), source.to_owned())
    };
    if persist {
        set_init_script(tab, id, Some(for_later))?;
    }
    let document = (!persist).then(|| tab.info().document_mark);
    ledger.issued = id;
    ledger.injections.push(Injection { id, is_css, excerpt: quoted(source, 80), document });
    Ok(format!("{done} as injection {id}, for {}", if persist { "this and later documents" } else { "this document" }))
}

fn remove(tab: &Tab, ledger: &mut Ledger, which: &str) -> Result<String> {
    let removed: Vec<_> =
        ledger.injections.extract_if(.., |one| which == "all" || one.id.to_string() == which).collect();
    if removed.is_empty() && which != "all" {
        let list = Next::tool("inject").with("target", tab.id());
        return Err(Error::not_found(format!("this document has no injection {}", quoted(which, 40))).next(list));
    }
    for injection in &removed {
        if injection.document.is_none() {
            set_init_script(tab, injection.id, None)?;
        }
        if injection.is_css && set_sheet(tab, injection.id, None)?.is_some() {
            return Err(not_applied(tab, format!("the page still has injection {}", injection.id)));
        }
    }
    let caveat =
        if removed.iter().all(|one| one.is_css) { "" } else { "; what a script has done stays until a reload" };
    Ok(format!("Removed {}{caveat}", counted(removed.len(), "injection")))
}

fn set_sheet(tab: &Tab, id: u32, css: Option<&str>) -> Result<Option<usize>> {
    tab.main_frame().call_isolated(STYLESHEET, (id, css))
}

fn set_init_script(tab: &Tab, id: u32, source: Option<String>) -> Result<Value> {
    tab.perform(&TabOperation::InitScript { name: format!("injection {id}"), source })
}
