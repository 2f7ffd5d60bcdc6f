//! `shiai criteria`.

use anyhow::Result;
use serde_json::{Map, json};
use shiai_criteria::{Field, Kind, Question};
use shiai_names::choose;

use crate::criteria::games;
use crate::outcome::{Verdict, usage};
use crate::output::{print, table};

/// List the fields and actions that criteria can name, or print bundled criteria to start from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  shiai criteria Doom-v0
  shiai criteria Doom-v0 doom-exit > mine.toml")]
pub struct Args {
    /// CartPole-v1, Doom-v0 or Riichi-v0
    #[arg(value_name = "ENV")]
    env: String,
    /// Print the bundled criteria of this name
    #[arg(value_name = "NAME")]
    name: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn values(field: &Field) -> &'static [&'static str] {
    match field.kind {
        Kind::Number => &[],
        Kind::Flag => &["yes", "no"],
        Kind::Word(words) => words,
    }
}

pub fn run(args: Args) -> Result<Verdict> {
    let venue = games::describe(&args.env, Map::new())?;
    let (schema, names) = (venue.schema, venue.bundled.iter().map(|one| one.0));
    if let Some(name) = &args.name {
        let name = choose("criteria", name, names).map_err(usage)?;
        let text: String =
            venue.bundled.iter().filter(|one| one.0 == name).map(|one| one.1).collect();
        if args.json {
            print(json!({"name": name, "text": text}))
        } else {
            print(text.trim_end())
        }?;
    } else if args.json {
        let field = |field: &Field| {
            let Field { name, aliases, about, .. } = field;
            json!({"name": name, "aliases": aliases, "values": values(field), "about": about})
        };
        let question = |Question { name, about, actions }: &Question| {
            let actions = actions.iter().map(|one| json!({"name": one.name, "about": one.about}));
            json!({"name": name, "about": about, "actions": actions.collect::<Vec<_>>()})
        };
        print(json!({
            "env": venue.id,
            "fields": schema.fields.iter().map(field).collect::<Vec<_>>(),
            "questions": schema.questions.iter().map(question).collect::<Vec<_>>(),
            "bundled": names.collect::<Vec<_>>(),
        }))?;
    } else {
        let rows = schema.fields.iter().map(|field| {
            let about = match values(field).join(", ") {
                none if none.is_empty() => field.about.into(),
                values => format!("{} ({values})", field.about),
            };
            [field.names().collect::<Vec<_>>().join(", "), about]
        });
        print(table(["field", "meaning"], rows))?;
        for Question { name, about, actions } in schema.questions {
            let rows = actions.iter().map(|action| [action.name.into(), action.about.into()]);
            print(format_args!("\n{}", table([&*format!("[{name}]"), about], rows)))?;
        }
        print(format_args!("\nbundled: {}", names.collect::<Vec<_>>().join(", ")))?;
    }
    Ok(Verdict::Success)
}
