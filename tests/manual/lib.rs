//! Runs every Rust block in the README and the manual as a doctest.

macro_rules! pages {
    ($($(#[$condition:meta])? $name:ident: $path:literal,)*) => {
        $(#[cfg(doctest)] $(#[$condition])? #[doc = include_str!(concat!("../../", $path))] mod $name {})*

        #[test]
        fn no_page_is_left_out() {
            for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
                let page = format!("docs/{}", entry.unwrap().file_name().display());
                assert!(!page.ends_with(".md") || [$($path),*].contains(&&*page), "{page} is not listed");
            }
        }
    };
}

pages! {
    readme: "README.md",
    #[cfg(feature = "bevy")]
    bevy: "docs/bevy.md",
    contributing: "docs/contributing.md",
    debugging: "docs/debugging.md",
    #[cfg(feature = "serde")]
    diagrams: "docs/diagrams.md",
    #[cfg(feature = "hecs")]
    ecs: "docs/ecs.md",
    formatting: "docs/formatting.md",
    forms: "docs/forms.md",
    #[cfg(all(feature = "bevy", feature = "inspect"))]
    inspector: "docs/inspector.md",
    large_machines: "docs/large-machines.md",
    limits: "docs/limits.md",
    migrating: "docs/migrating.md",
    performance: "docs/performance.md",
    #[cfg(feature = "serde")]
    recipes: "docs/recipes.md",
    reference: "docs/reference.md",
    #[cfg(feature = "serde")]
    saves: "docs/saves.md",
    sequences: "docs/sequences.md",
    stacks: "docs/stacks.md",
    statecharts: "docs/statecharts.md",
    tables: "docs/tables.md",
    #[cfg(all(feature = "explore", feature = "serde"))]
    testing: "docs/testing.md",
    tutorial: "docs/tutorial.md",
}
