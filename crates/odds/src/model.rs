//! The three fitted networks, and the file that holds them.

use std::sync::LazyLock;

use crate::net::{Net, Row, WIDTH};

/// The file begins with this, which holds its version. For each net there follow its number of
/// inputs, its two biases, and then the rows of its outputs and inputs, all as little-endian `f32`.
const MAGIC: &[u8] = b"shiai odds 1";

/// The fitted weights behind [`Odds`](crate::Odds).
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Whether an opponent is tenpai.
    pub(crate) tenpai: Net,
    /// Whether a tenpai opponent wins on a tile, and for how much.
    pub(crate) wait: Net,
    /// Whether the seat wins the round after a discard, and for how much.
    pub(crate) win: Net,
}

impl Model {
    /// The model that ships with shiai.
    pub fn built_in() -> &'static Model {
        static MODEL: LazyLock<Model> = LazyLock::new(|| {
            Model::from_bytes(include_bytes!("../weights.bin"))
                .expect("the built-in weights are whole")
        });
        &MODEL
    }

    fn from_bytes(bytes: &[u8]) -> Option<Model> {
        let mut numbers =
            bytes.strip_prefix(MAGIC)?.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let mut net = || {
            let (inputs, biases) = (numbers.next()? as usize, [numbers.next()?, numbers.next()?]);
            let mut row = || Row::try_from(numbers.by_ref().take(WIDTH).collect::<Vec<_>>()).ok();
            Some(Net {
                biases,
                outputs: [row()?, row()?],
                inputs: (0..inputs).map(|_| row()).collect::<Option<_>>()?,
            })
        };
        Some(Model { tenpai: net()?, wait: net()?, win: net()? })
    }

    /// The model as the file `weights.bin`, which is built into this crate.
    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = [&self.tenpai, &self.wait, &self.win].into_iter().flat_map(|net| {
            let rows = net.outputs.iter().chain(&net.inputs).flatten().copied();
            [net.inputs.len() as f32].into_iter().chain(net.biases).chain(rows)
        });
        MAGIC.iter().copied().chain(numbers.flat_map(f32::to_le_bytes)).collect()
    }
}
