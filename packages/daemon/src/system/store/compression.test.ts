import { randomBytes } from 'node:crypto'
import { brotliCompressSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { compressQuickly, decompress, GarbledValue } from './compression.ts'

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
