// The bundler inlines the WebAssembly file as bytes, so that it loads alike in Node and in any page.
declare module "*.wasm.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
