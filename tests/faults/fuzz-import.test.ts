import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { HandshakeError } from '../../packages/core/src/errors.ts'
import { claudeCode } from '../../packages/daemon/src/system/agents/claude-code/index.ts'
import { agents } from '../../packages/daemon/src/system/agents/index.ts'
import { FIXTURES, plantFixture } from '../support/fixtures.ts'
import { mutations } from '../support/mutations.ts'
import { machine } from '../support/session-exports.ts'
import { expectUsable } from '../support/usable.ts'

const SEED = 20_260_302
const RUNS = 400

/** An export's lines, without its checksum. */
function linesOf(exported) {
  const lines = `${exported}`.split('\n').slice(0, -2)
  return lines.map((line) => Buffer.from(line))
}

function withChecksum(lines) {
  const body = Buffer.concat(lines.flatMap((line) => [line, Buffer.from('\n')]))
  const end = { type: 'end', sha256: createHash('sha256').update(body).digest('hex') }
  return Buffer.concat([body, Buffer.from(`${JSON.stringify(end)}\n`)])
}

async function exportWithTools() {
  const home = machine()
  plantFixture(home.folder, claudeCode.name, 'tools')
  const [session] = await home.save()
  return (await home.pack(session)).bytes
}

test('an export with a spoilt record under a fitting checksum is refused whole, or gives a usable session', async () => {
  const withSnapshot = gunzipSync(readFileSync(join(FIXTURES, 'export-v1.handshake')))
  const specimens = [withSnapshot, await exportWithTools()].map(linesOf)
  const outcomes = { refused: 0, imported: 0 }
  const choices = fc.noBias(fc.tuple(fc.nat(specimens.length - 1), fc.nat(), fc.nat(agents.length - 1)))

  const property = fc.asyncProperty(choices, mutations, async ([which, at, destination], { apply }) => {
    const lines = specimens[which]
    const index = at % lines.length
    const home = machine()
    const outcome = await home.apply({ bytes: withChecksum(lines.with(index, apply(lines[index]))) }).catch((error) => {
      if (!(error instanceof HandshakeError)) throw error
      expect(error.message).not.toContain('checksum')
      expect(home.rows().flat()).toEqual([])
    })
    if (outcome) await expectUsable(home, outcome.session, agents[destination])
    outcomes[outcome ? 'imported' : 'refused']++
    home.db.connection.close()
  })
  await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true })
  expect(Math.min(outcomes.refused, outcomes.imported)).toBeGreaterThan(RUNS / 10)
})
