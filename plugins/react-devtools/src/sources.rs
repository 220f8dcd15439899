//! Where components are defined, and where their JSX was written, in the original files.

use serde::Deserialize;
use tabscope_sdk::browser::SourcePosition;
use tabscope_sdk::prelude::*;
use tabscope_sdk::text::clip;

use crate::agent::React;
use crate::shapes::{Component, noted};

/// Find where a React component is defined: `original` is the file and line to edit.
#[tool(read_only)]
pub fn react_get_component_source(tab: &Tab, Component { uid }: Component) -> Result<Reply> {
    let react = React::new(tab);
    let (frame, name): (_, String) = react.ask_holder(&uid, "definitionName", &json!(uid))?;
    let Some(Definition { served, original }) = definitions(&react, &frame, &[&uid])?.remove(0) else {
        return Ok(Reply::json(&json!({ "source": null })));
    };
    let source =
        json!({ "name": clip(&name, 200), "fileName": served.file, "line": served.line, "column": served.column });
    let unmapped = original.is_none().then(|| "No source map covers this position.".to_owned());
    Ok(noted(json!({ "source": source, "original": original }), unmapped))
}

pub struct Definition {
    served: SourcePosition,
    original: Option<SourcePosition>,
}

impl Definition {
    pub fn best(self) -> SourcePosition {
        self.original.unwrap_or(self.served)
    }
}

/// The definition of each of a frame's components. Hosts, and components that are gone, have none.
pub fn definitions<'t>(react: &React<'t>, frame: &Frame<'t>, uids: &[&str]) -> Result<Vec<Option<Definition>>> {
    let functions = react.ask_for_object(frame, "definitions", &json!(uids))?;
    let served = frame.definitions(&functions.map_or(Ok(Vec::new()), |list| list.items())?)?;
    let mut originals = react.tab.map_sources(served.iter().flatten().cloned().collect())?.into_iter();
    let mut served = served.into_iter();
    let mut next = || Some(Definition { served: served.next()??, original: originals.next().flatten() });
    Ok(uids.iter().map(|_| next()).collect())
}

/// Where JSX was written. React 17 and 18 tell the original place, and 19.1 and later a stack.
#[derive(Clone, Deserialize)]
pub struct Site {
    source: Option<SourcePosition>,
    stack: Option<String>,
}

/// Each site in its original file or, without a source map, in the served one.
pub fn resolve(tab: &Tab, sites: &[Option<&Site>]) -> Result<Vec<Option<SourcePosition>>> {
    let served: Vec<_> = sites.iter().map(|site| caller(site.as_ref()?.stack.as_ref()?)).collect();
    let mut originals = tab.map_sources(served.iter().flatten().cloned().collect())?.into_iter();
    let resolved = sites.iter().zip(served).map(|(site, served)| match served {
        Some(served) => Some(originals.next().flatten().unwrap_or(served)),
        None => site.as_ref()?.source.clone(),
    });
    Ok(resolved.collect())
}

/// `file:line`, for a line of text.
pub fn file_and_line(position: &SourcePosition) -> String {
    format!("{}:{}", clip(&position.file, 300).replace(char::is_control, " "), position.line)
}

/// The position in a stack from which React's element factory, its first frame, was called.
fn caller(stack: &str) -> Option<SourcePosition> {
    let frames =
        stack.lines().skip(1).take_while(|frame| !frame.replace('-', "_").contains("react_stack_bottom_frame"));
    frames.filter_map(position_in).next()
}

/// Reads `at name (url:1:2)` or `at url:1:2`. Both the name and the URL may hold brackets.
fn position_in(frame: &str) -> Option<SourcePosition> {
    let frame = frame.trim().strip_prefix("at ")?;
    let place = match frame.strip_suffix(')') {
        Some(named) => named.split_once(" (")?.1,
        None => frame.strip_prefix("async ").unwrap_or(frame),
    };
    let (place, column) = place.rsplit_once(':')?;
    let (file, line) = place.rsplit_once(':')?;
    Some(SourcePosition { file: file.to_owned(), line: line.parse().ok()?, column: column.parse().ok()? })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(stack: &str) -> Option<(String, u32, u32)> {
        caller(stack).map(|position| (position.file, position.line, position.column))
    }

    #[test]
    fn finds_the_frame_that_wrote_the_jsx() {
        let factory = "    at exports.jsxDEV (http://localhost:5173/react.js?v=1:200:3)";
        let url = "webpack-internal:///(app-pages-browser)/./app/(shop)/page.js";
        assert_eq!(read(&format!("{factory}\n    at Page ({url}:12:7)")), Some((url.into(), 12, 7)));
        assert_eq!(
            read(&format!("{factory}\n    at Array.map (<anonymous>)\n    at {url}:3:4")),
            Some((url.into(), 3, 4))
        );
        assert_eq!(read(&format!("{factory}\n    at Object.react_stack_bottom_frame (http://a/b.js:1:1)")), None);
    }

    #[test]
    fn any_url_survives_and_no_frame_panics() {
        let letters = ['a', ':', '(', ')', '/', '1', 'é', '?'];
        let mut seed = 11_u32;
        for _ in 0..2000 {
            let mut letter = |_| {
                seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                letters[(seed >> 16) as usize % letters.len()]
            };
            let url: String = (0..12).map(&mut letter).collect();
            assert_eq!(read(&format!("\nat f ({url}:5:6)")), Some((url.clone(), 5, 6)));
            drop(read(&format!("\nat {url}")));
        }
    }
}
