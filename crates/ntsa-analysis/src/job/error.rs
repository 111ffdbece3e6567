use ntsa_edm::Error as Method;
use ntsa_embedding::Error as Embedding;

/// Why a job gave no answer. Messages name options as the command spells them.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum JobError {
    /// The options do not go together.
    #[error("{0}")]
    Usage(String),
    /// The data do not allow what was asked.
    #[error("{0}")]
    Data(String),
    /// A column or a range of rows is not in the table.
    #[error(transparent)]
    Table(#[from] ntsa_table::Error),
    /// A method refused.
    #[error(transparent)]
    Method(Method),
    /// An observer stopped the work.
    #[error("cancelled")]
    Cancelled,
}

pub(crate) type Result<T> = std::result::Result<T, JobError>;

pub(crate) fn usage<T>(message: impl Into<String>) -> Result<T> {
    Err(JobError::Usage(message.into()))
}

impl From<Method> for JobError {
    fn from(error: Method) -> Self {
        if error.is_cancelled() { Self::Cancelled } else { Self::Method(error) }
    }
}

impl From<Embedding> for JobError {
    fn from(error: Embedding) -> Self {
        Method::from(error).into()
    }
}

impl From<ntsa_embedding::Cancelled> for JobError {
    fn from(_: ntsa_embedding::Cancelled) -> Self {
        Self::Cancelled
    }
}

impl JobError {
    /// Whether the options are at fault, as opposed to the data.
    pub fn is_usage(&self) -> bool {
        match self {
            Self::Method(Method::Embedding(error)) => {
                matches!(error, Embedding::Count { .. } | Embedding::Real { .. })
            }
            Self::Method(error) => matches!(error, Method::Unsupported(_) | Method::TooLarge { .. }),
            other => matches!(other, Self::Usage(_)),
        }
    }

    /// Whether an observer stopped the work.
    pub fn is_cancelled(&self) -> bool {
        matches!(self, Self::Cancelled)
    }
}
