//! `shiai envs`.

use std::path::PathBuf;

use anyhow::Result;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use shiai_gym::{Options, Space, Spec, host, ids, make, thumbnail};
use shiai_names::{FileKind, check_output};

use crate::files::write;
use crate::outcome::Verdict;
use crate::output::{harmless, print, progress, table};

/// A space with more numbers than this has its bounds left out.
const FEW: usize = 32;

/// List the environments, with their spaces, limits and rewards
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shiai envs --html gallery.html")]
pub struct Args {
    /// Write a gallery with a moving picture of each, as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Listing {
    id: String,
    /// What it is, or why it cannot be opened here.
    spec: Result<Spec, String>,
    /// Its thumbnail in base64, or why it has none.
    picture: Result<String, String>,
}

#[derive(Template)]
#[template(path = "gallery.html")]
struct Gallery<'a> {
    listings: &'a [Listing],
    note: Option<&'a str>,
}

impl Listing {
    fn new(id: String, with_picture: bool) -> Listing {
        let mut env = make(&id, &Options::new());
        let picture = match &mut env {
            Ok(env) if with_picture => thumbnail(&mut **env).map_err(|error| error.to_string()),
            _ => Ok(Vec::new()),
        };
        Listing {
            id,
            spec: env.map(|env| env.spec().clone()).map_err(|error| error.to_string()),
            picture: picture.map(|png| BASE64_STANDARD.encode(png)),
        }
    }

    fn json(&self) -> Value {
        let space = |space: &Space, names: &[String]| {
            let mut about = json!({ "text": space.to_string(), "names": names });
            match space {
                Space::Discrete(n) => about["n"] = json!(n),
                Space::Box { low, high, shape } => {
                    about["shape"] = json!(shape);
                    if low.len() <= FEW {
                        (about["low"], about["high"]) = (json!(low), json!(high));
                    }
                }
                Space::Other(_) => {}
            }
            about
        };
        match &self.spec {
            Err(cause) => json!({ "id": self.id, "available": false, "message": cause }),
            Ok(spec) => json!({
                "id": self.id,
                "available": true,
                "summary": spec.summary,
                "observation_space": space(&spec.observation_space, &spec.observation_names),
                "action_space": space(&spec.action_space, &spec.action_names),
                "max_episode_steps": spec.max_episode_steps,
                "reward": spec.reward,
                "reward_threshold": spec.reward_threshold,
            }),
        }
    }
}

/// The names of a space's actions or numbers, each with its value or range.
fn parts(space: &Space, names: &[String]) -> Vec<(String, String)> {
    let about = |(index, name): (usize, &String)| match space {
        Space::Discrete(_) => Some((name.clone(), index.to_string())),
        Space::Box { low, high, .. } => {
            let round =
                |bound: &f32| ((bound * 100.0).round() / 100.0).to_string().replace("inf", "∞");
            Some((
                name.clone(),
                format!("{} to {}", round(low.get(index)?), round(high.get(index)?)),
            ))
        }
        Space::Other(_) => None,
    };
    names.iter().enumerate().take(FEW).filter_map(about).collect()
}

fn text(listings: &[Listing]) -> String {
    let row = |spec: &Spec| {
        let limit = spec.max_episode_steps.map_or("-".into(), |steps| steps.to_string());
        let goal = spec.reward_threshold.map_or("-".into(), |goal| goal.to_string());
        let (seen, taken) = (spec.observation_space.to_string(), spec.action_space.to_string());
        [&spec.id, &seen, &taken, &limit, &goal, &spec.reward].map(|cell| harmless(cell))
    };
    let headings = ["id", "observations", "actions", ">steps", ">solved", "reward"];
    let mut text = table(headings, listings.iter().flat_map(|listing| &listing.spec).map(row));
    for alike in listings.chunk_by(|a, b| a.spec == b.spec) {
        if let Err(cause) = &alike[0].spec {
            let ids: Vec<_> = alike.iter().map(|listing| &*listing.id).collect();
            text += &format!("\n\n{}\n  {cause}", ids.join(", "));
        }
    }
    text
}

pub fn run(args: Args) -> Result<Verdict> {
    args.html.iter().try_for_each(|page| check_output(page, FileKind::Page))?;
    let ids = ids()?;
    let each = progress(ids.len() as u64, "environments").wrap_iter(ids.into_iter());
    let listings: Vec<_> = each.map(|id| Listing::new(id, args.html.is_some())).collect();
    let note = "Riichi, DOOM and MuJoCo come with the Python package: pip install shiai";
    let note = host().is_none().then_some(note);

    if let Some(page) = &args.html {
        write(page, &Gallery { listings: &listings, note }.render()?)?;
        for Listing { id, picture, .. } in &listings {
            if let Err(cause) = picture {
                eprintln!("warning: {id} has no picture: {cause}");
            }
        }
    }
    if args.json {
        print(json!({ "envs": listings.iter().map(Listing::json).collect::<Vec<_>>() }))?;
    } else if let Some(page) = &args.html {
        print(format_args!("wrote {}", page.display()))?;
    } else {
        print(text(&listings))?;
        note.map(|note| print(format_args!("\n{note}"))).transpose()?;
    }
    Ok(Verdict::Success)
}
