// What the engine's module and the importers' share.

// The module is inside the code because no way to name a file works in every bundler: esbuild does not follow
// `new URL(..., import.meta.url)`, and Vite refuses a dynamic import in a worker.
export function unpackEmbedded(embeddedModule: string): Response {
  const gzipped = Uint8Array.from(atob(embeddedModule), (character) => character.charCodeAt(0));
  return new Response(new Response(gzipped).body?.pipeThrough(new DecompressionStream("gzip")));
}

/** The C library also links a few system calls that the engine never makes. Those report that they are unsupported. */
export function importsOf(module: WebAssembly.Module, provided: WebAssembly.ModuleImports): WebAssembly.Imports {
  const notSupported = 52;
  const imports: WebAssembly.Imports = {};
  for (const { module: group, name } of WebAssembly.Module.imports(module)) {
    (imports[group] ??= {})[name] = provided[name] ?? (() => notSupported);
  }
  return imports;
}
