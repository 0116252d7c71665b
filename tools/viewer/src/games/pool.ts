/** A game of eight-ball, on the engine's own table and balls. */

import type { World } from "fixstep";
import { origin, type Point } from "../geometry";
import type { BodyId, Score } from "../protocol";
import { named, range, type Game } from "./game";
import { chooseMove } from "./pool_opponent";
import { groups, judge, watch, type Facts, type Standing } from "./pool_rules";
import {
  ballName,
  black,
  buildTable,
  cueBall,
  footSpot,
  headSpot,
  isFree,
  placesOf,
  stroke,
  table,
} from "./pool_table";

const swatches = { solids: "#d8352b", stripes: "linear-gradient(#fff 28%, #d8352b 0 72%, #fff 0)", open: "#f4efe2" };

interface State {
  /** By number. */
  balls: BodyId[];
  standing: Standing;
  /** Of the shot in play. */
  facts?: Facts;
  toRespot: number[];
  /** Whether the cue ball has been put somewhere since the last shot. */
  placed: boolean;
}

const isInHand = ({ breaking, foul }: Standing): boolean => breaking || foul !== undefined;

function put(world: World, ball: BodyId, position: Point): void {
  world.set(ball, { enabled: true, position, velocity: origin, angularVelocity: 0, roll: origin });
}

/** On the spot, or else as near as there is room toward the far end. */
function respot(world: World, { balls }: State, number: number): void {
  const spot = number === cueBall ? headSpot : footSpot;
  const places = placesOf(world, balls);
  const place = { ...spot };
  while (!isFree(places, number, place)) place.x -= (Math.sign(spot.x) * table.ballRadius) / 2;
  put(world, balls[number], place);
}

function place(world: World, state: State, to: Point): void {
  const at = state.standing.breaking ? { x: Math.min(to.x, headSpot.x), y: to.y } : to;
  state.placed = true;
  if (isFree(placesOf(world, state.balls), cueBall, at)) put(world, state.balls[cueBall], at);
}

function scoresOf({ groups: taken, down, player, winner }: Standing, names: string[]): Score[] {
  return names.map((name, side) => {
    const group = taken?.[side];
    return {
      label: group ? `${name} · ${group}` : name,
      value: group ? groups[group].filter((number) => down.includes(number)).length : 0,
      color: swatches[group ?? "open"],
      toPlay: winner === undefined && side === player,
    };
  });
}

function headlineOf({ breaking, foul, again, news }: Standing, name: string): string {
  const next = breaking ? "to break" : foul ? "has ball in hand" : again ? "shoots again" : "to shoot";
  return [foul && `${foul}.`, news, `${name} ${next}`].filter(Boolean).join(" ");
}

export const pool: Game<State> = {
  build: buildTable,
  shot: stroke,

  start: (world) => ({
    balls: range(16).map((number) => named(world, ballName(number))),
    standing: { player: 0, breaking: true, down: [] },
    toRespot: [],
    placed: false,
  }),

  beforeStep(world, state, moves) {
    for (const number of state.toRespot.splice(0)) respot(world, state, number);
    if (moves.some(({ kind }) => kind === "flick")) Object.assign(state, { facts: { potted: [] }, placed: false });
    for (const move of moves) {
      if (move.kind === "place" && !state.facts && isInHand(state.standing)) place(world, state, move.to);
    }
  },

  afterStep(world, state) {
    const { facts } = state;
    if (!facts) return;
    watch(facts, state.balls, world.events());
    if (!world.settled) return;
    state.standing = judge(state.standing, facts);
    const over = state.standing.winner !== undefined;
    state.toRespot = over ? [] : facts.potted.filter((number) => number === cueBall || number === black);
    state.facts = undefined;
  },

  busy: (state) => state.facts !== undefined || state.toRespot.length > 0,

  status(_, state, computer) {
    const { standing } = state;
    const names = ["Player 1", computer ? "Computer" : "Player 2"];
    const scores = scoresOf(standing, names);
    if (standing.winner !== undefined) {
      return { scores, headline: "", outcome: { title: `${names[standing.winner]} wins`, reason: standing.news! } };
    }
    if (this.busy(state)) return { scores, headline: "" };
    const headline = headlineOf(standing, names[standing.player]);
    if (computer && standing.player === 1) return { scores, headline, computerToMove: true };
    return { scores, headline, flickable: [state.balls[cueBall]], inHand: isInHand(standing) };
  },

  think: (world, { balls, standing, placed }) => chooseMove(world, balls, standing, isInHand(standing) && !placed),
};
