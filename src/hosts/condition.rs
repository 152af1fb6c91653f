//! What a rule can find, as far as hosts differ on it. `usual.rs` and each host say what happens in each case.

/// How the file is saved, where its `---` lines are, and its YAML. A simulated loader is tried on an example of each.
#[derive(Clone, Copy, Debug)]
pub enum Parsing<'a> {
    Utf16,
    NotUtf8,
    ByteOrderMark,
    Crlf,
    LoneCr,
    NoFrontmatter,
    /// With the text that comes before the opening `---`.
    TextAbove(&'a str),
    /// With the line as it is written.
    Opening(Delimiter, &'a str),
    Closing(Delimiter, &'a str),
    Unclosed,
    NoName,
    NoDescription,
    /// A mistake in one field, with the field's key and its lines as they are written.
    Yaml {
        mistake: Yaml,
        key: &'a str,
        lines: &'a str,
    },
}

/// How a `---` line is malformed.
#[derive(Clone, Copy, Debug)]
pub enum Delimiter {
    Indented,
    SpaceAfter,
    /// Other text is on the line, or more dashes.
    TextAfter,
    /// It does not contain three hyphens.
    NotDashes,
}

#[derive(Clone, Copy, Debug)]
pub enum Yaml {
    Invalid,
    /// Valid YAML that some parsers refuse or read differently.
    NotPortable,
    /// ` #` starts a comment in the description.
    CutByComment,
    /// `---` is inside a value.
    Dashes,
    DuplicateKey,
    /// The name or description is empty.
    Empty,
    /// The name or description is a number, a boolean or a date.
    NotText,
    /// The name or description is a list or a map.
    Collection,
    CompatibilityIsCollection,
    HintIsCollection,
    ToolsAsList,
}

/// Everything that does not depend on how a host parses the file.
#[derive(Clone, Copy, Debug)]
pub enum Condition<'a> {
    Field(Field<'a>),
    Key(Key),
    Layout(Layout),
    Bundle(Bundle),
    Feature(Feature),
    Setting(Setting),
    Body(Body),
    Plugin(Plugin),
}

/// A value that is outside what some host allows.
#[derive(Clone, Copy, Debug)]
pub enum Field<'a> {
    /// The name is not made of a-z, digits and single hyphens.
    UnusualName {
        name: &'a str,
        is_valid_in_spec: bool,
    },
    LongName,
    ReservedName,
    /// In an archive, the folder's name cannot change any more.
    NameNotFolder {
        is_in_archive: bool,
    },
    LongDescription(&'a str),
    /// The description is over the limit only in UTF-16 units.
    LongDescriptionInUtf16,
    /// The description is over the limit only with the whitespace around it.
    PaddedDescription,
    /// Angle brackets are in the description, around a word or around other text.
    AngleBrackets {
        is_tag: bool,
    },
    EmptyCompatibility,
    LongCompatibility,
    LicenseIsCollection {
        is_in_brackets: bool,
    },
    NullMetadata,
    /// `metadata.internal` is true.
    Internal,
    MetadataNotMap,
    /// `metadata` has a list or a map as a value.
    NestedMetadata {
        is_in_brackets: bool,
        has_short_description: bool,
    },
}

/// A frontmatter key that has no effect on the host in question.
#[derive(Clone, Copy, Debug)]
pub enum Key {
    /// The skill works the same without it.
    Harmless,
    /// The skill works differently without it.
    Needed,
    /// It is a misspelling of a key that the host reads.
    Misspelled,
}

/// Where the skill's file is. A depth is counted from the skills folder, in which a skill's own folder is at 1.
#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Unreadable,
    /// `skill.md` and the like.
    FileNameCase,
    FileName,
    /// SKILL.md is directly in the skills folder.
    NoOwnFolder,
    InCategory {
        depth: usize,
    },
    InAnotherSkill {
        depth: usize,
    },
    DotFolder,
    /// The skill refers to a `metadata.json` of its own.
    MetadataFile,
    /// The folder's name has a meaning for Claude Code, or a character that a command cannot have.
    ReservedFolder,
    LinkedFolder,
    LinkedFile,
    /// The skill contains another SKILL.md.
    SecondSkillFile,
    /// The same in other letter case, such as `docs/skill.md`.
    SecondSkillFileInOtherCase,
    /// The top of the repository is a skill too.
    BelowRootSkill,
}

/// What matters only when a skill is taken out of its project.
#[derive(Clone, Copy, Debug)]
pub enum Bundle {
    /// SKILL.md is at the top of the archive, not in a folder.
    NoTopFolder,
    /// The skill's folder is not the only thing at the top of the archive.
    WrongTopFolder,
    BackslashInPath,
    /// The skill has more files than some host allows.
    Files {
        count: usize,
    },
    /// The limit on files is passed only if folders count.
    TooManyEntries,
    /// Unpacked, the skill is larger than some host allows.
    Size {
        bytes: u64,
    },
    DeepPath,
    RefusedCharacter,
    /// Reports on this character in a path conflict.
    DoubtfulCharacter,
    Zip,
    /// A file such as a `.docx`.
    ZipBasedFile,
    SymlinkInArchive,
    SymlinkInFolder,
    PluginManifest,
    /// The skill refers to a file of its own that is not packed.
    FileLeftOut,
    /// A file holds only a pointer to its content.
    NoContent,
    LinkOutsideSkill,
    /// A path assumes where the skill is installed.
    InstallPath,
}

/// Something in the body that one host replaces or runs.
#[derive(Clone, Copy, Debug)]
pub enum Feature {
    LoadCommand,
    /// An argument or a variable.
    Placeholder,
}

/// A mistake in a setting of Claude Code.
#[derive(Clone, Copy, Debug)]
pub enum Setting {
    /// A value, tool rule or hook in a form that is not documented, and whose effect is not known.
    Undocumented,
    /// The value is none of those that the key takes.
    UnknownValue,
    NotBoolean,
    /// A pattern or tool rule that can match nothing.
    MatchesNothing,
    /// The key works only together with another one.
    NeedsOtherKey,
    /// Neither the model nor the user can start the skill.
    NeverStarts,
    /// A skill that runs in a subagent uses the tool that asks the user.
    QuestionInFork,
    VariableInHook,
    /// A hook in the frontmatter is malformed. It may be one that can stop a tool.
    InvalidHook {
        is_guard: bool,
    },
    /// The skill has the name of a built-in command.
    BuiltInName,
}

/// A mistake in the use of Claude Code's arguments, variables and load-time commands.
#[derive(Clone, Copy, Debug)]
pub enum Body {
    AccidentalArgument,
    AccidentalCommand,
    /// A load-time command needs approval, and no rule gives it.
    CommandNotAllowed,
    /// A load-time command has a shell variable or a nested command.
    ExpansionInCommand,
    /// A load-time command names a file relative to the skill.
    RelativePathInCommand,
    /// `@path` names a file relative to the skill.
    RelativeAttachment,
    PluginVariableOutsidePlugin,
    /// The variable looks like one of Claude Code's, but no host sets it.
    UnknownVariable,
    VariableWithoutBraces,
    /// The variable is in a reference file or a script.
    VariableOutsideSkillFile,
}

/// A mistake in a plugin or marketplace, or in how skills, commands and agents work together. The plugin is one of
/// Claude Code, unless the name says otherwise.
#[derive(Clone, Copy, Debug)]
pub enum Plugin {
    /// plugin.json does not fit its schema.
    InvalidManifest,
    InvalidMarketplace,
    /// One plugin's entry in a marketplace is invalid.
    InvalidEntry,
    /// An entry with `strict: false` and a plugin.json both define the plugin.
    ConflictingManifests,
    /// A field that only describes the plugin, such as `author`, has the wrong type.
    MalformedDetail,
    /// A path under `skills` is not a folder inside the plugin.
    BadSkillsPath,
    PathWithoutSkills,
    /// A path under `commands`, `agents`, `hooks` or `mcpServers` names nothing inside the plugin.
    BadComponentPath,
    /// An entry's source has a type that is not known to work or to fail.
    UnknownSourceType,
    /// An entry has a higher version than its plugin.json.
    IgnoredVersion,
    /// An entry's `hooks` is a path. The plugin may load the same file by itself.
    HooksPathInEntry {
        loads_anyway: bool,
    },
    /// A hook names a file relative to its skill or plugin.
    RelativePathInHook,
    /// A hook that can stop a tool is malformed.
    InvalidGuardHook,
    /// Any other hook is malformed, or their whole file is.
    InvalidHook,
    InvalidHooksFile,
    InvalidServer,
    /// The script of a hook or a server is missing or not executable.
    ProgramCannotStart,
    UnquotedRoot,
    /// The marketplace lists the plugins beside it.
    NotInMarketplace,
    /// The plugin has files in a `bin` folder at its top. This is for claude.ai to answer.
    BinFolder,
    /// The frontmatter of a command or an agent cannot be parsed.
    FieldsLost {
        is_agent: bool,
    },
    /// A skill with `context: fork` names an agent that is not found.
    UnknownForkAgent,
    /// marketplace.json is not in `.claude-plugin`.
    MisplacedMarketplace,
    SkillInManifestFolder,
    /// The manifests list other skills, but not this one.
    UnlistedSkill,
    SkillInsideSkill,
    CommandWithSameName,
    /// A call names a skill or an agent that the plugin does not have.
    MissingCallee,
    AgentWithoutNamespace,
    ManualOnlyCallee,
    ManualOnlyPreload,
    /// The manifest of a Codex plugin cannot be read.
    InvalidCodexManifest,
    /// An entry of Codex's marketplace, or a `skills` path of its manifest, leads to nothing.
    InvalidCodexEntry,
    BadCodexSkillsPath,
    /// A plugin's manifests for two hosts have different versions.
    OtherVersion,
    NestedAgentPluginSkill,
    LongAgentPluginSkill,
}
