//! Records as a Parquet table.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use arrow_array::builder::{Float64Builder, ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, BooleanArray, Float64Array, RecordBatch, StringArray, UInt64Array};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use serde_json::json;
use shiai_criteria::Result;
use shiai_logs::WholeFile;

use crate::failure;
use crate::line::{Answer, Step, VERSION};
use crate::shelf::{Record, Shelf};

/// Rows in a row group, which are held in memory at once.
const GROUP: usize = 1 << 15;

struct Row<'a> {
    step: &'a Step,
    question: &'a str,
    answer: &'a Answer,
}

fn batch(name: &str, record: &Record) -> Result<RecordBatch, Box<dyn Error>> {
    let Record { header, steps, episode } = record;
    let rows = steps.iter().flat_map(|step| {
        step.answers.iter().map(move |(question, answer)| Row { step, question, answer })
    });
    let rows: Vec<Row> = rows.collect();
    let each = || rows.iter();
    let text = |of: &dyn Fn(&Row) -> Option<String>| -> ArrayRef {
        Arc::new(each().map(of).collect::<StringArray>())
    };
    let same = |value: &str| text(&|_| Some(value.into()));
    let number = |of: &dyn Fn(&Row) -> Option<f64>| -> ArrayRef {
        Arc::new(each().map(of).collect::<Float64Array>())
    };
    let whole = |of: &dyn Fn(&Row) -> u64| -> ArrayRef {
        Arc::new(each().map(of).collect::<UInt64Array>())
    };
    let flag = |of: &dyn Fn(&Row) -> bool| -> ArrayRef {
        Arc::new(each().map(|row| Some(of(row))).collect::<BooleanArray>())
    };
    let texts = |of: &dyn Fn(&Row) -> Vec<Option<String>>| -> ArrayRef {
        let mut list = ListBuilder::new(StringBuilder::new());
        each().for_each(|row| list.append_value(of(row)));
        Arc::new(list.finish())
    };
    let criteria = |row: &Row| {
        let criterion = |action| header.criteria.get(row.question)?.get(action).cloned();
        row.answer.probabilities.keys().map(criterion).collect()
    };
    let mut chances = ListBuilder::new(Float64Builder::new());
    each()
        .for_each(|row| chances.append_value(row.answer.probabilities.values().copied().map(Some)));
    let columns = [
        ("env", same(&header.env)),
        ("options", same(&json!(header.options).to_string())),
        ("agent", same(&header.agent)),
        ("backend", text(&|row| Some(row.step.backend.clone()))),
        ("model", text(&|row| Some(row.step.model.clone()))),
        ("episode", same(name)),
        ("seed", whole(&|_| header.seed)),
        ("step", whole(&|row| row.step.step)),
        ("time", number(&|row| row.step.time)),
        ("state", text(&|row| Some(json!(row.step.state).to_string()))),
        ("prose", text(&|row| Some(row.step.prose.clone()))),
        ("goal", same(&header.goal)),
        ("question", text(&|row| Some(row.question.into()))),
        ("actions", texts(&|row| row.answer.probabilities.keys().cloned().map(Some).collect())),
        ("criteria", texts(&criteria)),
        ("probabilities", Arc::new(chances.finish())),
        ("choice", text(&|row| row.answer.choice.clone())),
        ("criterion", text(&|row| Some(row.answer.criterion.clone()))),
        ("latency_ms", number(&|row| Some(row.step.latency_ms))),
        ("cost", number(&|row| Some(row.step.cost))),
        ("dropped", flag(&|row| row.step.dropped)),
        ("reward", number(&|row| Some(row.step.outcome.reward))),
        ("done", flag(&|row| row.step.outcome.done)),
        (
            "events",
            texts(&|row| row.step.outcome.events.iter().map(|e| Some(e.kind.clone())).collect()),
        ),
        ("episode_return", number(&|_| Some(episode.as_ref()?.total))),
    ];
    Ok(RecordBatch::try_from_iter_with_nullable(columns.map(|(name, array)| (name, array, true)))?)
}

/// Writes a row for each answer of each decision, and returns how many episodes and rows there
/// were. `damaged` hears of each episode that cannot be read, and the others go on.
pub fn export(
    shelf: &Shelf,
    file: &Path,
    mut damaged: impl FnMut(shiai_criteria::Error),
) -> Result<[u64; 2]> {
    let names = shelf.names()?;
    let mut write = || -> Result<[u64; 2], Box<dyn Error>> {
        let (mut writer, mut counts) = (None, [0; 2]);
        for name in &names {
            let Ok(Some(record)) = shelf.read(name).map_err(&mut damaged) else { continue };
            let batch = batch(name, &record)?;
            let writer = match &mut writer {
                Some(writer) => writer,
                none => {
                    let version = KeyValue::new("shiai_decisions".into(), VERSION.to_string());
                    let properties = WriterProperties::builder()
                        .set_compression(Compression::ZSTD(Default::default()))
                        .set_max_row_group_row_count(Some(GROUP))
                        .set_key_value_metadata(Some(vec![version]));
                    let (file, properties) = (WholeFile::create(file)?, Some(properties.build()));
                    none.insert(ArrowWriter::try_new(file, batch.schema(), properties)?)
                }
            };
            writer.write(&batch)?;
            counts = [counts[0] + 1, counts[1] + batch.num_rows() as u64];
        }
        writer.ok_or("there is no episode to write")?.into_inner()?.keep()?;
        Ok(counts)
    };
    write().map_err(|error| failure(file, error))
}
