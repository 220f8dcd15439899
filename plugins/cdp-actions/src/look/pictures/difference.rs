//! `diff_shot`: what looks different from the last time.

use tabscope_sdk::prelude::*;

use super::canvas::Canvas;
use super::geometry::Metrics;
use super::{PNG, capture};
use crate::look::{counted, findings};

const PICTURE_KEY: &str = "diff-shot picture";
const SCROLL_KEY: &str = "diff-shot scroll";
/// The page is asked what is at one changed pixel in each square of this side, or of a larger one if they are too many.
const SQUARE: usize = 8;
const MAX_POINTS: usize = 1500;

#[derive(Args)]
pub struct DiffShot {
    /// Start over from how the page looks now.
    reset: bool,
}

/// Compare the viewport with the last diff_shot and name the elements whose pixels changed. Call it before and after a change.
#[tool(read_only, foreground)]
pub fn diff_shot(tab: &Tab, args: DiffShot) -> Result<Reply> {
    let window = Metrics::of(tab)?.window;
    let (png, scroll) = (capture(tab, None)?, [window.x as i64, window.y as i64]);
    let earlier = if args.reset { None } else { tab.load_bytes(PICTURE_KEY)? };
    let has_scrolled = tab.load::<[i64; 2]>(SCROLL_KEY)? != Some(scroll);
    tab.store_bytes(PICTURE_KEY, Some(&png))?;
    tab.store(SCROLL_KEY, &scroll)?;

    let mut after = Canvas::decode(&png)?;
    let size = |canvas: &Canvas| format!("{}x{}", canvas.width, canvas.height);
    let start =
        |why: String| Ok(Reply::text(why).next(Next::again().with("reset", Value::Null).note("after the change")));
    let before = match earlier.map(|png| Canvas::decode(&png)).transpose()? {
        None => return start(format!("Baseline saved, {}", size(&after))),
        Some(before) if size(&before) != size(&after) => {
            return start(format!(
                "Not compared: the size went from {} to {}. Baseline saved",
                size(&before),
                size(&after)
            ));
        }
        Some(before) => before,
    };
    let pairs = before.pixels().zip(after.pixels()).enumerate();
    let changed = pairs.filter(|(_, (old, new))| old != new).map(|(at, _)| (at % after.width, at / after.width));
    let changed: Vec<_> = changed.collect();
    if changed.is_empty() {
        return Ok(Reply::text("No pixel has changed"));
    }

    let share = 100.0 * changed.len() as f64 / (after.width * after.height) as f64;
    let cause = if has_scrolled { "; the page has also scrolled" } else { "" };
    let mut lines = vec![format!("{} changed ({share:.2}%){cause}, in:", counted(changed.len(), "pixel"))];
    let found = findings::gather(tab, include_str!("changed.js"), (samples(&changed, &after),))?;
    lines.extend(found.iter().filter_map(|finding| finding.element()));
    let all = found.first().and_then(|finding| finding.facts["all"].as_u64()).unwrap_or_default() as usize;
    lines.extend((all > found.len()).then(|| format!("… {}", counted(all - found.len(), "more element"))));
    // Every other pixel, so that what is there now still shows through.
    changed.iter().filter(|(x, y)| (x + y) % 2 == 0).for_each(|&(x, y)| after.mark(x..x + 1, y..y + 1));
    Ok(Reply::text(lines.join("\n")).and_image(PNG, after.encode()?))
}

/// Changed pixels from all over the picture, as fractions of its size.
fn samples(changed: &[(usize, usize)], picture: &Canvas) -> Vec<[f64; 2]> {
    let (mut points, mut side) = (changed.to_vec(), SQUARE);
    while side == SQUARE || points.len() > MAX_POINTS {
        let across = picture.width.div_ceil(side);
        let mut squares = vec![None; across * picture.height.div_ceil(side)];
        points.into_iter().for_each(|(x, y)| squares[y / side * across + x / side] = Some((x, y)));
        (points, side) = (squares.into_iter().flatten().collect(), side * 2);
    }
    points.into_iter().map(|(x, y)| [x as f64 / picture.width as f64, y as f64 / picture.height as f64]).collect()
}
