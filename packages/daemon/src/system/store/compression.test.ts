import { randomBytes } from 'node:crypto'
import { brotliCompressSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { seeded, times } from '../../../../../bench/history/random.ts'
import { compressQuickly, compressTightly, decompress, GarbledValue } from './compression.ts'

const bytes = Buffer.from('A reply worth keeping. '.repeat(100))

test.each([
  ['ends early', compressQuickly(bytes).subarray(0, -3)],
  ['is noise', Buffer.alloc(40, 0xff)],
])('a stored value that %s is told from other failures', (_, brotli) => {
  expect(() => decompress({ brotli, size: bytes.length })).toThrow(GarbledValue)
})

test('any changed byte is noticed, even where Brotli would give other text', () => {
  const size = 300
  const value = compressQuickly(randomBytes(size))
  for (const [at, byte] of value.entries()) {
    for (const flip of [0x01, 0x17, 0x80]) {
      expect(() => decompress({ brotli: Uint8Array.from(value).with(at, byte ^ flip), size })).toThrow(GarbledValue)
    }
  }
})

test('a value that an earlier version stored without a checksum still opens', () => {
  expect(decompress({ brotli: brotliCompressSync(bytes), size: bytes.length })).toEqual(bytes)
})

describe('line numbers', () => {
  const random = seeded(1)
  const lines = times(120, () => `${random.bytes(8, 'base64')} é "\\n" \\`)
  const record = (label: (line: number) => string) =>
    Buffer.from(JSON.stringify([lines.map((line, at) => label(at + 1) + line).join('\n'), lines.join('\n')]))

  test.each([
    ['a tab', (line: number) => `${line}\t`],
    ['padding and an arrow', (line: number) => `${String(line).padStart(6)}→`],
    ['a colon', (line: number) => `${line + 950}: `],
  ])('with %s cost next to nothing, and come back', (_, label) => {
    const numbered = record(label)
    const brotli = compressTightly(numbered)
    expect(brotli.length - compressTightly(record(() => '')).length).toBeLessThan(60)
    expect(decompress({ brotli, size: numbered.length })).toEqual(numbered)
    for (const size of [numbered.length - 1, numbered.length + 1])
      expect(() => decompress({ brotli, size })).toThrow(GarbledValue)
    expect(() => decompress({ brotli: Uint8Array.from(brotli).with(0, 0x11), size: numbered.length })).toThrow(
      /checksum/,
    )
  })

  test('come back from among anything that resembles them', () => {
    const noise = ['\\n', '\\', '\\\\n', '\n', ' ', '0', '7', '\\t', ': ', '"', '\xff', '\xe2\x86\x92']
    for (let round = 0; round < 100; round++) {
      let line = random.between(0, 99)
      const next = () => (random.next() < 0.75 ? `\\n${String(line++).padStart(round % 4)}\\t` : random.pick(noise))
      const value = Buffer.from(times(60, next).join(''), 'latin1')
      expect(decompress({ brotli: compressTightly(value), size: value.length }).equals(value)).toBe(true)
    }
  })
})
