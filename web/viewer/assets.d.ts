/** The CSS files of this folder, with the tile sprite inlined. `crates/viewer/build.rs` makes it. */
export const STYLE: string;
