import type { NamedBytes } from "../protocol";

const headBytes = 65_536;

/** Chooses which of the engine's readers gets the bytes. That reader decodes them, and finds any other fault. */
export function kindOf({ name, bytes }: NamedBytes): "scene" | "replay" {
  // Without its zero bytes, ASCII in UTF-16 reads as it does in UTF-8.
  const head = new TextDecoder("latin1").decode(bytes.subarray(0, headBytes).filter((byte) => byte !== 0));
  if (head.startsWith("FXSNAP\n", 1)) throw new Error(`${name} is a snapshot. The viewer opens scenes and replays.`);
  const format = /"format"\s*:\s*"fixstep-(scene|replay)"/.exec(head)?.[1];
  if (format) return format as "scene" | "replay";
  if (/\.(replay|jsonl)$/i.test(name)) return "replay";
  if (/\.json$/i.test(name) || head.includes('"bodies"')) return "scene";
  throw new Error(`${name} is neither a Fixstep scene nor a replay.`);
}
