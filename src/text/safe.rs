//! Text that is safe to print. Everything that prints takes this type, so text that was not escaped does not compile.

use std::fmt;
use std::ops::{Add, AddAssign};

use anstyle::Style;

use super::{secrets, words};

/// Text in which secrets are masked, and in which every control character is one that skillcheck put there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SafeText(String);

/// Like `format!`, but gives a [`SafeText`]. Each string argument is masked and escaped, line endings included, and a
/// `SafeText` argument is inserted as it is.
///
/// `concat!` stops the template from capturing variables, as in `"{name}"`, which would skip the escaping.
macro_rules! safe {
    ($template:literal $(, $argument:expr)* $(,)?) => {
        $crate::text::safe::SafeText::from_macro(format_args!(
            concat!($template) $(, $crate::text::safe::ToSafeText::to_safe_text(&$argument))*
        ))
    };
}
pub(crate) use safe;

impl SafeText {
    /// Text that is compiled into skillcheck, unchanged.
    pub fn literal(text: &'static str) -> Self {
        Self(text.to_owned())
    }

    /// Masks secrets and escapes every control character, so the result is one line.
    pub fn line(text: &str) -> Self {
        Self(words::printable(text))
    }

    /// Like [`Self::line`], but keeps tabs and line breaks. CRLF becomes LF.
    pub fn lines(text: &str) -> Self {
        let masked = secrets::redact(text).replace("\r\n", "\n");
        Self(words::escape(&masked, |c| c == '\n' || c == '\t').into_owned())
    }

    /// Like [`Self::lines`], but keeps CRLF, for text that must match a file.
    pub fn file_contents(text: &str) -> Self {
        let masked = secrets::redact(text);
        let parts: Vec<_> = masked.split("\r\n").map(|part| words::escape(part, |c| c == '\n' || c == '\t')).collect();
        Self(parts.join("\r\n"))
    }

    /// Only for [`safe!`], which has escaped the arguments.
    #[doc(hidden)]
    pub fn from_macro(arguments: fmt::Arguments) -> Self {
        Self(fmt::format(arguments))
    }

    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &'static str) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect::<Vec<_>>().join(separator))
    }

    pub fn styled(&self, style: Style) -> Self {
        Self(format!("{style}{self}{style:#}"))
    }

    /// Rewrites the text, for example to cut it or to escape it for XML. `rewrite` is a function pointer and cannot
    /// capture a variable, so it has no unescaped text to add.
    pub fn map(&self, rewrite: fn(&str) -> String) -> Self {
        Self(rewrite(&self.0))
    }

    /// Like [`Self::map`], for a library that lays out several texts and some positions in them.
    pub fn lay_out<const TEXTS: usize, const NUMBERS: usize>(
        texts: [&Self; TEXTS],
        numbers: [usize; NUMBERS],
        render: fn([&str; TEXTS], [usize; NUMBERS]) -> String,
    ) -> Self {
        Self(render(texts.map(Self::as_str), numbers))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A value that [`safe!`] accepts as an argument.
pub trait ToSafeText {
    fn to_safe_text(&self) -> SafeText;
}

impl ToSafeText for SafeText {
    fn to_safe_text(&self) -> SafeText {
        self.clone()
    }
}

impl ToSafeText for str {
    fn to_safe_text(&self) -> SafeText {
        SafeText::line(self)
    }
}

impl ToSafeText for String {
    fn to_safe_text(&self) -> SafeText {
        SafeText::line(self)
    }
}

impl ToSafeText for usize {
    fn to_safe_text(&self) -> SafeText {
        SafeText(self.to_string())
    }
}

impl<T: ToSafeText + ?Sized> ToSafeText for &T {
    fn to_safe_text(&self) -> SafeText {
        T::to_safe_text(self)
    }
}

impl AddAssign for SafeText {
    fn add_assign(&mut self, other: Self) {
        self.0.push_str(&other.0);
    }
}

impl Add for SafeText {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl FromIterator<Self> for SafeText {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        Self(parts.into_iter().map(|part| part.0).collect())
    }
}

impl fmt::Display for SafeText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_constructor_keeps_only_its_own_control_characters() {
        let text = "a\u{1b}\r\n\tb\r\u{202e}\n";
        assert_eq!(SafeText::line(text).as_str(), "a\\u{1b}\\r\\n\\tb\\r\\u{202e}\\n");
        assert_eq!(SafeText::lines(text).as_str(), "a\\u{1b}\n\tb\\r\\u{202e}\n");
        assert_eq!(SafeText::file_contents(text).as_str(), "a\\u{1b}\r\n\tb\\r\\u{202e}\n");
    }

    #[test]
    fn the_macro_escapes_strings_and_leaves_safe_text_alone() {
        let bold = safe!("{}\n", "\u{1b}").styled(Style::new().bold());
        assert_eq!(safe!("{}{:>3}{}", bold, 7_usize, "\n").as_str(), "\u{1b}[1m\\u{1b}\n\u{1b}[0m  7\\n");
    }

    #[test]
    fn the_macro_masks_secrets() {
        let token = ["ghp", "R7kQ2mXv9LpT4wZc8NbY3hJd6FsA1uGe5KoW"].join("_");
        assert_eq!(safe!("<{}>", token).as_str(), format!("<ghp_{}>", "*".repeat(36)));
    }
}
