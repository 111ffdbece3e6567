//! NumPy arrays.

use std::io::{self, BufReader, Read};

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar};
use ntsa_table::{Draft, check_shape, excerpt};

use crate::Error;
use crate::cell::Missing;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";
pub(crate) const FORMAT: &str = ".npy file";

/// NumPy itself refuses longer headers.
const MAX_HEADER_BYTES: u32 = 10_000;

/// An array with fewer rows than this, and ten times as many columns, can only hold a series in each row.
const MIN_ROWS: usize = 20;

pub(crate) fn read(reader: impl Read, missing: &Missing) -> Result<Draft, Error> {
    let mut reader = BufReader::with_capacity(64 << 10, reader);
    let header = read_header(&mut reader)?;
    let mut notes = Vec::new();
    let axes: Vec<_> =
        header.shape().iter().map(|&length| length as usize).filter(|&length| length != 1).collect();
    let (mut rows, mut width) = match axes[..] {
        [] => (1, 1),
        [rows] => (rows, 1),
        [rows, width] => (rows, width),
        _ => {
            let found = format!("an array of shape {:?}", header.shape());
            return Err(Error::Unsupported { found, advice: "reshape it to samples by channels" });
        }
    };
    let mut is_by_row = header.order() == Order::C;
    if rows < MIN_ROWS && width >= MIN_ROWS.max(10 * rows) {
        notes.push(format!("the array has {rows} rows of {width} values; each row was read as a series"));
        (rows, width, is_by_row) = (width, rows, !is_by_row);
    }
    check_shape(rows, width)?;
    if rows * width == 0 {
        return Err(Error::Empty);
    }

    let columns = read_columns(NpyFile::with_header(header, reader), rows, width, is_by_row)?;
    let mut draft = Draft::new().with_notes(notes);
    for mut values in columns {
        blank_named_infinities(&mut values, missing);
        draft = draft.with_numbers("", values);
    }
    Ok(draft)
}

/// The parser allocates whatever length the header claims, multiplies out its shape unchecked, and slows down
/// exponentially on nested brackets; so those are looked at first.
fn read_header(reader: &mut impl Read) -> Result<NpyHeader, Error> {
    let mut bytes = vec![0; 12];
    reader.read_exact(&mut bytes).map_err(damaged)?;
    let (start, length) = match bytes[6] {
        1 => (10, u32::from_le_bytes([bytes[8], bytes[9], 0, 0])),
        _ => (12, u32::from_le_bytes([bytes[8], bytes[9], bytes[10], bytes[11]])),
    };
    if !(2..=MAX_HEADER_BYTES).contains(&length) {
        return Err(Error::Damaged { format: FORMAT, reason: format!("its header claims {length} bytes") });
    }
    bytes.resize(start + length as usize, 0);
    reader.read_exact(&mut bytes[12..]).map_err(damaged)?;

    let text = String::from_utf8_lossy(&bytes[start..]);
    if text.matches(['(', '[', '{']).count() > 3 {
        return Err(not_numbers("records"));
    }
    let shape = text.rsplit('(').next().unwrap_or_default().split(|letter: char| !letter.is_ascii_digit());
    let cells: f64 =
        shape.filter_map(|length| length.parse::<f64>().ok()).map(|length| length.max(1.0)).product();
    if cells > 1e18 {
        return Err(Error::Damaged { format: FORMAT, reason: "its shape is impossibly large".into() });
    }
    NpyHeader::from_reader(bytes.as_slice()).map_err(damaged)
}

fn read_columns<R: Read>(
    file: NpyFile<R>,
    rows: usize,
    width: usize,
    is_by_row: bool,
) -> Result<Vec<Vec<f64>>, Error> {
    let DType::Plain(element) = file.dtype() else { return Err(not_numbers("records")) };
    let shape = (rows, width, is_by_row);
    match (element.type_char(), element.size_field()) {
        (TypeChar::Float, 8) => distribute(file, shape, |value: f64| value),
        (TypeChar::Float, 4) => distribute(file, shape, |value: f32| value.into()),
        (TypeChar::Float, 2) => distribute(file, shape, f16::to_f64),
        (TypeChar::Int, 8) => distribute(file, shape, |value: i64| value as f64),
        (TypeChar::Int, 4) => distribute(file, shape, |value: i32| value.into()),
        (TypeChar::Int, 2) => distribute(file, shape, |value: i16| value.into()),
        (TypeChar::Int, 1) => distribute(file, shape, |value: i8| value.into()),
        (TypeChar::Uint, 8) => distribute(file, shape, |value: u64| value as f64),
        (TypeChar::Uint, 4) => distribute(file, shape, |value: u32| value.into()),
        (TypeChar::Uint, 2) => distribute(file, shape, |value: u16| value.into()),
        (TypeChar::Uint, 1) => distribute(file, shape, |value: u8| value.into()),
        (TypeChar::Bool, _) => distribute(file, shape, |value: bool| u8::from(value).into()),
        (TypeChar::Complex, _) => Err(not_numbers("complex numbers")),
        (TypeChar::Object, _) => Err(not_numbers("Python objects")),
        _ => Err(not_numbers(&format!("type `{element}`"))),
    }
}

/// The columns grow as the values arrive, since the shape of a truncated file is a false promise.
fn distribute<T: Deserialize>(
    file: NpyFile<impl Read>,
    (rows, width, is_by_row): (usize, usize, bool),
    convert: impl Fn(T) -> f64,
) -> Result<Vec<Vec<f64>>, Error> {
    let mut values = file.data::<T>().map_err(|error| damaged(io::Error::other(error)))?;
    let mut columns = vec![Vec::new(); width];
    let (passes, run) = if is_by_row && width > 1 { (rows, 1) } else { (1, rows) };
    for _ in 0..passes {
        for column in &mut columns {
            for value in values.by_ref().take(run) {
                column.push(convert(value.map_err(damaged)?));
            }
        }
    }
    Ok(columns)
}

/// `--missing inf` applies to an array as it does to text.
fn blank_named_infinities(values: &mut [f64], missing: &Missing) {
    for value in values.iter_mut().filter(|value| value.is_infinite()) {
        if missing.matches_text(if *value < 0.0 { b"-inf" } else { b"inf" }) {
            *value = f64::NAN;
        }
    }
}

fn not_numbers(contents: &str) -> Error {
    Error::Unsupported {
        found: format!("an array of {contents}"),
        advice: "save a plain array of floats or integers",
    }
}

fn damaged(error: io::Error) -> Error {
    let is_short = error.kind() == io::ErrorKind::UnexpectedEof;
    let reason = if is_short { "it is cut short".into() } else { excerpt(error.to_string().as_bytes()) };
    Error::Damaged { format: FORMAT, reason }
}
