//! Finding on a live page what a Playwright selector means.

mod css;
mod parse;
mod roles;
mod scan;

use tabscope_sdk::browser::{Command, Object, World};
use tabscope_sdk::prelude::*;
use tabscope_view::Snapshot;

pub use self::parse::Selector;
use self::parse::{Part, Wanted};
pub use self::roles::identify;

/// The kind of failure for a selector that must fit one element, and fits more.
pub const AMBIGUOUS: &str = "ambiguous";

impl Selector {
    /// The array of the elements that it matches now, in the isolated world. None while a frame on the way is missing.
    pub fn resolve<'t>(&self, tab: &'t Tab) -> Result<Option<Object<'t>>> {
        tab.refresh()?;
        let snapshot = (!self.roles.is_empty()).then(|| Snapshot::take(tab)).transpose()?;
        let view = snapshot.as_ref().map(roles::view).transpose()?;
        let mut frame = tab.main_frame();
        let mut stretches = self.parts.split(|part| *part == Part::EnterFrame).peekable();
        while let Some(parts) = stretches.next() {
            let (mut roles, mut nodes) = (Vec::new(), Vec::new());
            for role in &self.roles {
                let fitting = view.as_ref().map(|view| roles::fitting(view, &frame.info().id, role));
                let (ids, names): (Vec<_>, Vec<_>) = fitting.into_iter().flatten().unzip();
                let pattern = role.name.as_ref().filter(|name| matches!(name, Wanted::Pattern(..)));
                roles.push(json!({ "first": nodes.len(), "names": names, "pattern": pattern }));
                nodes.extend(ids);
            }
            let mut arguments = vec![json!(parts), roles.into()];
            arguments.extend(objects(&frame, &nodes)?.iter().map(|object| json!(object)));
            let found = frame.global(World::Isolated).call_for_object(script!("query.js", "css.js"), arguments)?;
            let found = found.ok_or_else(|| Error::new("stale-ref", "the page changed while it was being read"))?;
            if stretches.peek().is_none() {
                return Ok(Some(found));
            }
            let Some(inner) = frame_within(&found)? else { break };
            frame = inner;
        }
        Ok(None)
    }
}

/// The first of the elements found. With `strict`, there may be no other.
pub fn one_of<'t>(found: &Object<'t>, strict: bool) -> Result<Option<Object<'t>>> {
    let pick = "function (strict) { if (strict && this.length > 1) throw String(this.length); return this[0] }";
    found.call_for_object(pick, (strict,)).map_err(|error| match error.is("script-error") {
        true => Error::new(AMBIGUOUS, format!("the locator matches {error} elements, where it must match one")),
        false => error,
    })
}

fn frame_within<'t>(owners: &Object<'t>) -> Result<Option<Frame<'t>>> {
    let Some(owner) = one_of(owners, true)? else { return Ok(None) };
    let described: Value = owner.frame().send("DOM.describeNode", json!({ "objectId": owner.id() }))?;
    let frame = described["node"]["frameId"].as_str().and_then(|id| owner.frame().tab().frame(id));
    match frame.as_ref().and_then(|frame| frame.info().withheld.as_ref()) {
        Some(why) => Err(Error::new("policy", format!("its frame is withheld: {why}"))),
        None => Ok(frame),
    }
}

/// Resolves many nodes in one round trip.
fn objects<'t>(frame: &Frame<'t>, nodes: &[i64]) -> Result<Vec<Object<'t>>> {
    if nodes.is_empty() {
        return Ok(Vec::new());
    }
    let group = frame.tab().info().object_group;
    let resolve = |node| Command {
        world: Some(World::Isolated),
        ..frame.command("DOM.resolveNode", json!({ "backendNodeId": node, "objectGroup": group }))
    };
    let resolved = frame.tab().send_all(nodes.iter().map(resolve).collect(), None)?;
    let gone = || Error::new("stale-ref", "an element left the page");
    resolved.iter().map(|it| Object::from_remote(frame, &it.parse::<Value>()?["object"]).ok_or_else(gone)).collect()
}
