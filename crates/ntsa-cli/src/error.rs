use std::{io, path::PathBuf};

use ntsa_embedding::Error as Embedding;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Data(String),
    #[error(transparent)]
    Column(#[from] ntsa_files::Error),
    #[error("{}: {source}", path.display())]
    Read { path: PathBuf, source: Box<ntsa_files::Error> },
    #[error(transparent)]
    Method(#[from] ntsa_edm::Error),
    #[error(transparent)]
    System(#[from] ntsa_systems::Error),
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
}

impl From<Embedding> for Error {
    fn from(error: Embedding) -> Self {
        Self::Method(error.into())
    }
}

impl Error {
    /// Whether the options are at fault, as opposed to the data.
    pub fn is_usage(&self) -> bool {
        use ntsa_edm::Error as Method;
        match self {
            Self::Method(Method::Embedding(error)) => {
                matches!(error, Embedding::Count { .. } | Embedding::Real { .. })
            }
            Self::Method(error) => matches!(error, Method::Unsupported(_) | Method::TooLarge { .. }),
            Self::Read { source, .. } => matches!(**source, ntsa_files::Error::BadOption { .. }),
            other => matches!(other, Self::Usage(_) | Self::System(_)),
        }
    }

    pub fn is_closed_pipe(&self) -> bool {
        matches!(self, Self::Write { source, .. } if source.kind() == io::ErrorKind::BrokenPipe)
    }
}
