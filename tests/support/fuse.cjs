// Preloaded into a daemon, to kill it in the middle of a job however fast or busy the machine is. A step is whatever
// leaves a trace: a commit, a change to a file, a new process. While ~/fuse.json exists, steps are counted in ~/steps,
// and SIGKILL comes `delay` milliseconds into step number `step`, or else just before the next.
const { Worker, workerData } = require('node:worker_threads')

const die = () => process.kill(process.pid, 'SIGKILL')

function burn(spark) {
  Atomics.wait(spark, 0, 0)
  Atomics.wait(spark, 1, 0, spark[0] / 1000)
  die()
}

function countSteps() {
  const fs = require('node:fs')
  const Sqlite = require('better-sqlite3')
  const [fuse, steps] = ['fuse.json', 'steps'].map((name) => `${process.env.HOME}/${name}`)
  // Only another thread can strike while this one is inside SQLite or a system call.
  const spark = new Int32Array(new SharedArrayBuffer(8))
  new Worker(__filename, { workerData: spark, execArgv: [] }).unref()

  function takeStep() {
    const { step = Number.POSITIVE_INFINITY, delay } = JSON.parse(fs.readFileSync(fuse, 'utf8'))
    fs.appendFileSync(steps, '.')
    const taken = fs.statSync(steps).size
    if (taken > step) die()
    if (taken < step) return
    Atomics.store(spark, 0, Math.ceil(delay * 1000))
    Atomics.notify(spark, 0)
  }

  let inside = false
  function count(owner, name, isStep = () => true) {
    const original = owner[name]
    owner[name] = function (...args) {
      if (inside) return original.apply(this, args)
      inside = true
      try {
        if (isStep(this) && fs.existsSync(fuse)) takeStep()
        return original.apply(this, args)
      } finally {
        inside = false
      }
    }
  }

  // This loads SQLite before the daemon can say that it wants URIs.
  process.env.SQLITE_USE_URI = '1'
  const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1'))
  count(statement, 'run', ({ source, database }) => source === 'COMMIT' || !database.inTransaction)
  count(Sqlite.prototype, 'exec')
  count(require('node:child_process').ChildProcess.prototype, 'spawn')
  for (const verb of 'writeFile appendFile rename link unlink rm rmdir mkdir'.split(' ')) count(fs, `${verb}Sync`)
}

if (workerData instanceof Int32Array) burn(workerData)
else countSteps()
