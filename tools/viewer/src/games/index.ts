import type { DemoName } from "../protocol";
import { chapayev } from "./chapayev";
import { character } from "./character";
import { crowd } from "./crowd";
import type { Game } from "./game";
import { pool } from "./pool";
import { stack } from "./stack";

export const games: Record<DemoName, Game<unknown>> = { pool, chapayev, crowd, stack, character };
