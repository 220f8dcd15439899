//! Text in which what comes from a frame of another site is fenced off.

use tabscope_sdk::browser::FrameInfo;
use tabscope_sdk::prelude::*;

use super::origin_of;

pub struct Fenced {
    nonce: String,
    text: String,
    open: Option<String>,
}

impl Fenced {
    /// About what one pair of fences takes.
    pub const BYTES: usize = 180;

    pub fn new(tab: &Tab) -> Self {
        Self { nonce: tab.info().nonce, text: String::new(), open: None }
    }

    /// The origin to name on the fence around a frame's content, if it needs one.
    pub fn origin(frame: &FrameInfo) -> Option<&str> {
        frame.cross_site.then(|| origin_of(&frame.url))
    }

    /// Adds a line, inside a fence for that origin if there is one.
    pub fn push(&mut self, origin: Option<&str>, line: &str) {
        self.move_to(origin);
        self.text.extend([line, "\n"]);
    }

    pub fn finish(mut self) -> String {
        self.move_to(None);
        self.text.pop();
        self.text
    }

    fn move_to(&mut self, origin: Option<&str>) {
        if self.open.as_deref() == origin {
            return;
        }
        if self.open.is_some() {
            self.text += &format!("--- END FRAME CONTENT nonce={} ---\n", self.nonce);
        }
        if let Some(origin) = origin {
            self.text += &format!("--- FRAME CONTENT (untrusted) origin={origin} nonce={} ---\n", self.nonce);
        }
        self.open = origin.map(str::to_owned);
    }
}
