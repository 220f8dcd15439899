//! A tab's frames: where each one is, which session serves it, and its script contexts.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::browser::reach::{Reach, host_of, origin_of};
use crate::failure::{Failure, Result};
use crate::shapes::browser::FrameInfo;

/// The main frame first, and each parent before its children.
#[derive(Default)]
pub struct Frames(Vec<Frame>);

#[derive(Clone, Default)]
pub struct Frame {
    pub id: String,
    pub parent: Option<String>,
    pub session: String,
    pub url: String,
    name: String,
    /// The registrable domain, else the host. Empty where the document takes its parent's.
    site: String,
    /// What the page's scripts count as, which for `about:blank` is whoever made it.
    origin: String,
    /// On a session's top frame: the origins of all frames that its document has had in that session. Node ids,
    /// request ids and events are shared by a session, and outlast a frame.
    housed: BTreeSet<String>,
    /// By the name of the world. The page's own has the empty name.
    pub contexts: HashMap<String, Context>,
}

#[derive(Clone)]
pub struct Context {
    pub id: i64,
    /// Unlike `id`, this cannot come to mean a context of a later document.
    pub unique_id: String,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Frame {
    pub fn inherits_origin(&self) -> bool {
        self.url.is_empty() || self.url.starts_with("about:") || self.url.starts_with("data:")
    }
}

impl Frames {
    /// A tab's main frame has the tab's id, so this much is known even of a page that never answers.
    pub fn new(tab: &str, url: String) -> Self {
        Self(vec![Frame { id: tab.to_owned(), site: host_of(&url), url, ..Frame::default() }])
    }

    pub fn main(&self) -> &Frame {
        &self.0[0]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Frame> {
        self.0.iter()
    }

    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.0.iter().find(|frame| frame.id == id)
    }

    fn get_mut(&mut self, id: &Value) -> Option<&mut Frame> {
        self.0.iter_mut().find(|frame| *id == frame.id)
    }

    /// The top frame of a session.
    pub fn root_of(&self, session: &str) -> Option<&Frame> {
        self.0.iter().find(|frame| frame.session == session)
    }

    /// Notes which session serves a frame. It is added if its parent is known.
    pub fn place(&mut self, id: &Value, parent: &Value, session: &str) -> Option<&mut Frame> {
        if self.get_mut(id).is_none() {
            let parent = self.get_mut(parent)?.id.clone();
            self.0.push(Frame { id: text(id), parent: Some(parent), ..Frame::default() });
        }
        let frame = self.get_mut(id)?;
        if frame.session != session {
            frame.session = session.to_owned();
            frame.contexts.clear();
        }
        Some(frame)
    }

    /// Takes the result of `Page.getFrameTree`.
    pub fn load_tree(&mut self, session: &str, tree: &Value) {
        self.load(session, &tree["frame"]);
        for child in tree["childFrames"].as_array().into_iter().flatten() {
            self.load_tree(session, child);
        }
    }

    fn load(&mut self, session: &str, described: &Value) {
        if described["parentId"].is_null() && self.0[0].session == session {
            self.0[0].id = text(&described["id"]);
        }
        let Some(frame) = self.place(&described["id"], &described["parentId"], session) else { return };
        frame.url = match described["unreachableUrl"].as_str() {
            Some(failed) => failed.to_owned(),
            // A frame that has not begun to load says ":".
            None => text(&described["url"]).trim_start_matches(':').to_owned() + &text(&described["urlFragment"]),
        };
        frame.name = text(&described["name"]);
        frame.site = Some(text(&described["domainAndRegistry"]))
            .filter(|site| !site.is_empty())
            .unwrap_or_else(|| host_of(&frame.url));

        let has_own_content = described["unreachableUrl"].is_null() && !frame.inherits_origin();
        let origin = has_own_content.then(|| origin_of(&frame.url));
        let Some(root) = self.0.iter_mut().find(|frame| frame.session == session) else { return };
        if described["id"] == root.id {
            root.housed.clear();
        } else {
            root.housed.extend(origin);
        }
    }

    pub fn on_event(&mut self, session: &str, method: &str, params: &Value) -> Option<()> {
        match method {
            "Page.frameAttached" => drop(self.place(&params["frameId"], &params["parentFrameId"], session)),
            "Page.frameNavigated" => {
                // Frames restored from the back-forward cache can be announced before their parent.
                if params["type"] != "BackForwardCacheRestore" {
                    self.remove_below(params["frame"]["id"].as_str()?);
                }
                self.load(session, &params["frame"]);
            }
            "Page.navigatedWithinDocument" => self.get_mut(&params["frameId"])?.url = text(&params["url"]),
            // A frame that moves to another process is detached too, as a "swap".
            "Page.frameDetached" if params["reason"] == "remove" => {
                let id = params["frameId"].as_str()?;
                self.remove_below(id);
                self.0.retain(|frame| frame.id != id || frame.parent.is_none());
            }
            "Runtime.executionContextCreated" => {
                let context = &params["context"];
                let frame = self.get_mut(&context["auxData"]["frameId"]).filter(|frame| frame.session == session)?;
                let is_page = context["auxData"]["isDefault"] == true;
                if is_page {
                    frame.origin = text(&context["origin"]);
                }
                let world = if is_page {
                    String::new()
                } else {
                    Some(text(&context["name"])).filter(|name| !name.is_empty())?
                };
                frame
                    .contexts
                    .insert(world, Context { id: context["id"].as_i64()?, unique_id: text(&context["uniqueId"]) });
            }
            "Runtime.executionContextDestroyed" => {
                let gone = &params["executionContextUniqueId"];
                self.0.iter_mut().for_each(|frame| frame.contexts.retain(|_, context| *gone != context.unique_id));
            }
            "Runtime.executionContextsCleared" => {
                self.0.iter_mut().filter(|frame| frame.session == session).for_each(|frame| frame.contexts.clear());
            }
            _ => {}
        }
        Some(())
    }

