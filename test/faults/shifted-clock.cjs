/** Preloaded into Farhand's processes, whose clock is then ahead by the milliseconds in `~/clock`. */
const { readFileSync } = require('node:fs');

const real = Date.now;
Date.now = () => real() + Number(readFileSync(`${process.env.HOME}/clock`, 'utf8'));
globalThis.Date = new Proxy(Date, { construct: (Real, args) => new Real(...(args.length ? args : [Date.now()])) });
