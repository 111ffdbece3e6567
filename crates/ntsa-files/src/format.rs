//! Tells the format from the first bytes.

use crate::Error;

/// How much of a file [`Format::of`] needs.
pub(crate) const HEAD_BYTES: u64 = 1024;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Text,
    Gzip,
    /// A workbook, unless its list of parts shows otherwise.
    Zip,
    Npy,
    Npz,
    Mat,
    Edf,
    Wav,
}

/// A format that is recognised but not read.
struct Foreign {
    name: &'static str,
    /// Each includes a byte that no table of text has, since a column may well be called `PAR1` or `ID3`.
    magics: &'static [&'static [u8]],
    advice: &'static str,
}

const FOREIGN: &[Foreign] = &[
    Foreign {
        name: "an old .xls or a password-protected workbook",
        magics: &[b"\xd0\xcf\x11\xe0"],
        advice: "save it as a plain .xlsx or as CSV",
    },
    Foreign {
        name: "an HDF5 or NetCDF-4 file",
        magics: &[b"\x89HDF\r\n\x1a\n"],
        advice: "in Python, open it with h5py.File or xarray.open_dataset, and pass the array to ntsa",
    },
    Foreign {
        name: "a classic NetCDF file",
        magics: &[b"CDF\x01", b"CDF\x02", b"CDF\x05"],
        advice: "in Python, open it with xarray.open_dataset, and pass the array to ntsa",
    },
    Foreign {
        name: "a Parquet file",
        magics: &[b"PAR1\x15"],
        advice: "in Python, read it with pandas.read_parquet, and pass the frame to ntsa",
    },
    Foreign {
        name: "a Feather or Arrow file",
        magics: &[b"ARROW1\0", b"FEA1\0"],
        advice: "in Python, read it with pandas.read_feather, and pass the frame to ntsa",
    },
    Foreign {
        name: "a Python pickle",
        magics: &[b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"],
        advice: "if you trust it, read it in Python with pandas.read_pickle, and pass the data to ntsa",
    },
    Foreign {
        name: "an RDS or RData file of R",
        magics: &[b"X\n\0\0\0", b"RDX2\nX\n\0", b"RDX3\nX\n\0"],
        advice: "in Python, read it with pyreadr.read_r, and pass the frame to ntsa; or use write.csv in R",
    },
    Foreign { name: "FLAC audio", magics: &[b"fLaC\0", b"fLaC\x80"], advice: AUDIO_ADVICE },
    Foreign {
        name: "MP3 audio",
        magics: &[b"ID3\x02", b"ID3\x03", b"ID3\x04", b"\xff\xfb", b"\xff\xf3", b"\xff\xe3"],
        advice: AUDIO_ADVICE,
    },
    Foreign {
        name: "a file compressed with xz",
        magics: &[b"\xfd7zXZ\0"],
        advice: "unpack it with `xz -d`, or in Python with lzma.open",
    },
    Foreign {
        name: "a file compressed with zstd",
        magics: &[b"\x28\xb5\x2f\xfd"],
        advice: "unpack it with `zstd -d`, or in Python with zstandard.open",
    },
];

pub(crate) const AUDIO_ADVICE: &str = "in Python, read it with soundfile.read, and pass the array to ntsa";

impl Format {
    /// Fails for a format that is recognised but not read. Whatever is not recognised is text.
    pub fn of(head: &[u8]) -> Result<Self, Error> {
        let has =
            |offset: usize, magic: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(magic));
        let refuse = |name: &str, advice| Err(Error::Unsupported { found: name.into(), advice });
        if has(0, b"\x1f\x8b") {
            Ok(Self::Gzip)
        } else if has(0, b"PK\x03\x04") {
            Ok(if first_zip_name(head).is_some_and(is_npy_name) { Self::Npz } else { Self::Zip })
        } else if has(0, b"\x93NUMPY") {
            Ok(Self::Npy)
        } else if has(0, b"RIFF") && has(8, b"WAVE") {
            Ok(Self::Wav)
        } else if has(0, b"\xffBIOSEMI") || is_edf(head) {
            Ok(Self::Edf)
        } else if has(124, b"\0\x01IM") || has(124, b"\x01\0MI") {
            Ok(Self::Mat)
        } else if has(124, b"\0\x02IM") {
            let advice = "save it with -v7, or in Python open it with h5py.File and pass the array to ntsa";
            refuse("a MAT 7.3 file, which is HDF5", advice)
        } else if has(8, b"WAVE") && (has(0, b"RF64") || has(0, b"RIFX")) {
            refuse("an RF64 or big-endian WAV file", AUDIO_ADVICE)
        } else if has(0, b"BZh") && has(4, b"1AY&SY") {
            refuse("a file compressed with bzip2", "unpack it with `bzip2 -d`, or in Python with bz2.open")
        } else if has(257, b"ustar\0") || has(257, b"ustar  \0") {
            refuse("a tar archive", "unpack it with `tar -xf`, or in Python with tarfile.open")
        } else if is_wfdb_header(head) {
            Err(wfdb_refusal())
        } else {
            let foreign = FOREIGN.iter().find(|foreign| foreign.magics.iter().any(|magic| has(0, magic)));
            foreign.map_or(Ok(Self::Text), |foreign| refuse(foreign.name, foreign.advice))
        }
    }
}

fn first_zip_name(head: &[u8]) -> Option<&[u8]> {
    let length = u16::from_le_bytes([*head.get(26)?, *head.get(27)?]);
    head.get(30..30 + usize::from(length))
}

fn is_npy_name(name: &[u8]) -> bool {
    name.ends_with(b".npy")
}

/// A table aligned with spaces can start in the same way, but has no `dd.mm.yyhh.mm.ss` in its first line.
fn is_edf(head: &[u8]) -> bool {
    let Some(fixed) = head.get(..256) else { return false };
    let has_start_time = [170, 173, 178, 181].iter().all(|&offset| fixed[offset].is_ascii_punctuation());
    fixed.starts_with(b"0       ") && has_start_time && !fixed.contains(&b'\n') && !fixed.contains(&b'\r')
}

/// A line such as `100 2 360 650000` for the record, then one such as `100.dat 212 200` for each signal.
pub(crate) fn is_wfdb_header(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let mut lines = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| {
        let mut words = line.split_whitespace();
        Some((words.next()?, words.next()?))
    });
    let (Some((record, signal_count)), Some((file, encoding))) = (lines.next(), lines.next()) else {
        return false;
    };
    !record.contains('.')
        && signal_count.parse::<u16>().is_ok()
        && (file.ends_with(".dat") || file.ends_with(".mat"))
        && encoding.starts_with(|letter: char| letter.is_ascii_digit())
}

pub(crate) fn wfdb_refusal() -> Error {
    Error::Unsupported {
        found: "part of a WFDB (PhysioNet) record".into(),
        advice: "in Python, read it with wfdb.rdsamp, and pass the array to ntsa",
    }
}
