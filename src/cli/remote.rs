//! `skillcheck remote`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::NonEmptyStringValueParser;

use super::connection::{self, ConnectionArgs, ENVIRONMENT};
use super::print::{self, OutputFormat, Status};
use crate::commands::api::{Deployed, RemoteCatalog};
use crate::commands::remote as report;
use crate::commands::remote::Download;
use crate::fs::{Disk, FileSource, write};
use crate::paths;
use crate::text::digest;
use crate::text::words::{self, quote};

#[derive(clap::Args)]
#[command(after_help = format!("{ENVIRONMENT}\n\n{EXAMPLES}"))]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    connection: ConnectionArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t, global = true)]
    format: OutputFormat,
}

const EXAMPLES: &str = "\
Examples:
  skillcheck remote list
  skillcheck remote list --to openai --format json
  skillcheck remote get pdf --version ID --out old   download an earlier version
  skillcheck upload old/pdf.zip                      roll back to it";

#[derive(clap::Subcommand)]
enum Command {
    /// List the deployed skills and their versions
    List,
    /// Download a deployed skill as NAME.zip
    Get(GetArgs),
}

#[derive(clap::Args)]
struct GetArgs {
    /// The skill's name, as `remote list` shows it
    name: String,
    /// The version to download, or `latest` [default: the current one]
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    version: Option<String>,
    /// The folder for the archive
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
    /// Download the remote skill with this id instead of searching by name
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    skill_id: Option<String>,
    /// Say what would be downloaded, and write nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    match &args.command {
        Command::List => list(args)?,
        Command::Get(get_args) => get(args, get_args)?,
    }
    Ok(Status::Clean)
}

fn list(args: &Args) -> Result<()> {
    let (client, progress) = args.connection.connect()?;
    let inventory = client.inventory();
    progress.finish_and_clear();
    let inventory = inventory?;
    match args.format {
        OutputFormat::Text => print::styled(&report::list_text(&inventory))?,
        OutputFormat::Json => print::json(&report::list_json(&inventory, args.connection.to))?,
    }
    connection::warn_about(&inventory.unreadable);
    Ok(())
}

fn get(args: &Args, get_args: &GetArgs) -> Result<()> {
    let name = &get_args.name;
    // Anyone with the key chooses the remote names, and a script may pass them on from `remote list`.
    ensure!(is_file_name(name), "{} is not a valid skill name, so it cannot name an archive", quote(name));
    let (client, progress) = args.connection.connect()?;
    let mut catalog = RemoteCatalog::new(&client);
    let found = catalog.find(name, get_args.skill_id.as_deref());
    progress.finish_and_clear();
    connection::warn_about(catalog.unreadable());
    let Some(skill) = found? else { bail!(not_found(name, &catalog.all()?)) };
    let version_id = match get_args.version.as_deref() {
        None => &skill.version_id,
        Some("latest") => &skill.latest_version_id,
        Some(id) => id,
    };
    let archive = client.download_skill(&skill, version_id)?;
    let path = paths::absolute(&get_args.out).join(format!("{name}.zip"));
    let has_replaced = Disk.has_entry(&path);
    let path_shown = paths::display(&path);
    if !get_args.dry_run {
        write::output(&path, &archive).with_context(|| format!("cannot write {path_shown}"))?;
    }
    let download = Download {
        name,
        skill_id: &skill.skill_id,
        version_id,
        archive: path_shown,
        size: archive.len() as u64,
        sha256: digest::sha256(&archive),
        has_replaced,
        is_written: !get_args.dry_run,
    };
    match args.format {
        OutputFormat::Text => print::wrapped(&report::download_text(&download)),
        OutputFormat::Json => print::json(&report::download_json(&download, args.connection.to, catalog.unreadable())),
    }
}

fn is_file_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|character| character.is_alphanumeric() || matches!(character, '-' | '_' | '.' | ' '))
}

fn not_found(name: &str, deployed: &[Deployed]) -> String {
    let help = match words::nearest(name, deployed.iter().map(|skill| skill.name.as_str())) {
        Some(nearest) => format!("did you mean {}?", quote(nearest)),
        None => "`skillcheck remote list` shows the names".to_owned(),
    };
    format!("no deployed skill is named {}; {help}", quote(name))
}
