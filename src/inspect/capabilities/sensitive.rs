//! Credential files, and commands that print the whole environment.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::scan::pattern;

/// What is reported, and the pattern that finds it. `/` in a pattern stands for any way to join two parts of a path.
const PLACES: [(&str, &str); 20] = [
    ("~/.ssh", r#"(?:^|[\x2f\\"'`\s])\.ssh\b"#),
    ("SSH private key", r"\bid_(?:rsa|ed25519|ecdsa|dsa)(?:$|[^.\w]|\.(?:$|\s))"),
    ("~/.aws", r#"\.aws/(?:credentials|config|sso)\b|(?:~|HOME\}?)/\.aws\b"#),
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
    ("an agent's login file", r"\.claude/\.credentials\.json|\.codex/auth\.json|\.gemini/oauth_creds\.json"),
    ("/etc/shadow", r"\betc/shadow\b"),
    ("macOS keychain", r"\bsecurity +(?:find-(?:generic|internet)-password|dump-keychain)|\bLibrary/Keychains\b"),
    ("a browser's passwords or cookies", r"\bDefault/(?:Login\\? Data|Cookies)\b|\b(?:key4\.db|cookies\.sqlite)\b"),
    // A skill often tells the user to write this file, so only reading it counts.
    (
        ".env",
        r#"(?:\b(?:cat|source|base64|grep [^\n|;>]{1,40}) +|[ =]@|\b(?:open|readFile|readFileSync)\()["']?(?:[\w~.${}-]*\x2f)*\.env(?:\.(?:local|production))?(?:$|[^.\w])"#,
    ),
    (
        "the whole environment",
        concat!(
            r#"(?:^[ \t]*|[;`"']|&& *|\$\()(?:printenv|env) *(?:\| *(?:curl|nc|base64|sort|grep|tee|cat|head|gzip|jq|xargs)\b|>>? *[\w$~.\x2f]*[.\x2f$])"#,
            r#"|\$\((?:printenv|env)\)|!`env`|\Aenv\z|(?:^[ \t]*|[;`]|&& *|: )printenv *(?:$|[;|>`])|\bproc\x2f[\w$*]+\x2fenviron\b"#,
            r"|(?:\b(?:dumps?|print|str|repr)\(|\b(?:json|data) *= *)(?:dict\()?os\.environ(?:\.copy\(\))? *[,)]",
            r"|\b(?:stringify|log)\(process\.env *[,)]|\b(?i:get-childitem|gci|dir) +(?i:env): *(?:$|[|>`])",
        ),
    ),
];

/// The offset and the name of each place that `text` mentions. A name may come more than once.
pub fn find(text: &str) -> Vec<(usize, String)> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let separator = r#"(?:[/\\]+|["'] *[,/] *["'])"#;
        PLACES.iter().map(|(_, source)| pattern(&source.replace('/', separator))).collect()
    });
    let mut found = Vec::new();
    for ((name, _), regex) in PLACES.iter().zip(&*PATTERNS) {
        // A match may start with the character before the name, which can be on the line above.
        found.extend(regex.find_iter(text.as_bytes()).map(|it| (it.start() + 1, (*name).to_owned())));
    }
    found.sort();
    found
}
