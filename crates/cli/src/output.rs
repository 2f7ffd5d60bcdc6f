//! How commands print: tables and JSON on standard output, progress on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use comfy_table::{CellAlignment, Table};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn print(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{text}")
}

/// Text from a file or its name, with the characters that steer a terminal made visible.
pub fn harmless(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// A table with no borders. A heading that starts with `>` marks a column of numbers.
pub fn table<'a>(
    headings: impl IntoIterator<Item = &'a str> + Clone,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
) -> String {
    let mut table = Table::new();
    table
        .load_style(comfy_table::presets::NOTHING)
        .set_header(headings.clone().into_iter().map(|heading| heading.trim_start_matches('>')))
        .add_rows(rows);
    for (column, heading) in table.column_iter_mut().zip(headings) {
        column.set_padding((0, 2));
        column.set_cell_alignment(if heading.starts_with('>') {
            CellAlignment::Right
        } else {
            CellAlignment::Left
        });
    }
    table.trim_fmt()
}

/// A bar that is drawn only on a terminal, and vanishes when it is dropped.
pub fn progress(total: u64, unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {human_pos}/{human_len} {msg}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(total)
        .with_style(style)
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}

/// `1 game`, `1,200 games`.
pub fn count(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number), if number == 1 { "" } else { "s" })
}
