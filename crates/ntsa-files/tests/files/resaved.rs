//! The sunspot and CO2 files, saved in other ways, give the same table as the originals. So do
//! random tables.

use std::path::Path;

use jiff::civil::Date;
use ntsa_files::{Error, ReadOptions, Table, read_path, read_stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::{npy, read, samples};

struct Fixture {
    text: String,
    table: Table,
}

fn fixtures() -> [Fixture; 2] {
    ["sunspots.csv", "co2.csv"].map(|name| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name);
        Fixture {
            text: std::fs::read_to_string(&path).unwrap(),
            table: read_path(&path, &ReadOptions::default()).unwrap(),
        }
    })
}

impl Fixture {
    fn rows(&self) -> impl Iterator<Item = (usize, (&str, &str))> {
        self.text.lines().map(|line| line.split_once(',').unwrap()).enumerate()
    }

    /// Writes each row, the header being row 0, from its time and value.
    fn rewrite(&self, line: impl Fn(usize, &str, &str) -> String) -> String {
        self.rows().map(|(row, (time, value))| line(row, time, value) + "\n").collect()
    }

    #[track_caller]
    fn assert_same(&self, way: &str, bytes: impl AsRef<[u8]>, options: &ReadOptions) {
        let table = read_stream(bytes.as_ref(), options).unwrap_or_else(|error| panic!("{way}: {error}"));
        let times = |table: &Table| (0..table.len()).map(|row| table.time_label(row, 0)).collect::<Vec<_>>();
        assert_eq!(table.series_names(), self.table.series_names(), "{way}");
        assert_eq!(table.time_step(), self.table.time_step(), "{way}");
        assert!(
            samples(&table, None) == samples(&self.table, None) && times(&table) == times(&self.table),
            "{way}"
        );
    }
}

#[test]
fn originals() {
    let [sunspots, co2] = fixtures().map(|fixture| fixture.table);
    assert_eq!((sunspots.len(), sunspots.time_name()), (309, Some("year")));
    assert!(samples(&sunspots, None).starts_with("5 11 16 23 "));
    assert_eq!(sunspots.time_label(308, 2).unwrap(), "2010");
    assert_eq!((co2.len(), co2.time_step().unwrap().to_string()), (2284, "1 week".into()));
    assert_eq!(co2.column(None).unwrap().values.iter().filter(|value| value.is_nan()).count(), 59);
}

