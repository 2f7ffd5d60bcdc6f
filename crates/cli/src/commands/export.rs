//! `shiai export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;
use shiai_decisions::{Shelf, export};
use shiai_names::{FileKind, check_input, check_output};

use crate::outcome::{Verdict, usage};
use crate::output::{count, harmless, print};

/// Write the decisions that `shiai play --record` kept as a Parquet table
///
/// Each answer to each question is a row. Exits with 1 if a record is damaged; the others are still
/// written.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  shiai export runs/ -o decisions.parquet")]
pub struct Args {
    /// A folder of records, or one of them
    #[arg(value_name = "RECORD")]
    record: PathBuf,
    /// The Parquet file
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(Args { record, output, json }: Args) -> Result<Verdict> {
    check_input(&record)?;
    check_output(&output, FileKind::Table)?;
    let (shelf, mut failed) = (Shelf::new(&record), Vec::new());
    ensure!(!shelf.names()?.is_empty(), "{}: no record of decisions is in it", record.display());
    ensure!(!shelf.holds(&output), usage(format_args!("{} is a record", output.display())));
    let [episodes, rows] = export(&shelf, &output, |error| {
        eprintln!("error: {}", harmless(&error.to_string()));
        failed.push(error.to_string());
    })?;
    if json {
        print(json!({"episodes": episodes, "rows": rows, "failed": failed}))?;
    } else {
        let (rows, episodes) = (count(rows, "row"), count(episodes, "episode"));
        print(format_args!("wrote {rows} of {episodes} to {}", output.display()))?;
    }
    Ok(if failed.is_empty() { Verdict::Success } else { Verdict::Failure })
}
