//! A live page as the accessibility engine sees it, and the way back from its nodes to the browser's.

use std::collections::HashMap;

use tabscope_aria::{Dom, NodeId, Page};
use tabscope_sdk::browser::{FrameInfo, RefNode};
use tabscope_sdk::prelude::*;

use super::feed::Feed;
use super::snapshot::Snapshot;
use super::unseen;
use crate::not_visible;

/// Where a node came from.
#[derive(Clone, Copy, Default)]
pub struct Origin {
    /// An index into the tab's frames.
    pub frame: usize,
    /// Its `backendNodeId`.
    pub node: i64,
    /// The page listens for clicks on it, or the pointer becomes a hand there.
    pub reacts: bool,
}

pub struct View<'a> {
    pub page: Page<'a>,
    pub title: String,
    /// Why a frame element shows no content.
    pub closed_frames: HashMap<NodeId, String>,
    frames: Vec<FrameInfo>,
    origins: Vec<Origin>,
}

impl<'a> View<'a> {
    /// With `clickables`, whatever reacts to clicks counts as a control.
    pub fn new(snapshot: &'a Snapshot, clickables: bool) -> Result<Self> {
        Self::build(snapshot, &|feed| {
            unseen::mark_modals(snapshot.tab, feed);
            unseen::add_internals(snapshot.tab, feed);
            if clickables {
                feed.mark_clickables();
            }
        })
    }

    /// The page by its markup and layout alone, without modality or element internals, after `adjust` has had its way.
    pub fn of_markup(snapshot: &'a Snapshot, adjust: fn(&mut Dom)) -> Result<Self> {
        Self::build(snapshot, &|feed| adjust(&mut feed.dom))
    }

    fn build(snapshot: &'a Snapshot, finish: &dyn Fn(&mut Feed<'a>)) -> Result<Self> {
        let mut feed = Feed::new(snapshot.tab.info().frames);
        let main = snapshot.main.parse()?;
        feed.add_process(&main, None);
        for remote in &snapshot.remote {
            let Some(owner) = feed.frame_element(remote.info.parent.as_deref(), remote.owner) else { continue };
            match remote.content.as_ref().map(|content| content.parse()) {
                Some(Ok(captured)) => feed.add_process(&captured, Some(owner)),
                Some(Err(_)) => feed.close_frame(owner, "not answering"),
                None => feed.withhold_frame(owner, &remote.info),
            }
        }
        finish(&mut feed);
        let Feed { dom, origins, frames, closed_frames, .. } = feed;
        let document = main.documents.first();
        Ok(Self {
            page: Page::new(dom),
            title: document.map_or("", |document| main.str(document.title)).to_owned(),
            closed_frames,
            frames,
            origins,
        })
    }

    pub fn origin(&self, node: NodeId) -> Origin {
        self.origins[node.index()]
    }

    pub fn frame(&self, node: NodeId) -> &FrameInfo {
        &self.frames[self.origin(node).frame]
    }

    /// The node of an element, if it is part of what the page shows.
    pub fn node_of(&self, element: &Element) -> Result<Option<NodeId>> {
        let (frame, wanted) = (&element.frame().info().id, element.node()?);
        Ok(self.page.dom().nodes().find(|&node| self.origin(node).node == wanted && self.frame(node).id == *frame))
    }

    pub fn ref_node(&self, node: NodeId, meaning: String) -> RefNode {
        RefNode { frame: self.frame(node).id.clone(), node: self.origin(node).node, meaning }
    }

    /// The node of an element that a tool was asked to read.
    pub fn rendered(&self, element: &Element) -> Result<NodeId> {
        let node = self.node_of(element)?.filter(|&node| self.page.is_rendered(node));
        node.ok_or_else(|| not_visible(element))
    }
}
