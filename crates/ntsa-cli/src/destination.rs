//! Where output goes. A file appears whole or not at all, and never replaces the input.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::error::{Error, Result};

const BUFFER: usize = 1 << 16;

#[derive(PartialEq)]
pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl Destination {
    /// Checks `path` before any work is done. `-` is standard output, as `input` is standard input.
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        if path == "-" {
            return Ok(Self::Stdout);
        }
        let open = |input: &Path| if input == "-" { Handle::stdin() } else { Handle::from_path(input) };
        let is_input =
            |input| open(input).is_ok_and(|input| Handle::from_path(path).is_ok_and(|own| own == input));
        if path.is_file()
            && inputs
                .iter()
                .map(PathBuf::as_path)
                .filter(|&input| input == "-" || input.is_file())
                .any(is_input)
        {
            return Err(Error::Usage(format!("{} is the input file; choose another name", path.display())));
        }
        // Through a link, it is the file behind it that is replaced.
        let resolved =
            fs::canonicalize(path).ok().filter(|real| real.is_file()).unwrap_or_else(|| path.into());
        fs::metadata(folder(&resolved)).map_err(|source| Error::Write { path: path.into(), source })?;
        Ok(Self::File(resolved))
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(BUFFER, out);
            fill(&mut out).and_then(|()| out.flush())
        };
        let (path, result) = match self {
            Self::Stdout => (Path::new("standard output"), buffered(&mut io::stdout().lock())),
            // A pipe or a device cannot be replaced.
            Self::File(path) if path.exists() && !path.is_file() => {
                (path.as_path(), fs::File::create(path).and_then(|mut file| buffered(&mut file)))
            }
            Self::File(path) => (path.as_path(), replace(path, buffered)),
        };
        result.map_err(|source| Error::Write { path: path.into(), source })
    }
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut draft = tempfile::Builder::new().make_in(folder(path), |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    fill(draft.as_file_mut())?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}
