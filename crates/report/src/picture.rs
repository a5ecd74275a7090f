//! A finished picture.

use crate::svg;

/// The width in pixels of a picture that fills the page.
pub(crate) const FULL_WIDTH: f64 = 900.0;
/// The width in pixels of a picture in half of the page; a phone shrinks it a little.
pub(crate) const NARROW_WIDTH: f64 = 430.0;

/// A picture that can be saved as SVG or placed on a [`Page`](crate::Page).
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    title: String,
    pub(crate) full: Drawing,
    /// Another layout for phones and columns, where the full one would shrink until it is illegible.
    pub(crate) narrow: Option<Drawing>,
}

/// One layout of a picture.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Drawing {
    pub svg: String,
    pub width: f64,
    pub height: f64,
}

impl Picture {
    pub(crate) fn new(title: &str, full: Drawing, narrow: Option<Drawing>) -> Self {
        Self { title: title.to_owned(), full, narrow }
    }

    /// A picture that can be laid out at any width.
    pub(crate) fn responsive(title: &str, draw: impl Fn(f64) -> Drawing) -> Self {
        Self::new(title, draw(FULL_WIDTH), Some(draw(NARROW_WIDTH)))
    }

    /// Several pictures as one, each under the last, with the title of the first.
    pub fn stack(pictures: &[Self]) -> Self {
        if let [only] = pictures {
            return only.clone();
        }
        let title = pictures.first().map_or("", Self::title);
        Self::new(title, svg::stack(title, pictures.iter().map(|picture| &picture.full)), None)
    }

    /// A complete SVG file, which can also stand inside HTML.
    pub fn svg(&self) -> &str {
        &self.full.svg
    }

    /// The title, as plain text.
    pub fn title(&self) -> &str {
        &self.title
    }
}
