// Builds the npm package and the demo page into dist/.
//
// It needs Rust's target wasm32-unknown-unknown, which `./prepare` sets up.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const run = (command, env = {}) => {
  const [program, ...args] = command.split(" ");
  execFileSync(program, args, { stdio: "inherit", env: { ...process.env, ...env } });
};
const bundle = (entry, options) =>
  buildSync({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2022",
    loader: { ".gz": "binary" },
    write: false,
    ...options,
  }).outputFiles[0].text;

const PATH = [resolve("../target/wasm-toolchain/bin"), process.env.PATH].join(delimiter);
const [target, folder] = ["wasm32-unknown-unknown", "../target/wasm"];
// SIMD speeds up the networks behind the odds, and gives the same results.
const env = { PATH, RUSTFLAGS: "-C target-feature=+simd128" };
run(`cargo build --locked --release -p shiai-wasm --target ${target} --target-dir ${folder}`, env);
const wasm = `${folder}/${target}/release/shiai_wasm.wasm`;
run(`cargo run --locked -p shiai-wasm-bind --example bind -- ${wasm} generated`);
writeFileSync("generated/shiai.wasm.gz", gzipSync(readFileSync("generated/shiai_wasm_bg.wasm")));
writeFileSync("generated/viewer.d.ts", 'export * from "../viewer/index.js";\n');

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/types/viewer", { recursive: true });
run("tsc --noEmit false --declaration --emitDeclarationOnly --outDir dist/types");
copyFileSync("viewer/types.d.ts", "dist/types/viewer/types.d.ts");
copyFileSync("generated/viewer.js", "dist/viewer.js");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${licence}`, `dist/${licence}`);
writeFileSync("dist/index.js", bundle("package/index.js"));

const script = `<script type="module">${bundle("package/demo.js", { minify: true })}</script>`;
const demo = readFileSync("package/demo.html", "utf8").replace(
  '<script type="module"></script>',
  () => script,
);
writeFileSync("dist/demo.html", demo);

const manifest = {
  name: "shiai",
  version: /^version = "(.*)"/m.exec(readFileSync("../Cargo.toml", "utf8"))[1],
  description: "Riichi mahjong hand evaluation, log reading and a replay viewer",
  license: "MIT OR Apache-2.0",
  type: "module",
  exports: {
    ".": { types: "./types/package/index.d.ts", default: "./index.js" },
    "./viewer": { types: "./types/viewer/index.d.ts", default: "./viewer.js" },
  },
};
writeFileSync("dist/package.json", `${JSON.stringify(manifest, null, 2)}\n`);
