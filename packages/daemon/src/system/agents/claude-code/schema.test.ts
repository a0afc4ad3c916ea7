import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { FIXTURES } from '../../../../../../tests/support/fixtures.ts'
import { parseRecords } from '../records.ts'
import { ChainRecord } from './schema.ts'

const ODD = [null, 7, 'text', [], {}, { type: 'text' }, { type: 'server_tool_use' }, { type: 'image', source: {} }]

test('the compiled schema makes of real and of malformed records what the plain one does', () => {
  const folder = join(FIXTURES, 'claude-code')
  const real = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => [...parseRecords(readFileSync(join(folder, name)))])
  const malformed = ODD.flatMap((odd) => [
    ...Object.keys(ChainRecord.shape).map((field) => ({ type: 'user', uuid: 'a', [field]: odd })),
    ...[odd, [odd], [{ type: 'tool_result', tool_use_id: 'a', content: [odd] }]].map((content) => ({
      type: 'user',
      uuid: 'a',
      message: { content },
    })),
  ])
  const read = (schema) => [...real, ...malformed].map((record) => schema.safeParse(record).data)
  expect(real.length).toBeGreaterThan(100)
  expect(read(z.compile(ChainRecord, { strict: true }))).toEqual(read(ChainRecord))
})
