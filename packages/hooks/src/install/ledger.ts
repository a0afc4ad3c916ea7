import { rmSync } from 'node:fs'
import { readStateFile, writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { Addition } from './addition.ts'

const entry = z.object({
  owner: z.string(),
  path: z.string(),
  additions: z.array(Addition),
  /** The files that the additions run. */
  programs: z.array(z.string()),
  /** A copy of the file from before it had the additions. None when Handshake created it. */
  original: z.string().optional(),
  /** The hash of the file as written, as long as it differs from the original by the additions alone. */
  untouched: z.string().optional(),
  /** The folders that were created for it. */
  folders: z.array(z.string()),
})

/** What `setup` did to one file. */
export type LedgerEntry = z.infer<typeof entry>

/** A lost ledger costs little: additions are also recognised in the files themselves. */
export function readLedger(home: Home): LedgerEntry[] {
  return z.array(entry).safeParse(readStateFile(home.ledger)?.files).data ?? []
}

/** Sets or, without an entry, drops the record of one file. */
export function record(home: Home, path: string, update?: LedgerEntry): void {
  const files = [...readLedger(home).filter((each) => each.path !== path), ...(update ? [update] : [])]
  if (files.length === 0) rmSync(home.ledger, { force: true })
  else writeAtomically(home.ledger, `${JSON.stringify({ files }, null, 2)}\n`)
}
