// The engine never calls back. It is polled for requests, which this serves with the game's methods.
import { readEvent } from "../answers.js";
import { c, check, reserve, scoped } from "../engine.js";
import { FixstepError, refuse } from "../error.js";
import { certainties, constants, layouts } from "../generated/abi.js";
import { commandForm } from "../generated/forms.js";
import { putRecord, readRecord } from "../records.js";
import type { Command, Fixed } from "../types.js";
import * as v from "../values.js";
import type { World } from "../world.js";
import type { HostHooks, LockstepGame, TickInputs } from "./game.js";
import { askLent, getByteLists, getBytes, toMover } from "./values.js";

export interface Hooks extends HostHooks {
  mayPlay?: () => boolean;
}

const { request } = layouts;

const gameRequests = {
  beforeStep: constants.REQUEST_BEFORE_STEP,
  afterStep: constants.REQUEST_AFTER_STEP,
  reactToStep: constants.REQUEST_REACT_TO_STEP,
  isAtRest: constants.REQUEST_IS_AT_REST,
  seatToMove: constants.REQUEST_SEAT_TO_MOVE,
  save: constants.REQUEST_SAVE,
  load: constants.REQUEST_LOAD,
  onEvents: constants.REQUEST_EVENTS,
};
const hookRequests = {
  director: constants.REQUEST_DIRECTOR,
  permit: constants.REQUEST_PERMIT,
  permitBytes: constants.REQUEST_PERMIT_BYTES,
};
/** For these, a FixstepError says that the command or the bytes are bad. */
const refusable = constants.REQUEST_PERMIT | constants.REQUEST_PERMIT_BYTES | constants.REQUEST_LOAD;

function requestsServedBy(object: v.PlainObject, requests: Record<string, number>): number {
  let bits = 0;
  for (const [name, bit] of Object.entries(requests)) {
    if (object[name] !== undefined)
      bits |= typeof object[name] === "function" ? bit : refuse(name, "a function", object[name]);
  }
  return bits;
}

/** Checks a game, and gives the requests that it has no method for. */
export function skippedRequests(game: LockstepGame): number {
  const served = requestsServedBy(v.toObject(game, "game"), gameRequests);
  if (!game.save !== !game.load) throw new FixstepError("invalid_value", "game: needs both save and load, or neither");
  return Object.values<number>(gameRequests).reduce((all, bit) => all | bit) & ~served;
}

export const askedRequests = (hooks: HostHooks) =>
  requestsServedBy({ ...hooks }, hookRequests) | constants.REQUEST_MAY_PLAY;

export const putGameBytes = (game: LockstepGame) => v.putBytes(game.save ? game.save() : "", "save");

/** Polls until the work is done. Gives whether a session took its input. */
export function serveRequests(object: bigint, world: World, game: LockstepGame, hooks: Hooks = {}): boolean {
  return scoped(() => {
    const at = reserve(request.sizeof);
    const thrown: unknown[] = [];
    for (;;) {
      const status = c.fxs_poll(object, at, request.sizeof);
      if (status !== 0 && thrown.length > 0) throw thrown[0];
      check(status);
      const kind = v.getU32(at + request.kind);
      if (kind === constants.REQUEST_NONE) return v.getBool(at + request.taken);
      try {
        scoped(() => serve(kind, object, at, world, game, hooks));
      } catch (error) {
        const refusal = (kind & refusable) !== 0 && error instanceof FixstepError;
        if (!refusal || kind === constants.REQUEST_LOAD) thrown.push(error);
        const reason = v.putBytes(`${refusal ? error.message : "the game threw"}\0`, "reason")[0];
        check(refusal ? c.fxs_answer_refusal(object, reason) : c.fxs_answer_failure(object, reason));
      }
    }
  });
}

function serve(kind: number, object: bigint, at: number, world: World, game: LockstepGame, hooks: Hooks): void {
  const answer = (flag: unknown, field: string) => check(c.fxs_answer(object, +v.toBool(flag, field)));
  const player = v.getU32(at + request.player);
  switch (kind) {
    case constants.REQUEST_BEFORE_STEP:
      return game.beforeStep?.(world, readInputs(object, at));
    case constants.REQUEST_AFTER_STEP:
      return game.afterStep?.(world);
    case constants.REQUEST_REACT_TO_STEP:
      for (const command of v.toList(game.reactToStep?.(world) ?? [], "reactToStep")) {
        check(c.fxs_answer_command(object, putRecord(commandForm, command)));
      }
      return;
    case constants.REQUEST_IS_AT_REST:
      return answer(game.isAtRest?.(world), "isAtRest");
    case constants.REQUEST_SEAT_TO_MOVE:
      return check(c.fxs_answer(object, toMover(game.seatToMove?.(world))));
    case constants.REQUEST_SAVE:
      return check(c.fxs_answer_bytes(object, ...putGameBytes(game)));
    case constants.REQUEST_LOAD:
      return game.load?.(getBytes(at, request));
    case constants.REQUEST_EVENTS:
      return game.onEvents?.(
        v.getCount(at + request.tick),
        readEvents(object),
        certainties[v.getU32(at + request.certainty)],
      );
    case constants.REQUEST_DIRECTOR:
      return hooks.director?.(world);
    case constants.REQUEST_PERMIT:
      return answer(hooks.permit?.(world, player, readCommands(object, player)[0]), "permit");
    case constants.REQUEST_PERMIT_BYTES:
      return answer(
        hooks.permitBytes?.(world, player, getBytes(at, request), v.getBool(at + request.isOrder)),
        "permitBytes",
      );
    case constants.REQUEST_MAY_PLAY:
      return answer(hooks.mayPlay?.() ?? true, "mayPlay");
  }
}

function readEvents(object: bigint) {
  const size = layouts.event.sizeof;
  const lend = (items: number, count: number) => c.fxs_request_events(object, size, items, count);
  return askLent(size, lend, (at) => readEvent(at, v.getNumber));
}

function readCommands(object: bigint, player: number): Command<Fixed>[] {
  const lend = (items: number, count: number) => c.fxs_request_commands(object, player, commandForm.size, items, count);
  return askLent(commandForm.size, lend, (at) => readRecord(commandForm, at, v.getFixed));
}

function readInputs(object: bigint, at: number): TickInputs {
  const layout = layouts.seatInput;
  const players = v.getAll(0, v.getU32(at + request.playerCount), 1, (player) => {
    const seat = v.getU32(at + request.players) + player * layout.sizeof;
    return {
      commands: v.getU32(seat + layout.commandCount) === 0 ? [] : readCommands(object, player),
      bytes: getBytes(seat, layout),
      orders: getByteLists(seat + layout.orders, seat + layout.orderCount),
      present: v.getBool(seat + layout.present),
      filledIn: v.getBool(seat + layout.filledIn),
      guess: v.getBool(seat + layout.guess),
    };
  });
  const hostOrders = getByteLists(at + request.hostOrders, at + request.hostOrderCount);
  return { tick: v.getCount(at + request.tick), players, hostOrders };
}
