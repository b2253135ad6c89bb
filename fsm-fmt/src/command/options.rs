//! rustfmt's flags. Those that shape the text go on to it, and `output` obeys the rest.

use std::ffi::OsString;
use std::path::{self, PathBuf};

use anyhow::{Result, anyhow};
use clap::{ColorChoice, Parser};

#[derive(Parser)]
#[command(name = "fsm-fmt --", no_binary_name = true, args_override_self = true)]
#[command(disable_help_flag = true)]
pub struct Options {
    pub files: Vec<PathBuf>,

    #[arg(long, conflicts_with = "emit")]
    pub check: bool,
    #[arg(long)]
    pub emit: Option<String>,
    #[arg(long)]
    pub backup: bool,
    #[arg(long, short = 'l')]
    pub files_with_diff: bool,
    #[arg(long, default_value = "auto")]
    pub color: ColorChoice,
    #[arg(long, short, conflicts_with = "quiet")]
    pub verbose: bool,
    #[arg(long, short)]
    pub quiet: bool,

    #[arg(long)]
    edition: Option<String>,
    #[arg(long)]
    style_edition: Option<String>,
    #[arg(long)]
    config: Vec<String>,
    #[arg(long)]
    config_path: Option<PathBuf>,
    #[arg(long)]
    unstable_features: bool,
    #[arg(long)]
    skip_children: bool,
    #[arg(long)]
    error_on_unformatted: bool,
}

impl Options {
    pub fn read(arguments: &[OsString]) -> Result<Self> {
        let mut options = Self::try_parse_from(arguments)
            .map_err(|error| anyhow!("{}", error.to_string().trim_start_matches("error: ").trim_end()))?;
        // rustfmt also runs in other folders.
        options.config_path = options.config_path.map(path::absolute).transpose()?;
        Ok(options)
    }

    /// Whether rustfmt is asked for a report, such as `json`, that only it can write.
    pub fn wants_report(&self) -> bool {
        !matches!(self.emit.as_deref(), None | Some("files" | "stdout"))
    }

    /// The flags for every run of rustfmt on a package of `edition`.
    pub fn settings(&self, edition: Option<&str>) -> Vec<OsString> {
        let mut settings = Vec::new();
        let mut add = |flag: &str, value: Option<OsString>| {
            settings.extend(value.into_iter().flat_map(|value| [flag.into(), value]));
        };
        add("--edition", self.edition.as_deref().or(edition).map(Into::into));
        add("--style-edition", self.style_edition.as_ref().map(Into::into));
        add("--config-path", self.config_path.as_ref().map(Into::into));
        for pairs in &self.config {
            add("--config", Some(pairs.into()));
        }
        let switches = [
            ("--unstable-features", self.unstable_features),
            ("--skip-children", self.skip_children),
            ("--error-on-unformatted", self.error_on_unformatted),
        ];
        settings.extend(switches.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag.into()));
        settings
    }
}
