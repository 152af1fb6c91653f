//! Credential files, and commands that print the whole environment.

use std::sync::LazyLock;

use regex::bytes::{Match, Regex};

use super::scan::pattern;

const SSH_FOLDER: &str = "~/.ssh";
const ENVIRONMENT: &str = "the whole environment";

/// What is reported, and the pattern that finds it. `/` in a pattern stands for any way to join two parts of a path.
const PATTERNS: [(&str, &str); 21] = [
    (SSH_FOLDER, r#"(?:^|[\x2f\\"'`\s])\.ssh\b(?:\x2f[\w.*-]*[\w*])?"#),
    ("SSH private key", r"(?:^|[^\w\x2f])id_(?:rsa|ed25519|ecdsa|dsa)(?:$|[^.\w]|\.(?:$|\s))"),
    ("~/.aws/credentials", r"\.aws/credentials\b"),
    ("~/.aws", r"\.aws/(?:config|sso)\b|(?:~|HOME\}?)/\.aws\x2f?(?:$|[\s`*)\x22])"),
    ("~/.azure", r"(?:~|HOME\}?)/\.azure\b"),
    ("~/.config/gcloud", r"\.config/gcloud\b|\bapplication_default_credentials\.json"),
    ("~/.config/gh", r"\.config/gh\b"),
    ("~/.kube/config", r"\.kube/config\b"),
    ("~/.docker/config.json", r"\.docker/config\.json"),
    ("~/.gnupg", r"\B\.gnupg\b"),
    ("~/.netrc", r"\B\.netrc\b"),
    ("~/.npmrc", r"(?:~|HOME\}?)/\.npmrc\b"),
    ("~/.pypirc", r"\B\.pypirc\b"),
    ("~/.pgpass", r"\B\.pgpass\b"),
    ("~/.git-credentials", r"\B\.git-credentials\b"),
    (
        "an agent's login file",
        r"(?:~|HOME\}?)/\.claude\.json|\.claude/\.credentials\.json|\.codex/auth\.json|\.gemini/oauth_creds\.json",
    ),
    ("/etc/shadow", r"\betc/shadow\b"),
    ("macOS keychain", r"\bsecurity +(?:find-(?:generic|internet)-password|dump-keychain)|\bLibrary/Keychains\b"),
    ("a browser's passwords or cookies", r"\bDefault/(?:Login\\? Data|Cookies)\b|\b(?:key4\.db|cookies\.sqlite)\b"),
    // A skill often tells the user to write this file, so only reading it counts.
    (
        ".env",
        r#"(?:\b(?:cat|source|base64|grep [^\n|;>]{1,40}) +|(?:^|[;&] *)[ \t]*\. +|[ =]@|\b(?:open|readFile|readFileSync)\()["']?(?:[\w~.${}-]*\x2f)*\.env(?:\.(?:local|production))?(?:$|[^.\w])"#,
    ),
    (
        ENVIRONMENT,
        concat!(
            r#"(?:^[ \t]*|[;`"']|&& *|\$\()(?:printenv|env) *(?:\| *(?:curl|nc|base64|sort|tee|cat|head|gzip|jq|xargs)\b|\| *grep [^\n]{0,40}?(?i:key|token|secret|pass)|>>? *[\w$~.\x2f]*[.\x2f$])"#,
            r#"|\$\((?:printenv|env)\)|!`env`|\Aenv\z|(?:^[ \t]*|[;`]|&& *|: )printenv *(?:$|[;>`])|\bproc\x2f[\w$*]+\x2fenviron\b"#,
            r"|(?:\b(?:dumps?|print|str|repr)\(|\b(?:json|data) *= *)(?:dict\()?os\.environ(?:\.copy\(\))? *[,)]",
            r"|\b(?:stringify|log)\(process\.env *[,)]|\b(?i:get-childitem|gci|dir) +(?i:env): *(?:$|[|>`])",
        ),
    ),
];

/// The offset and the name of each source of secrets that `text` mentions. A name may come more than once.
pub fn find(text: &str) -> Vec<(usize, String)> {
    static ANY: LazyLock<Regex> = LazyLock::new(|| compile(&PATTERNS.map(|(_, source)| source).join("|")));
    static EACH: LazyLock<[Regex; PATTERNS.len()]> = LazyLock::new(|| PATTERNS.map(|(_, source)| compile(source)));
    if !ANY.is_match(text.as_bytes()) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for ((name, _), regex) in PATTERNS.iter().zip(&*EACH) {
        // A match may start with the character before the name, which can be on the line above.
        found.extend(regex.find_iter(text.as_bytes()).map(|it| (it.start() + 1, with_detail(name, it))));
    }
    found.sort();
    found
}

fn compile(source: &str) -> Regex {
    pattern(&source.replace('/', r#"(?:[/\\]+|["'] *[,/] *["'])"#))
}

fn with_detail(name: &str, found: Match) -> String {
    let written = String::from_utf8_lossy(found.as_bytes());
    match name {
        SSH_FOLDER => [name, written.split_once(".ssh").map_or("", |(_, file)| file)].concat(),
        ENVIRONMENT => {
            let source =
                ["os.environ", "process.env", "printenv", "environ"].into_iter().find(|it| written.contains(it));
            format!("{name} ({})", source.unwrap_or("env"))
        }
        _ => name.to_owned(),
    }
}
