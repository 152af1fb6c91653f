//! Why a file could not be read.

use std::{fmt, io};

/// Why a file that git tracks is not on disk. It is the payload of an [`io::Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NotCheckedOut {
    Submodule,
    Sparse,
}

impl NotCheckedOut {
    fn from_error(error: &io::Error) -> Option<Self> {
        error.get_ref()?.downcast_ref().copied()
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Submodule => "run `git submodule update --init --recursive`",
            Self::Sparse => "add it with `git sparse-checkout add`",
        }
    }
}

impl fmt::Display for NotCheckedOut {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Submodule => "it is a submodule that is not checked out",
            Self::Sparse => "this sparse checkout leaves it out",
        })
    }
}

impl std::error::Error for NotCheckedOut {}

#[derive(Clone, Debug, Default)]
pub struct ReadError {
    /// Empty for the placeholder of a skill file that an archive lacks.
    pub cause: String,
    pub is_over_limit: bool,
    /// Whether it is in a format that skillcheck lacks, and that a host may well read.
    pub is_unsupported: bool,
    /// Set if git has it, and this checkout does not.
    pub lack: Option<NotCheckedOut>,
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        Self::from(&error)
    }
}

impl From<&io::Error> for ReadError {
    fn from(error: &io::Error) -> Self {
        Self {
            is_over_limit: error.kind() == io::ErrorKind::FileTooLarge,
            is_unsupported: error.kind() == io::ErrorKind::Unsupported,
            cause: error.to_string(),
            lack: NotCheckedOut::from_error(error),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.cause)?;
        self.lack.map_or(Ok(()), |lack| write!(formatter, "; {}", lack.help()))
    }
}
