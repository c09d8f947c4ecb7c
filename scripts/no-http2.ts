// Stands in for `node:http2` in the bundle of `toolcell call`. undici loads it at once, and the transport never uses it.
export const constants = {};
