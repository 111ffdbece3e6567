//! Runs a job by name with no options, and prints its answer as JSON.
//!
//! `cargo run -p ntsa-analysis --example any_job -- ccm fixtures/sites.csv site`

use std::error::Error;

use ntsa_analysis::{
    Job, Table,
    jobs::{self, Visitor},
};
use ntsa_files::ReadOptions;

struct Wanted<'a> {
    name: &'a str,
    table: Table,
    json: Result<String, Box<dyn Error>>,
}

impl Visitor for Wanted<'_> {
    fn visit<J: Job>(&mut self) {
        if J::NAME == self.name {
            self.json = json::<J>(&self.table);
        }
    }
}

fn json<J: Job>(table: &Table) -> Result<String, Box<dyn Error>> {
    Ok(serde_json::to_string(&J::default().run(table)?)?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (name, file) =
        arguments.next().zip(arguments.next()).ok_or("usage: any_job JOB FILE [GROUP_COLUMN]")?;
    let options = ReadOptions { group: arguments.next(), ..Default::default() };
    let table = ntsa_files::read_path(file.as_ref(), &options)?;
    let mut wanted = Wanted { name: &name, table, json: Err(format!("there is no job {name}").into()) };
    jobs::visit_all(&mut wanted);
    println!("{}", wanted.json?);
    Ok(())
}
