//! The top-level help, with the commands grouped by job. clap itself has one heading for all commands.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Write and check", &["init", "new", "lint", "hosts", "explain"]),
    ("Shrink", &["tokens", "split"]),
    ("Find out why a skill is not used", &["doctor", "show", "triggers"]),
    ("Review", &["list", "diff", "audit"]),
    ("Release", &["pack", "upload", "remote"]),
    ("Editors, agents and shells", &["lsp", "mcp", "completions"]),
];

/// Gives `command` a help text in groups. It leaves out a command that this build does not have.
pub fn grouped(command: Command) -> Command {
    let (header, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let width = command.get_subcommands().map(|subcommand| subcommand.get_name().len()).max().unwrap_or_default();
    let mut template = String::from("{about-with-newline}\n{usage-heading} {usage}\n");
    for (title, names) in GROUPS {
        template += &format!("\n{header}{title}:{header:#}\n");
        for name in names {
            if let Some(about) = command.find_subcommand(name).and_then(Command::get_about) {
                template += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
            }
        }
    }
    template += &format!("\n{header}Options:{header:#}\n{{options}}{{after-help}}");
    command.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::Cli;

    #[track_caller]
    fn assert_lists_each_command_once(command: Command) {
        let mut names: Vec<String> = command.get_subcommands().map(|found| found.get_name().to_owned()).collect();
        let help = grouped(command).render_help().to_string();
        let (groups, _) = help.split_once("Options:").unwrap();
        let rows: Vec<&str> = groups.lines().filter(|line| line.starts_with("  ")).collect();
        let mut listed: Vec<&str> = rows.iter().filter_map(|row| row.split_whitespace().next()).collect();
        names.sort();
        listed.sort();
        assert_eq!(listed, names);
        // clap does not wrap a template.
        assert!(rows.iter().all(|row| row.len() <= 80), "{groups}");
    }

    #[test]
    fn each_command_is_in_one_group() {
        assert_lists_each_command_once(Cli::command());
    }

    #[test]
    fn a_build_without_the_servers_lists_only_its_own_commands() {
        let all = Cli::command();
        let others = all.get_subcommands().filter(|command| !["lsp", "mcp"].contains(&command.get_name())).cloned();
        assert_lists_each_command_once(Command::new("skillcheck").version("0").subcommands(others));
    }
}
