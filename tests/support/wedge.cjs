// Preloaded into a daemon. SIGUSR2 blocks its main thread for as long as ~/wedge exists.
const { existsSync, writeFileSync } = require('node:fs')

process.on('SIGUSR2', () => {
  const path = `${process.env.HOME}/wedge`
  writeFileSync(path, '')
  while (existsSync(path)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
})
