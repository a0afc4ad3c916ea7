import { cpus } from 'node:os'
import { parseArgs } from 'node:util'
import { formatFigure, HEADING, misses } from './figure.ts'
import { cachedHistory } from './history/generate.ts'
import { scenarios } from './scenarios/index.ts'
import { createStage } from './stage.ts'

const { values, positionals: names } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: 'string', default: '1' }, help: { type: 'boolean' } },
})
const scale = Number(values.scale)
if (values.help || !(scale > 0) || names.some((name) => !Object.hasOwn(scenarios, name))) {
  console.error(`Usage: npm run bench -- [--scale N] [${Object.keys(scenarios).join('|')}]…`)
  process.exit(values.help ? 0 : 2)
}

const history = cachedHistory(scale)
console.log(`${history.files.length} sessions, ${Math.round(history.bytes / 1e6)} MB`)
console.log(`Node ${process.version} on ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}\n\n${HEADING}`)

const stage = createStage(history)
// The daemon is detached, so it would outlive an interrupted run.
process.once('SIGINT', () => void stage.close().finally(() => process.exit(130)))
try {
  for (const [name, scenario] of Object.entries(scenarios)) {
    if (names.length > 0 && !names.includes(name)) continue
    for (const figure of await scenario(stage)) {
      console.log(formatFigure(figure))
      if (misses(figure)) process.exitCode = 1
    }
  }
} finally {
  await stage.close()
}
