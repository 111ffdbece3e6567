use std::{io, path::PathBuf};

use ntsa_analysis::JobError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Arguments(#[from] clap::Error),
    #[error("{}: {source}", path.display())]
    Read { path: PathBuf, source: Box<ntsa_files::Error> },
    #[error(transparent)]
    Job(#[from] JobError),
    #[error(transparent)]
    System(#[from] ntsa_systems::Error),
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether the options are at fault, as opposed to the data.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::Usage(_) | Self::Arguments(_) | Self::System(_) => true,
            Self::Job(error) => error.is_usage(),
            Self::Read { source, .. } => matches!(**source, ntsa_files::Error::BadOption { .. }),
            Self::Write { .. } => false,
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
    }
}