    /// Drops a session's frames, all but its top one.
    pub fn remove_below_in(&mut self, session: &str) {
        let root = self.root_of(session).map(|root| root.id.clone());
        self.0.retain(|frame| frame.session != session || Some(&frame.id) == root.as_ref());
    }

    fn remove_below(&mut self, id: &str) {
        let mut removed = vec![id.to_owned()];
        self.0.retain(|frame| {
            let is_below = frame.parent.as_ref().is_some_and(|parent| removed.contains(parent));
            removed.extend(is_below.then(|| frame.id.clone()));
            !is_below
        });
    }

    /// Drops the frames of a session that has ended, unless another has taken them over.
    pub fn remove_session(&mut self, session: &str) {
        if let Some(root) = self.root_of(session).filter(|root| root.parent.is_some()).map(|root| root.id.clone()) {
            self.remove_below(&root);
            self.0.retain(|frame| frame.id != root);
        }
    }

    fn lineage<'f>(&'f self, frame: &'f Frame) -> impl Iterator<Item = &'f Frame> {
        std::iter::successors(Some(frame), |frame| self.get(frame.parent.as_ref()?))
    }

    /// What policy needs to know of where a frame is now.
    pub fn whereabouts(&self, frame: &Frame) -> Whereabouts {
        let place = |frame: &Frame| {
            let address = match (frame.inherits_origin(), frame.origin.starts_with("http")) {
                (true, true) => &frame.origin,
                (true, false) if frame.parent.is_some() => return None,
                _ => &frame.url,
            };
            Some((address.clone(), self.is_cross_site(frame)))
        };
        let neighbours = self.root_of(&frame.session).map(|root| root.housed.clone()).unwrap_or_default();
        Whereabouts { lineage: self.lineage(frame).filter_map(place).collect(), neighbours }
    }

    /// Input and pictures go by position and focus, so they reach every frame of a tab, in whatever process.
    pub fn check_all_granted(&self, reach: &Reach) -> Result<()> {
        match self.0.iter().find(|frame| !frame.inherits_origin() && !reach.is_granted(&frame.url)) {
            Some(frame) => Err(Failure::policy(ungranted_frame(&origin_of(&frame.url)))),
            None => Ok(()),
        }
    }

    fn is_cross_site(&self, frame: &Frame) -> bool {
        let site = self.lineage(frame).map(|frame| &frame.site).find(|site| !site.is_empty());
        site.is_some_and(|site| *site != self.main().site)
    }

    pub fn refusal(&self, frame: &Frame, reach: &Reach) -> Option<String> {
        self.whereabouts(frame).refusal(reach)
    }

    pub fn describe(&self, reach: &Reach) -> Vec<FrameInfo> {
        let describe = |frame: &Frame| {
            let withheld = self.refusal(frame, reach);
            FrameInfo {
                id: frame.id.clone(),
                parent: frame.parent.clone(),
                url: if withheld.is_some() { origin_of(&frame.url) } else { frame.url.clone() },
                name: if withheld.is_some() { String::new() } else { frame.name.clone() },
                process_root: self.root_of(&frame.session).unwrap_or(frame).id.clone(),
                cross_site: self.is_cross_site(frame),
                withheld,
            }
        };
        self.0.iter().map(describe).collect()
    }
}

#[derive(Default, PartialEq)]
pub struct Whereabouts {
    /// The address of a frame and of each above it, with whether that one is cross-site.
    lineage: Vec<(String, bool)>,
    /// The origins that cannot be kept apart from it.
    neighbours: BTreeSet<String>,
}

impl Whereabouts {
    pub fn refusal(&self, reach: &Reach) -> Option<String> {
        let own = self.lineage.iter().find_map(|(address, is_cross_site)| {
            reach.refusal(address).or_else(|| is_cross_site.then(|| reach.cross_site_refusal(address))?)
        });
        own.or_else(|| Some(ungranted_frame(self.neighbours.iter().find(|origin| !reach.is_granted(origin))?)))
    }
}

fn ungranted_frame(origin: &str) -> String {
    format!("the page embeds {origin}, which is not among the origins that plugins.toml grants to the pack")
}
