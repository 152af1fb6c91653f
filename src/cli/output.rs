//! The `--format` flag of the commands that report no findings.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// Text for people
    #[default]
    #[value(alias = "full")]
    Text,
    /// One JSON document
    Json,
}
