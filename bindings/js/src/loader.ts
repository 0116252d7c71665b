import { embeddedModule } from "./embedded.js";
import { start } from "./engine.js";
import { FixstepError } from "./error.js";
import { unpackEmbedded } from "./wasm.js";

let loading: Promise<void> | undefined;

/**
 * Loads the engine, once for each thread. Nothing else works before it has finished.
 *
 * @param source The package's `fixstep.wasm`, to use in place of the copy that is inside this code: a URL, its bytes, a
 * `Response` or a `WebAssembly.Module`.
 */
export function init(source?: string | object): Promise<void> {
  return (loading ??= load(source));
}

async function load(source: string | object | undefined): Promise<void> {
  try {
    await start(await compile(await Promise.resolve(source ?? unpackEmbedded(embeddedModule))));
  } catch (cause) {
    loading = undefined;
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new FixstepError("io", `fixstep.wasm cannot be loaded: ${reason}`, { cause });
  }
}

// Not a type guard, since to TypeScript every object looks like a module.
const isModule = (value: object): boolean => value instanceof WebAssembly.Module;

async function compile(source: string | object): Promise<WebAssembly.Module> {
  const url = source instanceof URL ? source.href : source;
  const content = typeof url === "string" ? await download(url) : url;
  if (isModule(content)) return content;
  if (ArrayBuffer.isView(content) || !("ok" in content)) return WebAssembly.compile(content as BufferSource);
  const response = content as Response;
  if (!response.ok) throw new Error(`${response.url} gives status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

async function download(url: string): Promise<Uint8Array | Response> {
  if (!url.startsWith("file:") || !("process" in globalThis)) return fetch(url);
  // Node does not fetch files. The name is in a variable so that bundlers for browsers leave it alone.
  const name = "node:fs/promises";
  const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
    readFile: (file: URL) => Promise<Uint8Array>;
  };
  return files.readFile(new URL(url));
}
