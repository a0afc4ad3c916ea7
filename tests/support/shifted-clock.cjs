// Preloaded into a daemon, to set its clock off by the milliseconds in ~/clock. Timers go on as they do in a real jump.
const { readFileSync } = require('node:fs')

const RealDate = Date
const now = () => RealDate.now() + Number(readFileSync(`${process.env.HOME}/clock`, 'utf8'))

globalThis.Date = new Proxy(RealDate, {
  construct: (_, args) => (args.length > 0 ? new RealDate(...args) : new RealDate(now())),
  get: (_, name) => (name === 'now' ? now : RealDate[name]),
})
