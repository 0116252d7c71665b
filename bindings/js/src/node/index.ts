// "fixstep/node": what needs Node and the ws package. Nothing in "fixstep" imports it.
export { connect, type NodeClientOptions } from "./client.js";
export type { ListenOptions } from "./gateway.js";
export type { HostedMatch, MatchDefinition } from "./hosted-match.js";
export { type MatchServer, serve, type ServerOptions } from "./server.js";
