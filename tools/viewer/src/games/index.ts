import type { GameName } from "../protocol";
import { chapayev } from "./chapayev";
import { character } from "./character";
import { crowd } from "./crowd";
import type { Game } from "./game";
import { pinball } from "./pinball";
import { pool } from "./pool";
import { sight } from "./sight";
import { stack } from "./stack";

export const games: Record<GameName, Game<unknown>> = { pool, pinball, chapayev, crowd, stack, character, sight };
