export type Value = null | bigint | string | Buffer

/** The widths of the integers with serial types 1 to 6. */
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8]
const [ZERO, ONE, FIRST_SIZED] = [8, 9, 12]

/** Reads SQLite's variable-length integers, one after another. None of ours needs more than 53 bits. */
export function varints(bytes: Buffer, start: number): { next(): number; at(): number } {
  let at = start
  return {
    next() {
      for (let value = 0, length = 0; length < 8; length++) {
        const byte = bytes.readUInt8(at++)
        value = value * 128 + (byte & 0x7f)
        if (byte < 0x80) return value
      }
      throw new RangeError('The number is too long')
    },
    at: () => at,
  }
}

/** Throws a RangeError unless the bytes are exactly one record. Floats count as damage, since no table has any. */
export function decodeRecord(payload: Buffer): Value[] {
  const header = varints(payload, 0)
  const headerEnd = header.next()
  const values: Value[] = []
  let at = headerEnd
  while (header.at() < headerEnd) {
    const type = header.next()
    const length = type >= FIRST_SIZED ? Math.floor((type - FIRST_SIZED) / 2) : (INTEGER_BYTES[type] ?? 0)
    values.push(decodeValue(type, payload.subarray(at, at + length)))
    at += length
  }
  if (at !== payload.length) throw new RangeError('The record does not fill its cell')
  return values
}

function decodeValue(type: number, bytes: Buffer): Value {
  if (type >= FIRST_SIZED) return type % 2 === 0 ? bytes : bytes.toString()
  if (type === 0) return null
  if (type === ZERO || type === ONE) return BigInt(type - ZERO)
  return bytes.length === 8 ? bytes.readBigInt64BE() : BigInt(bytes.readIntBE(0, bytes.length))
}
