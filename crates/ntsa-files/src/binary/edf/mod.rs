//! EDF, EDF+ and BDF. After the header come records of equal duration, each with a run of every signal.
//!
//! The `edfplus` crate is not used because it reads neither plain EDF nor BDF.

mod header;

use std::io::{BufReader, Read};
use std::ops::Range;

use ntsa_table::{check_shape, name_list};

use super::bytes::{BUFFER_BYTES, drain, read_up_to};
use super::recording::{self, Channel, Clock, Contents};
use crate::expansion::Expansion;
use crate::{Error, ReadOptions};
use header::{Header, Scale, Signal, damaged, number};

pub(crate) fn read(
    reader: &mut dyn Read,
    options: &ReadOptions,
    expansion: &Expansion,
) -> Result<Contents, Error> {
    let mut reader = BufReader::with_capacity(BUFFER_BYTES, reader);
    let header = Header::read(&mut reader)?;
    let mut notes = Vec::new();
    let run = choose_run(&header, options, &mut notes)?;
    let scales: Vec<_> = header.signals.iter().map(|signal| scale_if_usable(signal, run, &header)).collect();
    let records = read_records(&mut reader, &header, &scales, run, expansion, &mut notes)?;
    let clock = clock(&header, &records, run, expansion, &mut notes)?;

    // Annotations keep their place only where a later channel's position depends on it.
    let listed =
        header.signals.iter().rposition(|signal| !signal.is_annotations()).map_or(0, |last| last + 1);
    let channels = header.signals.into_iter().zip(scales).zip(records.columns).take(listed);
    let channels = channels
        .map(|((signal, scale), values)| Channel { name: signal.name, samples: scale.map(|_| values) });
    recording::with_clock(channels.collect(), clock, notes, options, expansion)
}

/// Chooses the table's rate, as samples in a record: that of the first channel asked for, or else the
/// commonest, and the fastest of those.
fn choose_run(header: &Header, options: &ReadOptions, notes: &mut Vec<String>) -> Result<usize, Error> {
    let has_samples = |signal: &&Signal| !signal.is_annotations() && signal.samples_per_record > 0;
    let measured = || header.signals.iter().filter(has_samples);
    let mut runs: Vec<_> = measured().map(|signal| signal.samples_per_record).collect();
    runs.sort_unstable();
    let Some(&[commonest, ..]) = runs.chunk_by(usize::eq).max_by_key(|equal| equal.len()) else {
        let found = "an EDF or BDF file with no signals but annotations".into();
        return Err(Error::Unsupported { found, advice: "give the recording that they belong to" });
    };
    if !(header.record_seconds.is_normal() && header.record_seconds > 0.0) {
        return Err(damaged(format!("its records last {} seconds", header.record_seconds)));
    }

    let names: Vec<_> = header.signals.iter().map(|signal| &signal.name).collect();
    let wanted = recording::wanted_positions(&names, options);
    if let Some(signal) = wanted.iter().map(|&position| &header.signals[position]).find(has_samples) {
        return Ok(signal.samples_per_record);
    }
    let others: Vec<_> = measured()
        .filter(|signal| signal.samples_per_record != commonest)
        .map(|signal| signal.name.clone())
        .collect();
    if !others.is_empty() {
        notes.push(format!(
            "the channels at {} Hz were read; --column chooses one at another rate: {}",
            hertz(commonest, header),
            name_list(&others)
        ));
    }
    Ok(commonest)
}

fn hertz(run: usize, header: &Header) -> f32 {
    (run as f64 / header.record_seconds) as f32
}

/// The signal's scale, or why it cannot be in a table of `run` samples to a record.
fn scale_if_usable(signal: &Signal, run: usize, header: &Header) -> Result<Scale, String> {
    if signal.is_annotations() {
        return Err("it holds annotations".into());
    }
    if signal.samples_per_record != run {
        let (own, table) = (hertz(signal.samples_per_record, header), hertz(run, header));
        return Err(format!("it is sampled at {own} Hz and the table at {table} Hz; analyse it on its own"));
    }
    signal.scale.ok_or_else(|| "its physical or digital range in the header is empty or unreadable".into())
}

struct Records {
    count: usize,
    /// One for each signal, empty if the signal is not usable.
    columns: Vec<Vec<f64>>,
    /// The seconds from the file's start to each record's. A continuous file has at most the first.
    onsets: Vec<f64>,
}

