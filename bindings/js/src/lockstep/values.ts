// The values that sessions, hosts and sync tests share, into and out of the engine's memory.
import { readDifference } from "../answers.js";
import { ask, heap, reserveZeros, view } from "../engine.js";
import { refuse } from "../error.js";
import { layouts, noticeKinds } from "../generated/abi.js";
import { commandForm } from "../generated/forms.js";
import { putRecords } from "../records.js";
import * as v from "../values.js";
import type { Desync, LinkStats, Mover, Notice, Packet, PlayerInput } from "./game.js";

export const noSeat = 0xffffffff;
const anySeat = noSeat - 1;

export const getSeat = (at: number) => (v.getU32(at) === noSeat ? undefined : v.getU32(at));
export const getMover = (at: number): Mover => (v.getU32(at) === anySeat ? "any" : getSeat(at));

export function toMover(mover: Mover): number {
  return mover === undefined ? noSeat : mover === "any" ? anySeat : v.toInteger(mover, "seatToMove", 0, anySeat - 1);
}

export function toSeconds(elapsedMs: number): number {
  return Number.isFinite(elapsedMs) && elapsedMs >= 0 ? elapsedMs / 1000 : refuse("elapsedMs", "0 or more", elapsedMs);
}

/** Copies the bytes of any struct that has the members `bytes` and `byte_count`. */
export function getBytes(at: number, layout: { bytes: number; byteCount: number } = layouts.bytes) {
  const first = v.getU32(at + layout.bytes);
  return heap.slice(first, first + v.getU32(at + layout.byteCount));
}

export const getByteLists = (at: number, countAt: number) =>
  v.getAll(v.getU32(at), v.getU32(countAt), layouts.bytes.sizeof, getBytes);

function setBytes(at: number, layout: { bytes: number; byteCount: number }, [first, size]: [number, number]): void {
  v.setU32(at + layout.bytes, first);
  v.setU32(at + layout.byteCount, size);
}

export function putInputs(inputs: readonly PlayerInput[]): number {
  const { playerInput: layout, bytes: item } = layouts;
  const first = reserveZeros(layout.sizeof * inputs.length);
  for (const [place, input] of inputs.entries()) {
    const at = first + place * layout.sizeof;
    const { commands = [], bytes = "", orders = [], ...unknown } = v.toObject(input, "input") as PlayerInput;
    for (const key in unknown) v.refuseKey(`input.${key}`);
    v.setU32(at, layout.sizeof);
    v.setU32(at + layout.commands, putRecords(commandForm, commands, "commands"));
    v.setU32(at + layout.commandCount, commands.length);
    setBytes(at, layout, v.putBytes(bytes, "bytes"));
    const list = reserveZeros(item.sizeof * v.toList(orders, "orders").length);
    orders.forEach((order, n) => setBytes(list + n * item.sizeof, item, v.putBytes(order, `orders[${n}]`)));
    v.setU32(at + layout.orders, list);
    v.setU32(at + layout.orderCount, orders.length);
  }
  return first;
}

export function getLink(at: number): LinkStats {
  const { pingMs, jitterMs, lossIn, lossOut } = layouts.linkStats;
  const get = (offset: number) => view.getFloat64(at + offset, true);
  return { pingMs: get(pingMs), jitterMs: get(jitterMs), lossIn: get(lossIn), lossOut: get(lossOut) };
}

/** Reads what a pointer points to, unless it is null. */
const follow = <T>(at: number, read: (at: number) => T) => (v.getU32(at) === 0 ? undefined : read(v.getU32(at)));

export function getDesync(pointerAt: number): Desync | undefined {
  const layout = layouts.desync;
  return follow(pointerAt, (at) => ({
    tick: v.getCount(at + layout.tick),
    text: v.getText(at + layout.text),
    difference: follow(at + layout.difference, readDifference),
    gameDifference: follow(at + layout.gameDifference, readDifference),
    gameByte: v.getBool(at + layout.hasGameByte) ? v.getCount(at + layout.gameByte) : undefined,
    expectedSnapshot: getBytes(at + layout.expectedSnapshot),
    actualSnapshot: getBytes(at + layout.actualSnapshot),
    expectedGameBytes: getBytes(at + layout.expectedGameBytes),
    actualGameBytes: getBytes(at + layout.actualGameBytes),
  }));
}

/** Reads the list that a call lends. */
export function askLent<T>(size: number, call: (items: number, count: number) => number, read: (at: number) => T): T[] {
  return ask(
    8,
    (out) => call(out, out + 4),
    (at) => v.getAll(v.getU32(at), v.getU32(at + 4), size, read),
  );
}

export function takePackets(take: (object: bigint, items: number, count: number) => number, object: bigint): Packet[] {
  const layout = layouts.packet;
  const read = (at: number): Packet => ({
    bytes: getBytes(at, layout),
    reliable: v.getBool(at + layout.reliable),
    connection: v.getU32(at + layout.connection),
    last: v.getBool(at + layout.last),
  });
  return askLent(layout.sizeof, (items, count) => take(object, items, count), read);
}

export function takeNotices(
  take: (object: bigint, size: number, items: number, count: number) => number,
  object: bigint,
): Notice[] {
  const layout = layouts.notice;
  const read = (at: number): Notice => ({
    kind: noticeKinds[v.getU32(at + layout.kind)],
    tick: v.getCount(at + layout.tick),
    player: getSeat(at + layout.player),
    text: v.getText(at + layout.text),
    desync: getDesync(at + layout.desync),
  });
  return askLent(layout.sizeof, (items, count) => take(object, layout.sizeof, items, count), read);
}
