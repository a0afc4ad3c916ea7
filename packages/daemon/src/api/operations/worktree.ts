import { z } from 'zod'
import { listFiles, readText, rootOf } from '../../handoff/attention/worktree-files.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { redact } from '../../system/redact/redact.ts'
import { operation, Reference } from './operation.ts'

// These only read, but are POST so that the page cannot call them.

export const worktreeFiles = operation({
  method: 'POST',
  summary: "List the files in a session's worktree, without ignored ones",
  input: Reference.extend({ glob: z.string().optional() }),
  async run(needs: LookupNeeds, { glob, ...reference }) {
    const root = rootOf(needs, await resolveSession(needs, reference))
    return { root, files: await listFiles(needs, root, glob || undefined) }
  },
})

export const worktreeFile = operation({
  method: 'POST',
  summary: "Read a text file in a session's worktree, without its secrets",
  input: Reference.extend({ path: z.string() }),
  async run(needs: LookupNeeds, { path, ...reference }) {
    const { text, whole } = readText(rootOf(needs, await resolveSession(needs, reference)), path)
    return { text: redact(text).value, whole }
  },
})
