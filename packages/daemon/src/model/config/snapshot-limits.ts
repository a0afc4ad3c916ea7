import type { SnapshotLimits } from '../snapshot.ts'
import type { Config } from './config.ts'

const MEGABYTE = 1024 * 1024

export const defaultLimits: SnapshotLimits = {
  maxFileBytes: 10 * MEGABYTE,
  maxFiles: 2000,
  maxSnapshotBytes: 100 * MEGABYTE,
}

export function limitsOf({ snapshots }: Config): SnapshotLimits {
  return { ...defaultLimits, maxFileBytes: snapshots.max_file_mb * MEGABYTE }
}
