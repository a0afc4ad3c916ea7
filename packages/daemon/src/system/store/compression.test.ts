import { expect, test } from 'vitest'
import { compressQuickly, decompress, GarbledValue } from './compression.ts'

const bytes = Buffer.from('A reply worth keeping. '.repeat(100))

test.each([
  ['ends early', compressQuickly(bytes).subarray(0, -3)],
  ['is noise', Buffer.alloc(40, 0xff)],
])('a stored value that %s is told from other failures', (_, brotli) => {
  expect(() => decompress({ brotli, size: bytes.length })).toThrow(GarbledValue)
})
