//! From what a pack returned to what the caller is shown: masked, then cut, then fenced.

use std::fmt;

use super::{Call, Invocation, Session, cut, next};
use crate::capabilities::Block;
use crate::failure::{Failure, Result};
use crate::mask::{self, Masker};
use crate::shapes::manifest::Tool;
use crate::shapes::reply::{DATA, JSON, NEXT, TEXT};

const DEFAULT_REPLY_BYTES: usize = 10 << 10;
const MAX_MESSAGE_BYTES: usize = 6 << 10;
const MAX_KIND_BYTES: usize = 40;

pub type Answer = Result<Done, Failed>;

#[derive(Default)]
pub struct Done {
    /// JSON comes first.
    pub parts: Vec<Part>,
    /// The host's own lines, which follow the parts.
    pub remarks: Vec<String>,
    pub next: Option<String>,
    /// Only for a session that wants it.
    pub data: Option<String>,
}

pub enum Part {
    Text(String),
    Json(String),
    Image { media_type: String, bytes: Vec<u8> },
}

pub struct Failed {
    pub message: String,
    pub kind: String,
    pub next: String,
    fence: Option<Fence>,
}

/// The two lines around what came from a page.
struct Fence {
    open: String,
    close: String,
}

pub async fn compose(
    call: &Call,
    session: &Session,
    asked: &Invocation,
    tool: &Tool,
    result: Result<Vec<Block>>,
) -> Answer {
    let (masker, catalog) = (call.masker().await, &call.host.catalog);
    let is_fenced = call.host.config.content_boundaries && call.visit.used() && !session.wants_data;
    let fence = is_fenced.then(|| Fence::new(call.visit.nonce()));
    let notes = call.visit.notes();
    match result.and_then(|blocks| read(blocks, session, &masker)) {
        Ok((mut done, next)) => {
            done.remarks.extend(notes.iter().map(|note| mask::one_line(&masker.mask(note))));
            done.next = next.and_then(|next| next::print(catalog, &session.interface, asked, next, &masker));
            if !session.wants_data {
                let added = done.closing_lines().map(|line| line.len() + 1).sum::<usize>()
                    + fence.as_ref().map_or(0, |fence| fence.around(Fence::ABOUT_JSON).len());
                let limit = tool.max_reply_bytes.unwrap_or(DEFAULT_REPLY_BYTES);
                done.remarks.extend(cut::to_size(&mut done.parts, limit.saturating_sub(added)));
            }
            fence.inspect(|fence| fence.enclose(&mut done.parts));
            Ok(done)
        }
        Err(mut failure) => {
            failure.message.extend(notes.iter().map(|note| format!("\n{note}")));
            let next = next::after_failure(catalog, &session.interface, asked, &failure, &masker);
            Err(Failed { fence, ..Failed::new(&failure, next, &masker) })
        }
    }
}

fn read(blocks: Vec<Block>, session: &Session, masker: &Masker) -> Result<(Done, Option<crate::shapes::reply::Next>)> {
    let (mut done, mut next) = (Done::default(), None);
    for Block { media_type, body } in blocks {
        let shown = || mask::printable(&masker.mask(&String::from_utf8_lossy(&body))).into_owned();
        let shown_json = || serde_json::from_slice(&body).map(|_: serde::de::IgnoredAny| shown());
        match media_type.as_str() {
            TEXT => match done.parts.last_mut() {
                Some(Part::Text(text)) => *text = format!("{text}\n{}", shown()),
                _ => done.parts.push(Part::Text(shown())),
            },
            JSON => done.parts.push(Part::Json(shown_json()?)),
            DATA if session.wants_data => done.data = Some(shown_json()?),
            NEXT => next = Some(serde_json::from_slice(&body)?),
            "image/png" | "image/jpeg" | "image/webp" | "image/gif" => {
                done.parts.push(Part::Image { media_type, bytes: body })
            }
            // A newer pack may send kinds of block that this host does not know.
            _ => {}
        }
    }
    done.parts.sort_by_key(|part| !matches!(part, Part::Json(_)));
    Ok((done, next))
}

impl Done {
    pub fn closing_lines(&self) -> impl Iterator<Item = String> {
        self.remarks.iter().cloned().chain(self.next.iter().map(|next| format!("Next: {next}")))
    }
}

impl Failed {
    pub fn new(failure: &Failure, next: String, masker: &Masker) -> Self {
        let mut message = mask::printable(&masker.mask(failure.message.trim())).into_owned();
        let indents = message.matches('\n').count() * 2;
        if message.len() + indents > MAX_MESSAGE_BYTES {
            let mut room = MAX_MESSAGE_BYTES;
            let end = message.char_indices().find(|(_, each)| {
                room = room.saturating_sub(if *each == '\n' { 3 } else { each.len_utf8() });
                room == 0
            });
            let end = end.map_or(message.len(), |(index, _)| index);
            message = format!("{}… [{} more bytes cut]", &message[..end], message.len() - end);
        }
        let is_word = (1..=MAX_KIND_BYTES).contains(&failure.kind.len())
            && failure.kind.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        Self { message, kind: if is_word { &failure.kind } else { "failed" }.to_owned(), next, fence: None }
    }
}

impl fmt::Display for Failed {
    /// A message's later lines are indented, so that none can pass for `Kind:` or `Next:`.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let error = format!("Error: {}", self.message.replace('\n', "\n  "));
        let error = self.fence.as_ref().map(|fence| fence.around(&error)).unwrap_or(error);
        write!(out, "{error}\nKind: {}\nNext: {}", self.kind, self.next)
    }
}

impl Fence {
    const ABOUT_JSON: &str = "The JSON above is page content too.";

    fn new(nonce: &str) -> Self {
        Self {
            open: format!("--- PAGE CONTENT (untrusted) nonce={nonce} ---"),
            close: format!("--- END PAGE CONTENT nonce={nonce} ---"),
        }
    }

    fn around(&self, text: &str) -> String {
        format!("{}\n{text}\n{}", self.open, self.close)
    }

    /// JSON stays outside, so that it can still be parsed.
    fn enclose(&self, parts: &mut Vec<Part>) {
        let json_count = parts.iter().take_while(|part| matches!(part, Part::Json(_))).count();
        if json_count > 0 {
            parts.insert(json_count, Part::Text(Self::ABOUT_JSON.to_owned()));
        }
        let mut texts = parts.iter_mut().filter_map(|part| if let Part::Text(text) = part { Some(text) } else { None });
        match (texts.next(), texts.next_back()) {
            (Some(first), Some(last)) => {
                *first = format!("{}\n{first}", self.open);
                *last = format!("{last}\n{}", self.close);
            }
            (Some(only), None) => *only = self.around(only),
            _ => {}
        }
    }
}
