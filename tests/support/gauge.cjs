// Preloaded into a daemon. On SIGUSR2 it collects garbage and writes what the process still holds to ~/gauge.json.
const { readdirSync, renameSync, writeFileSync } = require('node:fs')

require('node:v8').setFlagsFromString('--expose-gc')
const collect = require('node:vm').runInNewContext('gc')

process.on('SIGUSR2', () => {
  // Buffers are given back only by the collection after the one that finds them dead.
  collect()
  collect()
  const { heapUsed, external, rss } = process.memoryUsage()
  const count = (kind) => process.getActiveResourcesInfo().filter((each) => each === kind).length
  const reading = {
    retained: heapUsed + external,
    resident: rss,
    descriptors: readdirSync('/dev/fd').length,
    watches: count('FSEventWrap'),
    timers: count('Timeout'),
    children: count('ProcessWrap'),
  }
  const path = `${process.env.HOME}/gauge.json`
  writeFileSync(`${path}.new`, JSON.stringify(reading))
  renameSync(`${path}.new`, path)
})
