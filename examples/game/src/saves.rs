//! The quick save on disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::screens::Game;

/// Writes beside the file and then renames, so that a crash leaves the old save whole.
pub fn save(game: &Game, path: &Path) -> io::Result<()> {
    let draft = path.with_added_extension("tmp");
    let json = serde_json::to_vec(game)?;
    let mut file = File::create(&draft)?;
    let written = file.write_all(&json).and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    })
}

/// A save that does not parse or fit is `InvalidData`, or `UnexpectedEof` if it is cut off.
pub fn load(path: &Path) -> io::Result<Game> {
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}
