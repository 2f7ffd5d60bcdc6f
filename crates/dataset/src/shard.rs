//! Samples in Parquet and Arrow files.

use std::collections::HashMap;
use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Read};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::{fmt, iter};

use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type, UInt8Type, UInt16Type};
use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BinaryArray, BooleanArray, PrimitiveArray, RecordBatch,
    StringArray,
};
use arrow_buffer::{Buffer, OffsetBuffer};
use arrow_ipc::CompressionType;
use arrow_ipc::reader::FileReader;
use arrow_ipc::writer::{FileWriter, IpcWriteOptions};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use shiai_agents::features::Encoder;
use shiai_logs::WholeFile;
use shiai_riichi::{Action, UnknownName, choose};

use crate::samples::{Label, Sample, Sampler, Samples};
use crate::split::Split;

/// The version of the columns and the metadata, stored as `shiai_dataset`.
pub const VERSION: u32 = 1;

/// Rows in a Parquet row group, which a reader holds at once.
const GROUP: usize = 8192;

/// The zstd level. Compression takes longer than making the samples, so it is a fast one.
const LEVEL: i32 = 1;

pub(crate) type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// The format of a shard. It prints as its file extension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Parquet, with zstd.
    #[default]
    Parquet,
    /// Arrow's file format (Feather 2), with zstd.
    Arrow,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["parquet", "arrow"][*self as usize])
    }
}

impl FromStr for Format {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Format, UnknownName> {
        choose("format", name, [Format::Parquet, Format::Arrow])
    }
}

impl Format {
    /// The format of the file at `path`, by its first bytes, if it is a shard.
    pub(crate) fn of(path: &Path) -> Option<Format> {
        let mut magic = [0; 4];
        path.is_file().then(|| File::open(path).ok()?.read_exact(&mut magic).ok())??;
        [(b"PAR1", Format::Parquet), (b"ARRO", Format::Arrow)]
            .into_iter()
            .find(|known| *known.0 == magic)
            .map(|known| known.1)
    }
}

/// Features and masks are binary because Parquet spends far longer on a list of bytes than shiai
/// does on making them.
fn fields() -> Vec<Field> {
    let columns = [
        ("features", DataType::Binary),
        ("mask", DataType::Binary),
        ("action", DataType::UInt8),
        ("seat", DataType::UInt8),
        ("outcome", DataType::Int32),
        ("won", DataType::Boolean),
        ("dealt_in", DataType::Boolean),
        ("rank", DataType::UInt8),
        ("game", DataType::Int64),
        ("round", DataType::UInt16),
        ("source", DataType::Utf8),
    ];
    columns.map(|(name, sort)| Field::new(name, sort, false)).into()
}

/// A shard being written. It gets its name only once it is whole.
pub(crate) struct Writer {
    file: Sink,
    schema: SchemaRef,
    size: usize,
}

enum Sink {
    Parquet(Box<ArrowWriter<WholeFile>>),
    Arrow(Box<FileWriter<BufWriter<WholeFile>>>),
}

impl Writer {
    pub fn create(
        path: &Path,
        format: Format,
        encoder: Encoder,
        split: Split,
        run: &str,
    ) -> Outcome<Writer> {
        let metadata = [
            ("shiai_dataset", VERSION.to_string()),
            ("encoder", encoder.id()),
            ("shape", format!("{:?}", encoder.shape())),
            ("split", split.to_string()),
            ("run", run.into()),
        ];
        let metadata = metadata.map(|(key, value)| (key.to_owned(), value));
        let schema = Arc::new(Schema::new_with_metadata(fields(), HashMap::from(metadata.clone())));
        let file = WholeFile::create(path)?;
        let file = match format {
            Format::Parquet => {
                let properties = WriterProperties::builder()
                    .set_compression(Compression::ZSTD(ZstdLevel::try_new(LEVEL)?))
                    .set_max_row_group_row_count(Some(GROUP))
                    .set_write_batch_size(64)
                    .set_data_page_size_limit(1 << 18)
                    .set_key_value_metadata(Some(
                        metadata.map(|(key, value)| KeyValue::new(key, value)).into(),
                    ));
                let properties =
                    ["features", "mask"].into_iter().fold(properties, |properties, name| {
                        (properties.set_column_dictionary_enabled(name.into(), false))
                            .set_column_statistics_enabled(name.into(), EnabledStatistics::None)
                    });
                Sink::Parquet(Box::new(ArrowWriter::try_new(
                    file,
                    schema.clone(),
                    Some(properties.build()),
                )?))
            }
            Format::Arrow => {
                let options = IpcWriteOptions::default()
                    .try_with_compression(Some(CompressionType::ZSTD))?
                    .try_with_compression_level(Some(LEVEL))?;
                Sink::Arrow(Box::new(FileWriter::try_new_with_options(
                    BufWriter::new(file),
                    &schema,
                    options,
                )?))
            }
        };
        Ok(Writer { file, schema, size: encoder.size() })
    }

