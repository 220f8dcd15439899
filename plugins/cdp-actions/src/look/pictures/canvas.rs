//! A screenshot's pixels, to compare and to draw on. Drawing here leaves the page untouched.

use std::fmt::Display;
use std::io::Cursor;
use std::ops::Range;

use tabscope_sdk::prelude::*;

const MARK: [u8; 3] = [220, 0, 60];
const INK: [u8; 3] = [255, 255, 255];
/// The digits, 5 dots wide and 7 high, a byte for each row.
#[rustfmt::skip]
const DIGITS: [[u8; 7]; 10] = [
    [14, 17, 17, 17, 17, 17, 14], [4, 12, 4, 4, 4, 4, 14], [14, 17, 1, 2, 4, 8, 31], [30, 1, 1, 14, 1, 1, 30],
    [2, 6, 10, 18, 31, 2, 2], [31, 16, 30, 1, 1, 17, 14], [6, 8, 16, 30, 17, 17, 14], [31, 1, 2, 4, 8, 8, 8],
    [14, 17, 17, 14, 17, 17, 14], [14, 17, 17, 15, 1, 2, 12],
];
/// The side of a digit's dot, and the width of an outline.
const DOT: usize = 2;

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    color: png::ColorType,
    samples: Vec<u8>,
}

pub fn unreadable(error: impl Display) -> Error {
    Error::new("unexpected-data", format!("the screenshot cannot be read: {error}"))
}

pub fn dimensions(png: &[u8]) -> Result<(u32, u32)> {
    Ok(png::Decoder::new(Cursor::new(png)).read_header_info().map_err(unreadable)?.size())
}

impl Canvas {
    pub fn decode(png: &[u8]) -> Result<Self> {
        let mut reader = png::Decoder::new(Cursor::new(png)).read_info().map_err(unreadable)?;
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut samples).map_err(unreadable)?;
        Ok(Self { width: frame.width as usize, height: frame.height as usize, color: frame.color_type, samples })
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut png = Vec::new();
        let mut encoder = png::Encoder::new(&mut png, self.width as u32, self.height as u32);
        encoder.set_color(self.color);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.samples)).map_err(unreadable)?;
        Ok(png)
    }

    /// The red, green and blue of each pixel, row by row.
    pub fn pixels(&self) -> impl Iterator<Item = &[u8]> {
        self.samples.chunks_exact(self.color.samples()).map(|pixel| &pixel[..3])
    }

    pub fn mark(&mut self, xs: Range<usize>, ys: Range<usize>) {
        self.fill(xs, ys, MARK);
    }

    /// Outlines a box and writes a number at its corner.
    pub fn label(&mut self, [left, top, right, bottom]: [usize; 4], number: u64) {
        for y in [top, bottom.saturating_sub(DOT)] {
            self.mark(left..right, y..y + DOT);
        }
        for x in [left, right.saturating_sub(DOT)] {
            self.mark(x..x + DOT, top..bottom);
        }
        let digits = number.to_string();
        let (width, height) = ((6 * digits.len() + 1) * DOT, 9 * DOT);
        // At the right end, a label covers less of the control's own text.
        let (left, top) = (right.saturating_sub(width).max(left), top.saturating_sub(height / 2));
        self.mark(left..left + width, top..top + height);
        for (place, digit) in digits.bytes().enumerate() {
            for (row, dots) in DIGITS[usize::from(digit - b'0')].into_iter().enumerate() {
                for column in (0..5).filter(|column| dots & (16 >> column) != 0) {
                    let (x, y) = (left + (6 * place + 1 + column) * DOT, top + (1 + row) * DOT);
                    self.fill(x..x + DOT, y..y + DOT, INK);
                }
            }
        }
    }

    fn fill(&mut self, xs: Range<usize>, ys: Range<usize>, color: [u8; 3]) {
        for y in ys.start..ys.end.min(self.height) {
            for x in xs.start..xs.end.min(self.width) {
                self.samples[(y * self.width + x) * self.color.samples()..][..3].copy_from_slice(&color);
            }
        }
    }
}
