//! Keeps a name from a save for a later message, without allocating.

use core::fmt::{self, Display, Formatter, Write};

const ROOM: usize = 46;

/// The start of some text.
#[derive(Clone, Copy)]
pub struct Excerpt {
    bytes: [u8; ROOM],
    length: u8,
    is_cut: bool,
}

impl Excerpt {
    pub fn of(text: impl Display) -> Self {
        let mut excerpt = Self { bytes: [0; ROOM], length: 0, is_cut: false };
        excerpt.is_cut = write!(excerpt, "{text}").is_err();
        excerpt
    }

    pub fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..usize::from(self.length)]).unwrap_or_default()
    }
}

impl Write for Excerpt {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let start = usize::from(self.length);
        let taken = text.floor_char_boundary(ROOM - start);
        self.bytes[start..start + taken].copy_from_slice(&text.as_bytes()[..taken]);
        self.length += taken as u8;
        if taken == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

impl Display for Excerpt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.as_str(), if self.is_cut { "…" } else { "" })
    }
}