    /// Writes samples that come from the log at `source`. Their features are lent, not copied.
    pub fn write(&mut self, samples: &mut Samples, source: &str) -> Outcome<()> {
        fn numbers<T: ArrowPrimitiveType>(
            labels: &[Label],
            of: fn(&Label) -> T::Native,
        ) -> ArrayRef {
            Arc::new(PrimitiveArray::<T>::from_iter_values(labels.iter().map(of)))
        }
        let (rows, labels) = (samples.len(), &samples.labels);
        let flags = |of: fn(&Label) -> bool| {
            Arc::new(BooleanArray::from(labels.iter().map(of).collect::<Vec<_>>()))
        };
        let bytes = |size, bytes| {
            BinaryArray::try_new(OffsetBuffer::from_repeated_length(size, rows), bytes, None)
                .map(Arc::new)
        };
        let features = Buffer::from_vec(std::mem::take(&mut samples.features));
        let masks: Vec<u8> =
            samples.masks.as_flattened().iter().map(|&legal| u8::from(legal)).collect();
        let columns: Vec<ArrayRef> = vec![
            bytes(self.size, features.clone())?,
            bytes(Action::COUNT, Buffer::from_vec(masks))?,
            numbers::<UInt8Type>(labels, |label| label.action),
            numbers::<UInt8Type>(labels, |label| label.seat),
            numbers::<Int32Type>(labels, |label| label.outcome),
            flags(|label| label.won),
            flags(|label| label.dealt_in),
            numbers::<UInt8Type>(labels, |label| label.rank),
            numbers::<Int64Type>(labels, |label| label.game),
            numbers::<UInt16Type>(labels, |label| label.round),
            Arc::new(StringArray::from_iter_values(iter::repeat_n(source, rows))),
        ];
        let batch = RecordBatch::try_new(self.schema.clone(), columns)?;
        match &mut self.file {
            Sink::Parquet(file) => file.write(&batch)?,
            Sink::Arrow(file) => file.write(&batch)?,
        }
        drop(batch);
        samples.features = features.into_vec().unwrap_or_else(|shared| shared.to_vec());
        Ok(())
    }

    /// Ends the shard, with a note in its footer.
    pub fn finish(self, note: Option<(&str, String)>) -> Outcome<()> {
        let file = match self.file {
            Sink::Parquet(mut file) => {
                note.into_iter().for_each(|(key, note)| {
                    file.append_key_value_metadata(KeyValue::new(key.into(), note))
                });
                file.into_inner()?
            }
            Sink::Arrow(mut file) => {
                note.into_iter().for_each(|(key, note)| file.write_metadata(key, note));
                file.into_inner()?.into_inner().map_err(|error| error.into_error())?
            }
        };
        Ok(file.keep()?)
    }
}

/// A shard being read.
pub(crate) struct Reader {
    pub metadata: HashMap<String, String>,
    schema: SchemaRef,
    batches: Box<dyn Iterator<Item = Result<RecordBatch, ArrowError>> + Send>,
}

impl Reader {
    pub fn open(path: &Path, format: Format) -> Outcome<Reader> {
        let file = File::open(path)?;
        Ok(match format {
            Format::Parquet => {
                let builder = ParquetRecordBatchReaderBuilder::try_new(file)?.with_batch_size(256);
                let schema = builder.schema().clone();
                let metadata = schema
                    .metadata()
                    .iter()
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .collect();
                Reader { metadata, schema, batches: Box::new(builder.build()?) }
            }
            Format::Arrow => {
                let (file, mut metadata) =
                    (FileReader::try_new_buffered(file, None)?, HashMap::new());
                metadata.extend(
                    file.schema()
                        .metadata()
                        .iter()
                        .chain(file.custom_metadata())
                        .map(|(key, value)| (key.clone(), value.clone())),
                );
                Reader { metadata, schema: file.schema(), batches: Box::new(file) }
            }
        })
    }

    /// The shard's encoder and split, if this shiai can read it.
    pub fn contents(&self) -> Outcome<(Encoder, Split)> {
        let value =
            |key| self.metadata.get(key).ok_or("this file was not written by shiai dataset");
        let version = value("shiai_dataset")?;
        if *version != VERSION.to_string() {
            return Err(format!(
                "the shard has version {version:.20}, and this shiai reads version {VERSION}"
            )
            .into());
        }
        if !self.schema.fields().iter().map(|field| &**field).eq(&fields()) {
            return Err("the shard's columns have been changed".into());
        }
        Ok((value("encoder")?.parse()?, value("split")?.parse()?))
    }

    /// Hands `take` the next samples, and returns whether there were any. The columns have been checked
    /// by [`contents`](Self::contents).
    pub fn read(&mut self, sampler: &Sampler, mut take: impl FnMut(Sample)) -> Outcome<bool> {
        let size = sampler.encoder.size();
        let Some(batch) = self.batches.next().transpose()? else { return Ok(false) };
        let column = |index| batch.column(index);
        let [features, masks] = [0, 1].map(|index| column(index).as_binary::<i32>());
        let [action, seat, rank] = [2, 3, 7].map(|index| column(index).as_primitive::<UInt8Type>());
        let [won, dealt_in] = [5, 6].map(|index| column(index).as_boolean());
        let (outcome, game) =
            (column(4).as_primitive::<Int32Type>(), column(8).as_primitive::<Int64Type>());
        let round = column(9).as_primitive::<UInt16Type>();
        for row in 0..batch.num_rows() {
            let features = Some(features.value(row)).filter(|features| features.len() == size);
            let mask = <&[u8; Action::COUNT]>::try_from(masks.value(row)).ok();
            let (features, mask) =
                features.zip(mask).ok_or("a sample has another size than its encoder gives")?;
            if sampler.skip_forced && mask.iter().filter(|&&legal| legal != 0).count() == 1 {
                continue;
            }
            let label = Label {
                game: game.value(row),
                round: round.value(row),
                seat: seat.value(row),
                action: action.value(row),
                outcome: outcome.value(row),
                won: won.value(row),
                dealt_in: dealt_in.value(row),
                rank: rank.value(row),
            };
            take(Sample::Encoded(features.into(), mask.map(|legal| legal != 0), label));
        }
        Ok(true)
    }
}
