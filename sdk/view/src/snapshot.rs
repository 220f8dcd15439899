//! Taking a tab's DOM from the browser: one `DOMSnapshot` for each process that shows a part of it.

use std::borrow::Cow;

use serde::Deserialize;
use tabscope_sdk::browser::{FrameInfo, Response};
use tabscope_sdk::prelude::*;

/// The computed styles of each box, in the order of [`Style`].
const STYLES: [&str; 4] = ["display", "visibility", "content-visibility", "cursor"];
/// How long a frame in a process of its own may keep the rest of the page waiting.
const FRAME_WAIT_MS: u64 = 1500;

#[derive(Clone, Copy)]
pub enum Style {
    Display,
    Visibility,
    ContentVisibility,
    Cursor,
}

/// The browser's answers, unread.
pub struct Snapshot<'t> {
    pub tab: &'t Tab,
    pub main: Response,
    /// Parents come before their children.
    pub remote: Vec<RemoteFrame>,
}

/// A frame in another process than its parent.
pub struct RemoteFrame {
    pub info: FrameInfo,
    /// The `backendNodeId` of its element.
    pub owner: i64,
    /// Nothing, if policy withholds it.
    pub content: Option<Response>,
}

impl<'t> Snapshot<'t> {
    pub fn take(tab: &'t Tab) -> Result<Self> {
        let capture = |frame: &Frame| frame.command("DOMSnapshot.captureSnapshot", json!({ "computedStyles": STYLES }));
        let main = tab.send_one(capture(&tab.main_frame()))?;
        main.check()?;

        let (mut frames, mut commands) = (Vec::new(), Vec::new());
        for info in tab.info().frames.into_iter().filter(|frame| frame.id == frame.process_root) {
            let Some(frame) = tab.frame(&info.id) else { continue };
            let Some(parent) = frame.parent().filter(|parent| parent.info().withheld.is_none()) else { continue };
            commands.push(parent.command("DOM.getFrameOwner", json!({ "frameId": info.id })));
            commands.extend(info.withheld.is_none().then(|| capture(&frame)));
            frames.push(info);
        }
        let answers = if commands.is_empty() { Vec::new() } else { tab.send_all(commands, Some(FRAME_WAIT_MS))? };
        let mut answers = answers.into_iter();
        let remote = frames.into_iter().filter_map(|info| {
            let owner = answers.next()?.parse::<Value>();
            let content = if info.withheld.is_none() { answers.next() } else { None };
            Some(RemoteFrame { owner: owner.ok()?["backendNodeId"].as_i64()?, info, content })
        });
        Ok(Self { tab, main, remote: remote.collect() })
    }
}

/// The result of `DOMSnapshot.captureSnapshot`.
#[derive(Deserialize)]
pub struct Captured<'a> {
    pub documents: Vec<Document>,
    #[serde(borrow)]
    strings: Vec<Text<'a>>,
}

/// Serde borrows a `Cow` only where it is a field.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An index into the strings, or -1 for an empty one.
pub type StringIndex = i32;

impl<'a> Captured<'a> {
    pub fn str(&self, index: StringIndex) -> &str {
        self.strings.get(index as usize).map_or("", |text| &text.0)
    }

    pub fn text(&self, index: StringIndex) -> Cow<'a, str> {
        self.strings.get(index as usize).map_or(Cow::Borrowed(""), |text| text.0.clone())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub frame_id: StringIndex,
    pub title: StringIndex,
    pub nodes: Nodes,
    pub layout: Layout,
}

/// The nodes of the flat tree in document order, as columns.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Nodes {
    pub parent_index: Vec<i32>,
    pub node_type: Vec<u8>,
    pub node_name: Vec<StringIndex>,
    pub node_value: Vec<StringIndex>,
    pub backend_node_id: Vec<i64>,
    pub attributes: Vec<Vec<StringIndex>>,
    pub shadow_root_type: Sparse,
    pub text_value: Sparse,
    pub input_value: Sparse,
    pub input_checked: Sparse,
    pub option_selected: Sparse,
    pub content_document_index: Sparse,
    pub is_clickable: Sparse,
}

/// A column that few nodes have a value in.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sparse {
    index: Vec<usize>,
    value: Vec<i32>,
}

impl Sparse {
    pub fn has(&self, node: usize) -> bool {
        self.index.binary_search(&node).is_ok()
    }

    pub fn get(&self, node: usize) -> Option<i32> {
        self.value.get(self.index.binary_search(&node).ok()?).copied()
    }
}

/// The boxes, as columns. A node may have several, or none.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    pub node_index: Vec<usize>,
    pub styles: Vec<Vec<StringIndex>>,
    pub text: Vec<StringIndex>,
}
