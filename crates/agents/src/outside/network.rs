//! A neural network in ONNX, for the policy of any game.

use std::error::Error;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use rten::LoadErrorKind::{FormatNotEnabled, ParseError, UnknownFileType};
use rten::{DataType, Model, ModelOptions, RunOptions, ThreadPool, Value, ValueType};

/// A network whose first input is what a policy sees. A second input, if any, is named `mask`.
pub struct Network(pub(super) Model);

/// The numbers of an input. They are converted to the type that the network takes.
pub enum Cells {
    /// Features, which a network that takes floats gets divided by 255.
    Bytes(Vec<u8>),
    /// Numbers that it gets as they are.
    Floats(Vec<f32>),
}

/// The numbers of the first output.
pub enum Output {
    /// Scores, or the numbers of a continuous action.
    Floats(Vec<f32>),
    /// Chosen actions.
    Integers(Vec<i32>),
}

impl Network {
    /// Reads a file of any name. One that ends in `.onnx` may keep its weights in files beside it.
    pub fn load(path: &str) -> Result<Network, Box<dyn Error>> {
        if !Path::new(path).is_file() {
            Err("there is no such file")?;
        }
        let (mut file, mut options) = (File::open(path)?, ModelOptions::with_all_ops());
        options.prepack_weights(true);
        let model = if Path::new(path).extension().is_some_and(|it| it.eq_ignore_ascii_case("onnx"))
        {
            options.load_file(path)
        } else {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            options.load(bytes)
        };
        match model {
            // An empty file, and some others, parse as a model with nothing in it.
            Ok(model) if !model.input_ids().is_empty() => Ok(Network(model)),
            Err(error)
                if !matches!(error.kind(), ParseError | UnknownFileType | FormatNotEnabled) =>
            {
                Err(error.into())
            }
            _ => Err("the file is not an ONNX model, or is damaged".into()),
        }
    }

    /// The value of a key of the file's metadata.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.0.metadata().get(key)
    }

    /// The sizes of the first input, if the file states them; `None` for one that is left open.
    pub fn input_shape(&self) -> Option<Vec<Option<usize>>> {
        let size = |size| if let rten::Dimension::Fixed(n) = size { Some(n) } else { None };
        Some(self.0.input_shape(0)?.into_iter().map(size).collect())
    }

    /// Runs it on one input, and returns the first output, flattened.
    pub fn run(
        &self,
        shape: &[usize],
        cells: Cells,
        mask: &[bool],
    ) -> Result<Output, Box<dyn Error>> {
        Ok(match self.run_batch(shape, cells, mask, 1)? {
            Value::Int32Tensor(all) => Output::Integers(all.into_data()),
            Value::FloatTensor(all) => Output::Floats(all.into_data()),
            _ => Err("its first output must hold floats or integers")?,
        })
    }

    /// The first output for a batch of `rows`.
    pub(super) fn run_batch(
        &self,
        shape: &[usize],
        cells: Cells,
        mask: &[bool],
        rows: usize,
    ) -> Result<Value, Box<dyn Error>> {
        // Each of a match's threads has its own games, so a run uses one.
        thread_local!(static POOL: Arc<ThreadPool> = Arc::new(ThreadPool::with_num_threads(1)));

        let (mut inputs, mut first) = (Vec::new(), Some(cells));
        for &node in self.0.input_ids() {
            let info = self.0.node_info(node).ok_or("an input is missing")?;
            let (shape, cells) = match (first.take(), info.name().unwrap_or_default()) {
                (Some(cells), _) => (shape.to_vec(), cells),
                (None, "mask") => {
                    let flags = mask.iter().map(|&flag| f32::from(flag)).collect();
                    (vec![rows, mask.len() / rows], Cells::Floats(flags))
                }
                (None, name) => {
                    Err(format!("it has an input {name:?}; a second one must be \"mask\""))?
                }
            };
            inputs.push((node, cells.tensor(shape, info.dtype())?.into()));
        }
        let output = *self.0.output_ids().first().ok_or("it has no output")?;
        let options = RunOptions::default().with_thread_pool(Some(POOL.with(Arc::clone)));
        let [output] = self.0.run_n(inputs, [output], Some(options))?;
        Ok(output)
    }
}

impl Cells {
    fn tensor(self, shape: Vec<usize>, kind: Option<ValueType>) -> Result<Value, Box<dyn Error>> {
        fn cast<A, B>(all: Vec<A>, convert: impl Fn(A) -> B) -> Vec<B> {
            all.into_iter().map(convert).collect()
        }
        let kind = if let Some(ValueType::Tensor(kind)) = kind { kind } else { DataType::Float };
        Ok(match (self, kind) {
            (Cells::Bytes(all), DataType::UInt8) => Value::from_shape(shape, all)?,
            (Cells::Bytes(all), DataType::Int32) => Value::from_shape(shape, cast(all, i32::from))?,
            (Cells::Bytes(all), _) => {
                Value::from_shape(shape, cast(all, |x| f32::from(x) / 255.0))?
            }
            (Cells::Floats(all), DataType::UInt8) => {
                Value::from_shape(shape, cast(all, |x| x as u8))?
            }
            (Cells::Floats(all), DataType::Int32) => {
                Value::from_shape(shape, cast(all, |x| x as i32))?
            }
            (Cells::Floats(all), _) => Value::from_shape(shape, all)?,
        })
    }
}
