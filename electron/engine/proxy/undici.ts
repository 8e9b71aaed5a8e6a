// Loaded with the first forwarded request: an offline run never needs it.
export { Agent, buildConnector } from "undici";
