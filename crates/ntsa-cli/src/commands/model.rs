//! The options that say what is forecast, and from what.

use clap::Args;
use ntsa_edm::Data;

use crate::{
    Result,
    input::{Dataset, Named},
};

#[derive(Args)]
pub struct Model {
    /// The columns to forecast [default: the first of --column]
    #[arg(long, value_name = "A,B")]
    target: Option<String>,
    /// Samples from the origin to the target; may be zero or negative
    #[arg(long, default_value_t = 1, allow_negative_numbers = true)]
    pub horizon: isize,
    /// Rows this close in time are not neighbours [default: chosen from the data]
    #[arg(long, value_name = "WINDOW")]
    pub theiler: Option<usize>,
}

/// The chosen columns.
pub struct Columns<'a> {
    pub data: Data<'a>,
    pub targets: Vec<&'a str>,
}

impl Model {
    pub fn columns<'a>(&self, dataset: &'a Dataset, variables: &[Named<'a>]) -> Result<Columns<'a>> {
        let targets = self
            .target
            .as_deref()
            .map_or_else(|| Ok(variables[..1].to_vec()), |list| dataset.columns(list))?;
        let data = Data::new(variables.iter().map(|column| column.series))
            .with_targets(targets.iter().map(|column| column.series));
        Ok(Columns { data, targets: targets.iter().map(|column| column.name).collect() })
    }
}
