use std::sync::OnceLock;

/// The value in `cell`, made on first use.
///
/// Not `get_or_init`: a thread that waits inside parallel work may steal a task that asks again.
pub(crate) fn cached<T, E>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
