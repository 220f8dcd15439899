//! What the browser does not tell about CSS properties.

pub fn is_inherited(property: &str) -> bool {
    #[rustfmt::skip]
    const BEGINNINGS: [&str; 37] = [
        "--", "-webkit-text-", "accent-color", "border-collapse", "border-spacing", "caption-side", "caret-", "color",
        "cursor", "direction", "empty-cells", "fill", "font", "hyphen", "image-rendering", "letter-spacing", "line-break",
        "line-height", "list-style", "overflow-wrap", "pointer-events", "quotes", "scrollbar-color", "stroke", "tab-size",
        "text-align", "text-emphasis", "text-indent", "text-rendering", "text-shadow", "text-transform", "text-underline",
        "text-wrap", "visibility", "white-space", "word-", "writing-mode",
    ];
    BEGINNINGS.iter().any(|beginning| property.starts_with(beginning))
}

/// An element's writing direction, by which `margin-inline-start` competes with `margin-left`.
pub struct Flow([(&'static str, &'static str); 6]);

impl Flow {
    pub fn new(writing_mode: &str, direction: &str) -> Self {
        let (mut inline, block, sizes) = match writing_mode {
            "horizontal-tb" => (["left", "right"], ["top", "bottom"], ["width", "height"]),
            mode if mode.ends_with("-rl") => (["top", "bottom"], ["right", "left"], ["height", "width"]),
            _ => (["top", "bottom"], ["left", "right"], ["height", "width"]),
        };
        if direction == "rtl" {
            inline.reverse();
        }
        Self([
            ("inline-start", inline[0]),
            ("inline-end", inline[1]),
            ("block-start", block[0]),
            ("block-end", block[1]),
            ("inline-size", sizes[0]),
            ("block-size", sizes[1]),
        ])
    }

    pub fn physical(&self, property: &str) -> String {
        match self.0.iter().find(|(logical, _)| property.contains(logical) && !property.starts_with("--")) {
            Some((logical, physical)) => property.trim_start_matches("inset-").replace(logical, physical),
            None => property.to_owned(),
        }
    }
}
