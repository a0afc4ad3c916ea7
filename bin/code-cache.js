// V8's bytecode for a bundle, which the build stores beside it. Nothing is written when a command runs.
const { existsSync, readFileSync } = require('node:fs')
const { Script } = require('node:vm')

const dist = `${__dirname.slice(0, -'bin'.length)}dist`
const fileOf = (name) => `${dist}/${name}.cjs`
/** V8 would accept the cache of another release of Node that has the same V8 with other patches. */
const cacheOf = (name) => `${dist}/${name}.${process.version}-${process.platform}-${process.arch}.cache`

/** A bundle is ASCII, and names other bundles by a path that also holds from here. */
function compile(name, source, cachedData) {
  const code = `(function(require,__filename,__dirname){${source.toString('latin1')}\n})`
  return new Script(code, { filename: fileOf(name), cachedData })
}

/** A cache starts with the source that it was made from, since V8 compares only the length. */
function runBundle(name) {
  const source = readFileSync(fileOf(name))
  const cache = existsSync(cacheOf(name)) ? readFileSync(cacheOf(name)) : undefined
  const cachedData = cache?.subarray(0, source.length).equals(source) ? cache.subarray(source.length) : undefined
  compile(name, source, cachedData).runInThisContext()(require, fileOf(name), dist)
}

/** A cache's content, with every function compiled. */
function makeCache(name) {
  const { setFlagsFromString } = require('node:v8')
  const source = readFileSync(fileOf(name))
  setFlagsFromString('--no-lazy')
  const script = compile(name, source)
  // V8 refuses a cache that was stored under other flags.
  setFlagsFromString('--lazy')
  return Buffer.concat([source, script.createCachedData()])
}

module.exports = { cacheOf, makeCache, runBundle }
