//! Writes a WebAssembly file's JavaScript bindings and the viewer's script into a folder.
//! `web/package/build.js` runs it, so that no `wasm-bindgen` of a matching version is needed.

use std::path::PathBuf;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [wasm, folder] = &paths[..] else { bail!("usage: bind WASM FOLDER") };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .generate(folder)?;
    Ok(std::fs::write(folder.join("viewer.js"), shiai_viewer::page::SCRIPT)?)
}
