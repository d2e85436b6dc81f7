/** Preloaded into the daemon, to write down every route that fastify is given, by whatever way. */
const { subscribe } = require('node:diagnostics_channel');
const { appendFileSync } = require('node:fs');

let apps = 0;
subscribe('fastify.initialization', ({ fastify }) => {
  const app = ++apps;
  fastify.addHook('onRoute', ({ method: methods, url, websocket, config }) => {
    for (const method of [methods].flat()) {
      const route = { app, method: websocket && method === 'GET' ? 'SOCKET' : method, url, role: config?.role };
      appendFileSync(`${process.env.HOME}/routes.jsonl`, `${JSON.stringify(route)}\n`);
    }
  });
});
