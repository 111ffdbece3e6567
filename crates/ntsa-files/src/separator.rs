//! The ways in which cells are set apart.

/// What stands between cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Spaces,
    /// There is one column.
    Nothing,
}

impl Separator {
    pub fn from_byte(byte: u8) -> Self {
        if byte == b' ' { Self::Spaces } else { Self::Byte(byte) }
    }
}