fn read_records(
    reader: &mut dyn Read,
    header: &Header,
    scales: &[Result<Scale, String>],
    run: usize,
    expansion: &Expansion,
    notes: &mut Vec<String>,
) -> Result<Records, Error> {
    let size = header.encoding.size();
    let mut record_bytes = 0;
    let mut next_span = |signal: &Signal| -> Range<usize> {
        let start = record_bytes;
        record_bytes += signal.samples_per_record * size;
        start..record_bytes
    };
    let spans: Vec<_> = header.signals.iter().map(&mut next_span).collect();
    let annotations = header.signals.iter().position(Signal::is_annotations);
    let usable = scales.iter().flatten().count();

    let mut records = Records { count: 0, columns: vec![Vec::new(); spans.len()], onsets: Vec::new() };
    let mut unread_bytes = 0;
    while header.records != Some(records.count as u64) {
        let record = read_up_to(reader, record_bytes as u64)?;
        if record.len() < record_bytes {
            unread_bytes = record.len() as u64;
            break;
        }
        records.count += 1;
        check_shape(records.count * run, usable.max(1))?;
        // One more column is for the times.
        expansion.add_cells(run * (usable + 1))?;
        for ((column, span), scale) in records.columns.iter_mut().zip(&spans).zip(scales) {
            if let Ok(scale) = scale {
                let samples = record[span.clone()].chunks_exact(size);
                column.extend(samples.map(|bytes| scale.apply(header.encoding.decode(bytes))));
            }
        }
        if header.is_discontinuous || records.count == 1 {
            match annotations.and_then(|signal| onset(&record[spans[signal].clone()])) {
                Some(seconds) => records.onsets.push(seconds),
                None if header.is_discontinuous => {
                    return Err(damaged(format!(
                        "it has pauses, and record {} gives no time",
                        records.count
                    )));
                }
                None => {}
            }
        }
    }

    unread_bytes += drain(reader)?;
    let found = records.count;
    match header.records {
        _ if found == 0 => return Err(damaged("it is cut short before the end of its first record".into())),
        Some(declared) if (found as u64) < declared => {
            notes.push(format!(
                "the file is cut short: it has {found} of the {declared} records that it declares"
            ));
        }
        _ if unread_bytes > 0 => {
            notes.push(format!("{unread_bytes} bytes after record {found} were left out"))
        }
        _ => {}
    }
    Ok(records)
}

/// A record's annotations begin with its time, as in `+12.5` and a byte of 20.
fn onset(annotations: &[u8]) -> Option<f64> {
    number(&annotations[..memchr::memchr(20, annotations)?]).filter(|seconds: &f64| seconds.is_finite())
}

/// The time of each sample. Pauses are rounded to whole samples, and the table fills them with missing ones.
fn clock(
    header: &Header,
    records: &Records,
    run: usize,
    expansion: &Expansion,
    notes: &mut Vec<String>,
) -> Result<Clock, Error> {
    let rate = run as f64 / header.record_seconds;
    let first_onset = records.onsets.first().copied().unwrap_or(0.0);
    let origin = header.start.unwrap_or(0.0) + first_onset;
    let mut times = Vec::with_capacity(records.count * run);
    let (mut next_row, mut pauses) = (0.0, 0);
    for record in 0..records.count {
        let row = records.onsets.get(record).map_or(next_row, |onset| ((onset - first_onset) * rate).round());
        if row < next_row {
            return Err(damaged(format!("record {} begins before the one before it ends", record + 1)));
        }
        pauses += usize::from(row > next_row);
        times.extend((0..run).map(|sample| origin + (row + sample as f64) / rate));
        next_row = row + run as f64;
    }
    if pauses > 0 {
        let absent_rows = (next_row as usize).saturating_sub(times.len());
        let columns = records.columns.iter().filter(|column| !column.is_empty()).count() + 1;
        expansion.add_cells(absent_rows.saturating_mul(columns))?;
        notes.push(format!(
            "the recording pauses {pauses} time(s), for {} seconds in all",
            absent_rows as f64 / rate
        ));
    }
    Ok(if header.start.is_some() { Clock::Dates(times) } else { Clock::Seconds(times) })
}