#[test]
fn as_text() {
    for fixture in fixtures() {
        let text = &fixture.text;
        let index = |row: usize| row.checked_sub(1).map_or(String::new(), |index| index.to_string());
        let r_name = |row: usize, header: &str, after: char| {
            if row == 0 { header.into() } else { format!("\"{row}\"{after}") }
        };
        let or =
            |value: &str, missing: &str| if value.is_empty() { missing.to_owned() } else { value.to_owned() };
        let ways = [
            ("tabs", text.replace(',', "\t")),
            ("semicolons", text.replace(',', ";")),
            ("bars", text.replace(',', "|")),
            ("single spaces", text.replace(',', " ")),
            ("separator line", format!("sep=;\n{}", text.replace(',', ";"))),
            ("decimal commas", text.replace(',', ";").replace('.', ",")),
            ("decimal commas and tabs", text.replace(',', "\t").replace('.', ",")),
            ("decimal commas and spaces", text.replace(',', "  ").replace('.', ",")),
            ("quoted decimal commas", fixture.rewrite(|_, t, x| format!("{t},\"{}\"", x.replace('.', ",")))),
            ("byte-order mark", format!("\u{feff}{text}")),
            ("CRLF", text.replace('\n', "\r\n")),
            ("CR", text.replace('\n', "\r")),
            ("CRCRLF", text.replace('\n', "\r\r\n")),
            ("no last line end", text.trim_end().into()),
            ("title", format!("Monthly report, 2024\n\n{text}")),
            ("details", format!("Station,12\nExported,2024-01-31\n{text}")),
            ("comments", format!("# a \"remark\n% 1,2\n{text}# end\n")),
            ("commented header", format!("# made by savetxt\n# {text}")),
            ("units", text.replacen('\n', "\n(UTC),[ppm]\n", 1)),
            ("empty rows", fixture.rewrite(|row, t, x| format!("{t},{x}{}", ["\n", "\n,", "", ""][row % 4]))),
            ("trailing separators", text.replace('\n', ",\n")),
            ("quoted", fixture.rewrite(|_, t, x| format!("\"{t}\",\"{x}\""))),
            ("padded", fixture.rewrite(|_, t, x| format!(" {t} , \"{x}\"\u{a0}"))),
            ("reversed columns", fixture.rewrite(|_, t, x| format!("{x},{t}"))),
            ("pandas index", fixture.rewrite(|row, t, x| format!("{},{t},{x}", index(row)))),
            (
                "R write.csv",
                fixture.rewrite(|row, t, x| format!("{}{t},{}", r_name(row, "\"\",", ','), or(x, "NA"))),
            ),
            (
                "R write.table",
                fixture.rewrite(|row, t, x| format!("{}{t} {}", r_name(row, "", ' '), or(x, "NA"))),
            ),
            ("right-aligned", fixture.rewrite(|_, t, x| format!("{t:>12}{x:>10}"))),
            ("left-aligned", fixture.rewrite(|_, t, x| format!("{t:<12}{x:<10}"))),
            (
                "absent rows",
                text.lines().filter(|line| !line.ends_with(',')).map(|line| format!("{line}\n")).collect(),
            ),
        ];
        for (way, text) in ways {
            fixture.assert_same(way, text, &ReadOptions::default());
        }
        for (way, bytes) in
            [("UTF-16LE", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("UTF-16BE", u16::to_be_bytes)]
        {
            let encoded: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect();
            fixture.assert_same(way, encoded, &ReadOptions::default());
        }
        let options = ReadOptions { missing: vec!["-999".into()], ..ReadOptions::default() };
        fixture.assert_same("sentinel", text.replace(",\n", ",-999.00\n"), &options);
        let lone = fixture.rewrite(|_, _, value| value.into());
        for text in [lone.replace('.', ","), lone] {
            assert!(samples(&read(&text), None) == samples(&fixture.table, None));
        }
    }
}

#[test]
fn with_other_date_spellings() {
    let [_, co2] = fixtures();
    for spelling in [
        "%d/%m/%Y",
        "%-m/%-d/%Y",
        "%d.%m.%Y",
        "%Y/%m/%d",
        "%d %b %Y",
        "\"%B %-d, %Y\"",
        "%Y%m%d",
        "%F 00:00:00",
        "%FT00:00Z",
    ] {
        let spell =
            |time: &str| time.parse::<Date>().map_or(time.into(), |date| date.strftime(spelling).to_string());
        co2.assert_same(
            spelling,
            co2.rewrite(|_, time, value| format!("{},{value}", spell(time))),
            &ReadOptions::default(),
        );
    }
}

fn workbook(fixture: &Fixture, sheets: &[&str]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("About").unwrap().write(0, 0, "Measured by the observatory").unwrap();
    let date_format = Format::new().set_num_format("dd/mm/yyyy");
    for name in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write(0, 1, "A title").unwrap();
        for (row, (time, value)) in fixture.rows() {
            for (column, cell) in [(1, time), (2, value)] {
                let row = row as u32 + 2;
                match (cell.parse::<f64>(), ExcelDateTime::parse_from_str(cell)) {
                    (Ok(number), _) => sheet.write(row, column, number),
                    (_, Ok(date)) => sheet.write_with_format(row, column, &date, &date_format),
                    _ => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn as_workbooks() {
    let sheet = |name: &str| ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() };
    for fixture in fixtures() {
        fixture.assert_same("one sheet of data", workbook(&fixture, &["Data"]), &ReadOptions::default());
        let two = workbook(&fixture, &["Raw", "Clean"]);
        fixture.assert_same("by name", &two, &sheet("clean"));
        fixture.assert_same("by position", &two, &sheet("2"));
        crate::assert_refused(&two, &["--sheet", "`Raw`, `Clean`"]);
        assert!(matches!(read_stream(&two[..], &sheet("Other")), Err(Error::NoSuchSheet { .. })));
    }
}

#[test]
fn as_arrays() {
    for fixture in fixtures() {
        let values = fixture.table.column(None).unwrap().values;
        let rows = values.len();
        let times = || (0..rows).map(|row| 1700.0 + row as f64);
        let little: Vec<_> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        let by_row: Vec<_> =
            times().zip(values).flat_map(|(time, &value)| [time, value]).flat_map(f64::to_be_bytes).collect();
        let by_column: Vec<_> = times().flat_map(f64::to_le_bytes).chain(little.clone()).collect();
        for file in [
            npy("<f8", false, &format!("({rows},)"), &little),
            npy("<f8", false, &format!("(1, {rows})"), &little),
            npy(">f8", false, &format!("({rows}, 2)"), &by_row),
            npy("<f8", true, &format!("({rows}, 2)"), &by_column),
            npy("<f8", false, &format!("(2, {rows})"), &by_column),
        ] {
            let table = read_stream(&file[..], &ReadOptions::default()).unwrap();
            assert!(samples(&table, None) == samples(&fixture.table, None));
        }
    }
}

const PREAMBLES: [&str; 5] =
    ["", "# Gauge\n", "\"Station 5, north\"\n", "\"Measured daily,\nsince 1958\"\n", "\"5 inch gauge\n"];
const SUBHEADERS: [&str; 5] =
    ["", "20d,14n,5s\n", "(UTC),[ppm],\n", "---,---,---\n", "Day,Volt,,-1e-3,2e-6\n"];
const REMARKS: [&str; 5] = ["ok", "\"", " \"wet, cold\"", "\"two\nlines\"", "#1"];
const GAPS: [&str; 4] = ["", "NA", "***", "---"];
const FOOTERS: [&str; 5] =
    ["", "Source: the observatory\n", "-99.9\nAn index\n1950 to 2020\n", "Total,5,\nMean,2,\n", "\nEnd\n"];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn random_tables_in_published_shapes(
        rows in prop::collection::vec((prop::option::weighted(0.9, -50.0..50.0f64), 0..REMARKS.len()), 12..60),
        [preamble, subheader, footer] in prop::array::uniform3(0..5usize),
        gap in 0..GAPS.len(),
        header_every in 5..80usize,
    ) {
        let header = "date,x,remark\n";
        let (mut clean, mut published) = ("date,x\n".to_owned(), [PREAMBLES[preamble], header, SUBHEADERS[subheader]].concat());
        let days = jiff::civil::date(2020, 2, 20).series(jiff::Span::new().days(1));
        for (row, (day, (value, remark))) in days.zip(rows).enumerate() {
            // A column with no value at all is no series.
            let value = value.or((row == 3).then_some(0.5));
            let cell = |gap: &str| value.map_or(gap.into(), |value| value.to_string());
            if row > 0 && row % header_every == 0 {
                published += header;
            }
            clean += &format!("{day},{}\n", cell(""));
            published += &format!("{day},{},{}\n", cell(GAPS[gap]), REMARKS[remark]);
        }
        published += FOOTERS[footer];
        Fixture { table: read(&clean), text: clean }.assert_same(&published, &published, &ReadOptions::default());
    }
}
