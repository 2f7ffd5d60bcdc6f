//! `shiai view` on records of decisions.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};
use serde_json::json;
use shiai_decisions::{Record, Shelf, overlay, page};
use shiai_gym::Video;

use super::args::Args;
use crate::criteria::shelf::routes;
use crate::files::write;
use crate::outcome::usage;
use crate::output::{count, print};

pub fn show(shelf: Shelf, args: &Args, stop: Arc<AtomicBool>) -> Result<()> {
    let cause = "--review and --deal-ins take riichi logs, not records of decisions";
    ensure!(args.review.is_none() && args.deal_ins.is_none(), usage(cause));
    let wrote = |key: &str, file: &Path, episodes: usize| {
        let (file, counted) = (file.display().to_string(), count(episodes as u64, "episode"));
        match args.json {
            true => print(json!({key: file, "episodes": episodes})),
            false => print(format_args!("wrote {counted} to {file}")),
        }
    };
    if let Some(file) = &args.html {
        let cause = format!("{} is a record, and --html would overwrite it", file.display());
        ensure!(!shelf.holds(file), usage(cause));
        let (page, episodes) = page::whole(&shelf)?;
        write(file, &page)?;
        Ok(wrote("html", file, episodes)?)
    } else if let Some(file) = &args.video {
        Ok(wrote("video", file, film(&shelf, file, &stop)?)?)
    } else if args.json {
        let mut episodes = Vec::new();
        for name in shelf.names()? {
            episodes.extend(shelf.read(&name)?.map(|Record { header, steps, episode }| {
                json!({"name": name, "start": header, "decisions": steps, "end": episode})
            }));
        }
        Ok(print(json!({ "episodes": episodes }))?)
    } else {
        let server = args.serve.listen()?;
        let episodes = count(shelf.names()?.len() as u64, "episode");
        print(format_args!("showing {episodes} at {} (Ctrl-C stops)", server.url))?;
        server.run(routes(shelf, false), move || stop.load(Relaxed))
    }
}

/// Writes the episodes one after another, and returns how many there were.
fn film(shelf: &Shelf, file: &Path, stop: &AtomicBool) -> Result<usize> {
    let (mut video, mut episodes) = (None, 0);
    for name in shelf.names()? {
        let Some(Record { header, steps, .. }) = shelf.read(&name)? else { continue };
        let video = match &mut video {
            Some(video) => video,
            none => none.insert(Video::create(file, 1.0 / header.pace)?),
        };
        for step in &steps {
            ensure!(!stop.load(Relaxed), "interrupted");
            let [screen, map] =
                [step.screen, step.map].map(|span| span.map(|span| shelf.frame(&name, span)));
            video.add(&overlay(&header, step, &[screen.transpose()?, map.transpose()?]))?;
        }
        episodes += 1;
    }
    video.as_mut().map(Video::finish).transpose()?;
    Ok(episodes)
}
