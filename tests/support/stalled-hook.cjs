// Preloaded into a hook, to stall it between its request and the answer. Its wait for the answer starts only then.
const { existsSync } = require('node:fs')
const net = require('node:net')

const standStill = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds)
const { setTimeout } = globalThis
const { connect } = net
let lastTimer

function stall() {
  const [giveUp, wait] = lastTimer
  setTimeout(giveUp, wait)
  do standStill(wait + 1)
  while (!existsSync(`${process.env.HOME}/answered`))
}

if (process.argv[2] === 'hook') {
  globalThis.setTimeout = (...timer) => {
    lastTimer = timer
  }
  net.connect = (...address) => connect(...address).once('connect', () => process.nextTick(stall))
}
