//! Policies in ONNX, run in this process on the decisions of many games at once.

use std::error::Error;
use std::fs;
use std::sync::Arc;

use rten::Dimension;
use shiai_logs::Opinion;
use shiai_riichi::{Action, Rules, Table, View};
use xxhash_rust::xxh3::xxh3_64;

use super::network::{Cells, Network};
use super::{Ask, Driver, Fault};
use crate::features::{Encoder, mask};

struct Policy {
    network: Network,
    encoder: Encoder,
    /// How many positions it takes in one run: 1 if it was exported so.
    batch: usize,
    path: String,
}

pub(crate) fn load(path: &str) -> Result<Arc<dyn Driver>, Box<dyn Error>> {
    let network = Network::load(path)?;
    let known = Encoder::ALL.iter().map(|encoder| encoder.id()).collect::<Vec<_>>().join(", ");
    let id = network.metadata("encoder").ok_or_else(|| {
        format!("its metadata has no \"encoder\" to say what its input means; shiai has {known}")
    })?;
    let encoder = *Encoder::ALL.iter().find(|encoder| encoder.id() == id).ok_or_else(|| {
        format!("it was trained on the encoder {id:?}, and this shiai has {known}")
    })?;

    let (shape, [rows, columns]) = (network.0.input_shape(0), encoder.shape());
    let fits =
        |dimension: &Dimension, size| !matches!(*dimension, Dimension::Fixed(n) if n != size);
    let batch = match shape.as_deref() {
        None => usize::MAX,
        Some([batch, a, b]) if fits(batch, 1) && fits(a, rows) && fits(b, columns) => {
            if *batch == Dimension::Fixed(1) { 1 } else { usize::MAX }
        }
        Some(shape) => Err(format!(
            "its input has the shape {shape:?}, and {id} gives [batch, {rows}, {columns}]"
        ))?,
    };
    let policy = Policy { network, encoder, batch, path: path.into() };
    let table = Table::new(Rules::default(), 0, &mut ());
    policy.scores(&vec![table.view(table.public().dealer()); batch.min(2)])?;
    Ok(Arc::new(policy))
}

impl Policy {
    /// For each view, a score for every action id.
    fn scores(&self, views: &[View]) -> Result<Vec<f32>, Box<dyn Error>> {
        let mut features = vec![0; views.len() * self.encoder.size()];
        let each = features.chunks_mut(self.encoder.size()).zip(views);
        each.for_each(|(out, view)| self.encoder.encode(view, out));
        let shape = [&[views.len()][..], &self.encoder.shape()].concat();
        let flags: Vec<bool> = views.iter().flat_map(|view| mask(view.legal())).collect();
        let scores = self.network.run_batch(&shape, Cells::Bytes(features), &flags, views.len())?;
        match scores.into_shape_vec() {
            Ok((shape, scores)) if shape == [views.len(), Action::COUNT] => Ok(scores),
            _ => Err(format!(
                "its first output must be float32 of the shape [batch, {}]",
                Action::COUNT
            ))?,
        }
    }
}

/// The legal action with the highest score, and of equals the one with the lowest id.
fn choose(ask: &Ask, scores: &[f32]) -> Result<Opinion, Fault> {
    let options = || ask.view.legal().into_iter().map(|action| (action, scores[action.id()]));
    if let Some((action, _)) = options().find(|(_, score)| score.is_nan()) {
        return Err(Fault::new(format_args!("its score to {action} is not a number")));
    }
    let opinion = match ask.explain {
        true => Opinion::of_scores(options(), 1.0, String::new()),
        false => options().min_by(|a, b| b.1.total_cmp(&a.1)).map(|(action, _)| action.into()),
    };
    opinion.ok_or_else(|| Fault::new("it has no legal action"))
}

impl Driver for Policy {
    fn version(&self) -> String {
        // Exporters give these endings to weights that they keep beside the model.
        let files = ["", ".data", "_data"].map(|ending| fs::read(format!("{}{ending}", self.path)));
        files.iter().flatten().map(|bytes| format!("{:x} ", xxh3_64(bytes))).collect()
    }

    fn games_at_once(&self) -> Option<usize> {
        Some(self.batch.min(64))
    }

    fn decide(&self, asks: &mut [Ask]) -> Vec<Result<Opinion, Fault>> {
        let run = |asks: &[Ask]| -> Vec<_> {
            match self.scores(&asks.iter().map(|ask| ask.view).collect::<Vec<_>>()) {
                Ok(scores) => asks
                    .iter()
                    .zip(scores.chunks(Action::COUNT))
                    .map(|(a, b)| choose(a, b))
                    .collect(),
                Err(error) => vec![Err(Fault::lasting(error)); asks.len()],
            }
        };
        asks.chunks(self.batch).flat_map(run).collect()
    }
}
