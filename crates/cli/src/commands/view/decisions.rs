//! `shiai view` on records of decisions.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use shiai_decisions::{Record, Shelf, overlay, page};
use shiai_gym::Video;

use super::Args;
use crate::commands::play::blame;
use crate::criteria::shelf::routes;
use crate::interrupt::Interrupt;
use crate::output::{count, print};
use crate::usage;

pub fn show(shelf: Shelf, args: &Args, interrupt: &Interrupt) -> Result<()> {
    ensure!(args.review.is_none(), usage("--review takes riichi logs, not records of decisions"));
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
        let written = shiai_logs::write_whole(file, page.as_bytes());
        written.with_context(|| format!("cannot write {}", file.display()))?;
        Ok(wrote("html", file, episodes)?)
    } else if let Some(file) = &args.video {
        Ok(wrote("video", file, film(&shelf, file, interrupt)?)?)
    } else if args.json {
        let mut episodes = Vec::new();
        for name in shelf.names()? {
            episodes.extend(shelf.read(&name)?.map(|Record { header, steps, episode }| {
                json!({"name": name, "start": header, "decisions": steps, "end": episode})
            }));
        }
        Ok(print(json!({ "episodes": episodes }))?)
    } else {
        let (server, stop) = (args.serve.listen()?, interrupt.flag());
        let episodes = count(shelf.names()?.len() as u64, "episode");
        print(format_args!("showing {episodes} at {} (Ctrl-C stops)", server.url))?;
        server.run(routes(shelf, false), move || stop.load(Relaxed))
    }
}

/// Writes the episodes one after another, and returns how many there were.
fn film(shelf: &Shelf, file: &Path, interrupt: &Interrupt) -> Result<usize> {
    let (mut video, mut episodes, stop) = (None, 0, interrupt.flag());
    for name in shelf.names()? {
        let Some(Record { header, steps, .. }) = shelf.read(&name)? else { continue };
        let video = match &mut video {
            Some(video) => video,
            none => none.insert(Video::create(file, 1.0 / header.pace).map_err(blame)?),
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
