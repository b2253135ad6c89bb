//! The page, as one text.

use crate::update::Update;

const SKELETON: &str = include_str!("../page/index.html");

macro_rules! files {
    ($($name:literal),*) => { &[$(include_str!(concat!("../page/", $name))),*] };
}

const STYLES: &[&str] = files!("frame.css", "chart.css", "panels.css");

/// Each one comes after those whose constants and classes it needs as it loads.
const MODULES: &[&str] = files!(
    "dom.js",
    "kind.js",
    "snapshot.js",
    "track.js",
    "session.js",
    "connection.js",
    "viewport.js",
    "chart.js",
    "details.js",
    "source.js",
    "machines.js",
    "values.js",
    "why.js",
    "events.js",
    "timeline.js",
    "toolbar.js",
    "main.js"
);

/// The page that asks the server for the recording.
pub fn live() -> String {
    assemble("null")
}

pub fn with_recording(update: &Update) -> String {
    // In JSON a `<` can only stand in a string. Without any, nothing can end the element or open a comment.
    assemble(&update.to_json().replace('<', "\\u003c"))
}

fn assemble(recording: &str) -> String {
    let script: String = MODULES.iter().map(|module| without_imports(module)).collect();
    let styles = STYLES.concat();
    format!(
        "{SKELETON}<style>\n{styles}</style>\n\
         <script id=\"recording\" type=\"application/json\">{recording}</script>\n\
         <script type=\"module\">\n{script}</script>\n"
    )
}

/// The modules are joined into one, since a file that is opened from disk cannot load others.
fn without_imports(module: &str) -> &str {
    module.rsplit_once(".js\";").map_or(module, |(_, code)| code)
}
