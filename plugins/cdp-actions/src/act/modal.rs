//! Closing a modal without taking up what it offers.

use tabscope_sdk::browser::World;
use tabscope_sdk::prelude::*;

use super::aftermath::Aftermath;
use super::click::{self, How};
use super::keys::Chord;
use super::locate::{describe, until};
use super::{on, press};

/// Whole labels that only close or decline, the safest first. "Cancel subscription" is not among them.
const CLOSERS: &str = "close|close dialog|close modal|close popup|close window|×|✕|✖|x|dismiss|閉じる|关闭|닫기|schließen|fermer|\
    cerrar|chiudi|fechar|no thanks|no thank you|not now|maybe later|later|skip|cancel|キャンセル|reject all|decline";
/// Long enough for a closing animation.
const CLOSE_LIMIT_MS: u64 = 1200;

/// Close the modal on top by its close button or Escape, never by accepting it.
#[tool(input)]
pub fn dismiss_modal(tab: &Tab) -> Result<Reply> {
    let mut seen = Aftermath::begin(tab, false)?;
    let page = tab.main_frame();
    let modal = page.global(World::Isolated).call_for_object(script!("top_modal.js"), ())?;
    let modal = modal.ok_or_else(|| Error::new("no-modal", "no modal is open").next(on(tab, "perceive")))?;
    let modal = Element::new("the modal".into(), modal);
    let name = describe(&modal)?;
    let has_closed = || {
        until(tab, CLOSE_LIMIT_MS, || {
            Ok((!modal.isolated().call::<bool>(include_str!("scripts/is_shown.js"), ())?).then_some(()))
        })
    };

    if let Some(button) = closer(&modal)? {
        let done = click::deliver(&mut seen, &button, &How::default())?;
        seen.check_unhindered(&done)?;
        if has_closed()?.is_some() {
            return Ok(Reply::text(format!("Dismissed {name}. {done}")));
        }
    }
    let done = press::deliver(&mut seen, &page, &Chord::parse("Escape")?, "Escape")?;
    seen.check_unhindered(&done)?;
    match has_closed()? {
        Some(()) => Ok(Reply::text(format!("Dismissed {name} with Escape"))),
        None => Err(Error::new(
            "modal-not-dismissed",
            format!("{name} is still open: no button only closes it, and Escape does not"),
        )
        .next(on(tab, "perceive"))),
    }
}

fn closer<'t>(modal: &Element<'t>) -> Result<Option<Element<'t>>> {
    let buttons =
        modal.isolated().call_for_object(script!("buttons_in.js"), ())?.map(|array| array.items()).transpose()?;
    let mut ranked = Vec::new();
    for button in buttons.into_iter().flatten().map(|button| Element::new("its close button".into(), button)) {
        let described = describe(&button)?;
        let label = described.1.to_lowercase().replace([',', '.', '!'], "");
        let is_close_icon = label.is_empty() && described.to_string().to_lowercase().contains("close");
        let rank = CLOSERS.split('|').position(|closer| closer == label).or(is_close_icon.then_some(0));
        ranked.extend(rank.map(|rank| (rank, button)));
    }
    Ok(ranked.into_iter().min_by_key(|(rank, _)| *rank).map(|(_, button)| button))
}
