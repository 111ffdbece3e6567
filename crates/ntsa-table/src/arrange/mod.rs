//! Turns a draft into tables.
//!
//! The rows are stacked by part and by group. The columns' roles are then decided once, from all the rows.
//! Last, each part is cut off and fits its own calendar. A plain table is the case of one part.

mod assemble;
mod column;
mod find;
mod index;
mod roles;
mod stack;
mod take;

use crate::cells::Cells;
use crate::draft::Draft;
use crate::error::Error;
use crate::names::{find_column, name_or_position};
use crate::options::Arrangement;
use crate::role::Role;
use crate::table::Table;
use assemble::Assembler;
use column::RawColumn;
use stack::Stack;

impl Draft {
    /// Finds the time column, stacks the groups, and puts absent rows in their places. Rows that run from
    /// newest to oldest in every group are reversed.
    ///
    /// # Errors
    ///
    /// If the columns differ in length or are past a limit, a column that is asked for is not there, a label
    /// is missing, or the times are missing, repeated or uneven. A bad cell in a series is an error only when
    /// [`Table::column`] asks for that series.
    pub fn arrange(self, arrangement: &Arrangement) -> Result<Table, Error> {
        let (_, table) = self.arrange_parts(None, arrangement)?.pop().ok_or(Error::Empty)?;
        table
    }

    /// One table for each label of the column `by`, in order of first appearance.
    ///
    /// The time column is recognised once for all, but each part has its own calendar and its own groups.
    /// Bad times or cells in one part leave the others alone.
    ///
    /// # Errors
    ///
    /// As for [`Draft::arrange`], where the fault is not in the times of one part.
    #[allow(clippy::type_complexity, reason = "an alias would hide that each part can fail alone")]
    pub fn arrange_by(
        self,
        by: &str,
        arrangement: &Arrangement,
    ) -> Result<Vec<(String, Result<Table, Error>)>, Error> {
        self.arrange_parts(Some(by), arrangement)
    }

    fn arrange_parts(
        mut self,
        by: Option<&str>,
        arrangement: &Arrangement,
    ) -> Result<Vec<NamedTable>, Error> {
        let rows = self.checked_rows()?;
        let names: Vec<_> =
            self.columns.iter().enumerate().map(|(index, (name, _))| name_or_position(name, index)).collect();
        let find = |wanted: Option<&str>| wanted.map(|wanted| find_column(&names, wanted)).transpose();
        let (by, group) = (find(by)?, find(arrangement.group.as_deref())?);
        if let Some(both) = by.filter(|_| by == group) {
            let value = names[both].clone();
            return Err(Error::BadOption { flag: "--by", value, expected: "another column than --group" });
        }

        let (mut columns, mut part_labels, mut group_labels) = (Vec::new(), None, None);
        for (index, (name, cells)) in std::mem::take(&mut self.columns).into_iter().enumerate() {
            let mut column = RawColumn::named(&name, index);
            if Some(index) == by {
                part_labels = Some(column.fill_as_labels(cells, Role::By, &self.numbering)?);
            } else if Some(index) == group {
                group_labels = Some(column.fill_as_labels(cells, Role::Group, &self.numbering)?);
            } else {
                column.fill(cells, &self.numbering);
                if self.declared_series.binary_search(&index).is_ok() {
                    column.role = Role::DeclaredSeries;
                }
            }
            columns.push(column);
        }
        let stack = Stack::new(rows, part_labels, group_labels);
        for column in &mut columns {
            column.reorder(&stack.order);
        }

        let index = self.index.take().filter(|_| by.is_none() && group.is_none());
        let time = roles::assign(&mut columns, index, &stack, &arrangement.time)?;
        let assembler = Assembler { draft: &self, order: &stack.order, time };
        // From the last part up, so that each is cut off the end of the columns and the first is not copied.
        let mut tables = Vec::with_capacity(stack.parts.len());
        for part in stack.parts.into_iter().rev() {
            let columns = columns.iter_mut().map(|column| column.split_off(part.first_row)).collect();
            tables.push((part.name, assembler.assemble(columns, part.groups, part.first_row)));
        }
        tables.reverse();
        Ok(tables)
    }

    /// The number of rows, on which all columns must agree.
    fn checked_rows(&self) -> Result<usize, Error> {
        let length_of = |(index, (name, cells)): (usize, &(String, Cells))| {
            Some((name_or_position(name, index), cells.rows()?))
        };
        let index = self.index.as_ref().map(|values| (index::NAME.to_owned(), values.len()));
        let mut lengths = self.columns.iter().enumerate().filter_map(length_of).chain(index);
        let Some((first, expected)) = lengths.next() else {
            return Err(match self.columns.first() {
                Some((name, Cells::Unusable { reason })) => {
                    Error::Unusable { column: name_or_position(name, 0), reason: reason.clone() }
                }
                _ => Error::Empty,
            });
        };
        if let Some((column, rows)) = lengths.find(|&(_, rows)| rows != expected) {
            return Err(Error::UnequalLengths { column, rows, first, expected });
        }
        if expected == 0 || self.columns.is_empty() {
            return Err(Error::Empty);
        }
        Ok(expected)
    }
}

type NamedTable = (String, Result<Table, Error>);
