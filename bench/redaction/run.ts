// Prints the figures in docs/privacy.md. With --show, also each miss and alarm.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { redact } from '../../packages/daemon/src/system/redact/redact.ts'
import { everydaySamples } from './everyday-samples.ts'
import { freshSamples } from './fresh-samples.ts'
import { harderSamples } from './harder-samples.ts'
import { heldOutSamples } from './held-out.ts'
import { asSaved, type Sample, seeded, survives, tuningSamples } from './samples.ts'

const show = process.argv.includes('--show')
const folder = process.argv.slice(2).find((argument) => argument !== '--show') ?? 'node_modules/.pnpm'
const SOURCE = /\.(?:[cm]?js|ts|json|md|ya?ml|py|go|c|h)$/

function reportMisses(name: string, samples: (draw: ReturnType<typeof seeded>) => Sample[]): void {
  const all = Array.from({ length: 20 }, (_, round) => samples(seeded(`${name}${round}`))).flat()
  const missed = all.filter((sample) => survives(sample, redact(asSaved(sample)).value))
  console.log(`${name}: ${missed.length} of ${all.length} missed`)
  if (!show) return
  for (const kind of new Set(missed.map((sample) => sample.kind))) {
    console.log(`  ${missed.filter((sample) => sample.kind === kind).length} ${JSON.stringify(kind)}`)
  }
}

function reportAlarms(texts: string[]): void {
  let alarms = 0
  for (const text of texts) {
    const { value, found } = redact(text)
    alarms += Object.values(found).reduce((sum, count) => sum + count, 0)
    const at = value.indexOf('[REDACTED:')
    if (show && at >= 0)
      console.log(' ', JSON.stringify(found), JSON.stringify(text.slice(Math.max(0, at - 35), at + 45)))
  }
  const megabytes = texts.reduce((sum, text) => sum + text.length, 0) / 1e6
  console.log(`${alarms} alarms in ${texts.length} files, ${megabytes.toFixed(1)} MB`)
}

function reportSpeed(texts: string[]): void {
  const long = texts.filter((text) => text.length >= 1000)
  const strings = Array.from({ length: 2000 }, (_, at) => {
    const start = Math.floor(at / long.length) * 200
    return long[at % long.length]?.slice(start, start + 200)
  })
  const value = [...strings, `DB_PASSWORD=${seeded('speed')(16)}`]
  const times = Array.from({ length: 11 }, () => {
    const start = performance.now()
    redact(value)
    return Math.round(performance.now() - start)
  })
  console.log(`400 KB in 2,000 strings: first ${times[0]} ms, median ${times.toSorted((a, b) => a - b)[5]} ms`)
}

const texts = readdirSync(folder, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile() && SOURCE.test(entry.name))
  .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
  .filter((text) => text.length < 200_000)

reportSpeed(texts)
reportMisses('tuning', tuningSamples)
reportMisses('harder', harderSamples)
reportMisses('everyday', everydaySamples)
reportMisses('held-out', heldOutSamples)
reportMisses('fresh', freshSamples)
reportAlarms(texts)
