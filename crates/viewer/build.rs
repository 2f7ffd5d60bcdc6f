//! Joins the modules of `web/viewer` into one, so that a page needs no other file.
//!
//! Modules are joined in the order that their imports require, and share one scope: a top-level
//! name may be used once. Only the entry's exports remain. `assets.js` is not a file but made here.

#[cfg(not(feature = "page"))]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}

#[cfg(feature = "page")]
fn main() -> std::io::Result<()> {
    use base64::prelude::{BASE64_STANDARD, Engine};

    println!("cargo::rerun-if-changed=../../web/viewer");
    println!("cargo::rerun-if-changed=../../web/palette.css");
    let styles = ["../palette.css", "frame.css", "tiles.css", "table.css", "panels.css"];
    let style = styles.into_iter().map(read).collect::<std::io::Result<String>>()?;
    let sprite =
        format!("data:image/png;base64,{}", BASE64_STANDARD.encode(shiai_tile_art::SPRITE));
    let mut script =
        format!("const STYLE = String.raw`{}`;\n", style.replace("tiles.png", &sprite));
    append("index.js", &mut vec!["assets.js".into()], &mut script)?;
    std::fs::write(std::env::var("OUT_DIR").expect("cargo sets it") + "/viewer.js", script)
}

#[cfg(feature = "page")]
fn read(name: &str) -> std::io::Result<String> {
    std::fs::read_to_string(format!("../../web/viewer/{name}"))
}

#[cfg(feature = "page")]
fn append(name: &str, done: &mut Vec<String>, script: &mut String) -> std::io::Result<()> {
    done.push(name.into());
    let mut body = String::new();
    for line in read(name)?.lines() {
        if line.starts_with("import ") {
            let (_, path) = line.split_once("\"./").expect("an import takes one line");
            let module = path.trim_end_matches("\";");
            if !done.iter().any(|name| name == module) {
                append(module, done, script)?;
            }
        } else {
            body += line.strip_prefix("export ").filter(|_| name != "index.js").unwrap_or(line);
            body.push('\n');
        }
    }
    *script += &body;
    Ok(())
}
