import { pathBytes, pathFromBytes } from '../../model/snapshot.ts'
import type { Git } from './run.ts'

const MAX_LISTING_BYTES = 512 * 1024 * 1024

/** Input for a git command that was given `-z`. */
export function toRecords(records: readonly string[]): Buffer {
  return Buffer.concat(records.map((record) => pathBytes(`${record}\0`)))
}

/** The output of one. */
export function fromRecords(output: Buffer): string[] {
  const records = output.toString('latin1').split('\0').slice(0, -1)
  return records.map((record) => (/[\x80-\xff]/.test(record) ? pathFromBytes(Buffer.from(record, 'latin1')) : record))
}

/** The records of `ls-tree` or `ls-files --stage`. */
export async function listing(git: Git, args: string[]): Promise<[path: string, fields: string[]][]> {
  const { stdout } = await git(args, { maxOutputBytes: MAX_LISTING_BYTES })
  return fromRecords(stdout).map((record) => {
    const tab = record.indexOf('\t')
    return [record.slice(tab + 1), record.slice(0, tab).split(' ')]
  })
}
