//! How a tool answers.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::types::Block;
use crate::error::to_json;
use crate::shapes::reply::{DATA, JSON, NEXT, TEXT};
use crate::{Next, Result};

/// A tool's answer. The host masks it, then cuts it to size.
#[derive(Clone, Debug, Default)]
pub struct Reply(pub(crate) Vec<Block>);

impl Reply {
    /// An answer in words.
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().and_text(text)
    }

    /// An answer that is shown as JSON.
    pub fn json(value: &impl Serialize) -> Self {
        Self::default().and(JSON, to_json(value))
    }

    /// Adds a block of text.
    pub fn and_text(self, text: impl Into<String>) -> Self {
        self.and(TEXT, text.into())
    }

    /// Adds a picture, such as an `image/png`. The command line saves it and prints its path.
    pub fn and_image(self, media_type: &str, bytes: Vec<u8>) -> Self {
        self.and(media_type, bytes)
    }

    /// Adds the pictures of another reply.
    pub fn and_pictures(mut self, other: Reply) -> Self {
        self.0.extend(other.0.into_iter().filter(|block| block.media_type.starts_with("image/")));
        self
    }

    /// Adds the facts behind a text, which `--json` prints and calling packs read.
    pub fn with_data(self, value: &impl Serialize) -> Self {
        self.and(DATA, to_json(value))
    }

    /// Names the call to make next, such as the one for the following page.
    pub fn next(self, next: impl Into<Next>) -> Self {
        self.and(NEXT, to_json(&next.into()))
    }

    /// The text that a reader would be shown.
    pub fn shown_text(&self) -> String {
        self.bodies([TEXT, JSON]).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n")
    }

    /// The facts of the reply: its data, or its JSON.
    pub fn data<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(serde_json::from_slice(self.bodies([DATA, JSON]).last().unwrap_or(b"null"))?)
    }

    fn bodies(&self, media_types: [&'static str; 2]) -> impl Iterator<Item = &[u8]> {
        self.0.iter().filter(move |block| media_types.contains(&block.media_type.as_str())).map(|block| &block.body[..])
    }

    fn and(mut self, media_type: &str, body: impl Into<Vec<u8>>) -> Self {
        self.0.push(Block { media_type: media_type.to_owned(), body: body.into() });
        self
    }

    pub(crate) fn into_blocks(self) -> Vec<Block> {
        self.0
    }
}
