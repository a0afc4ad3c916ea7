import { pathBytes, pathFromBytes } from '../../model/snapshot.ts'

/** Input for a git command that was given `-z`. */
export function toRecords(records: readonly string[]): Buffer {
  return Buffer.concat(records.map((record) => pathBytes(`${record}\0`)))
}

/** The output of one. */
export function fromRecords(output: Buffer): string[] {
  const records = output.toString('latin1').split('\0').slice(0, -1)
  return records.map((record) => (/[\x80-\xff]/.test(record) ? pathFromBytes(Buffer.from(record, 'latin1')) : record))
}
