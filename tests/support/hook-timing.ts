// Variables for a hook whose test must not depend on how fast this machine is.
import { fileURLToPath } from 'node:url'

function preloading(file: string): Record<string, string> {
  return { NODE_OPTIONS: `--require ${JSON.stringify(fileURLToPath(new URL(file, import.meta.url)))}` }
}

/** It waits for its payload and its answer, however long they take. */
export const PATIENT_HOOK = preloading('patient-hook.cjs')

/** Once its request is sent, it stands still until the file ~/answered exists and its time is up. */
export const STALLED_HOOK = preloading('stalled-hook.cjs')
