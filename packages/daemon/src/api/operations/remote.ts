import type { Environment } from '@handshake/core/environment'
import { z } from 'zod'
import { configuredRemote, type RemoteNeeds } from '../../features/remote/link.ts'
import { removeRemote, setRemote } from '../../features/remote/set.ts'
import { withoutCredentials } from '../../features/remote/url.ts'
import type { Capture } from '../../history/capture/capture.ts'
import { type PresentNeeds, recordEveryTree } from '../../history/checkpoints/present.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import type { Config } from '../../model/config/config.ts'
import type { RepositoryQueue } from '../../system/git/queue.ts'
import type { Database } from '../../system/store/database.ts'
import { savedRemote } from '../../system/store/remote.ts'
import type { JobRunner } from '../jobs.ts'
import { AbsolutePath, operation } from './operation.ts'

const Caller = z.object({
  sshAgent: z.string().optional().describe("The caller's SSH_AUTH_SOCK, as the daemon's may be missing or stale."),
})

function envOf({ sshAgent }: z.infer<typeof Caller>): Environment {
  return sshAgent ? { SSH_AUTH_SOCK: sshAgent } : {}
}

interface SyncNeeds extends RemoteNeeds {
  remoteTurns: RepositoryQueue
  jobs: JobRunner
}

/** Whatever touches the remote's clone does so alone. */
function inTurn<T>({ remoteTurns, home }: SyncNeeds, work: () => T | Promise<T>): Promise<T> {
  return remoteTurns.run(home.remoteClone, async () => work())
}

export const remote = operation({
  method: 'GET',
  summary: "The remote that sessions are synced through, and this machine's branch there",
  input: z.object({}),
  run({ db, config }: { db: Database; config(): Config }) {
    const saved = savedRemote(db)
    return {
      url: saved ? withoutCredentials(saved.url) : null,
      branch: saved ? `handshake/${saved.machine}` : null,
      everyMinutes: config().remote.every_minutes,
    }
  },
})

export const remoteSet = operation({
  method: 'POST',
  summary: 'Name the git remote to sync through',
  input: Caller.extend({
    url: z.string(),
    cwd: AbsolutePath,
    key: z.string().max(10_000).optional().describe("The remote's age key, from another machine."),
    force: z.boolean().default(false).describe('Accept a remote of the project in `cwd`.'),
  }),
  async run(needs: SyncNeeds & FinderNeeds, request) {
    const env = { ...needs.env, ...envOf(request) }
    const { url, isNewKey } = await inTurn(needs, () => setRemote({ ...needs, env }, request))
    return { url: withoutCredentials(url), isNewKey }
  },
})

export const remoteRemove = operation({
  method: 'POST',
  summary: 'Stop syncing. The key and the sessions stay',
  input: z.object({}),
  async run(needs: SyncNeeds) {
    await inTurn(needs, () => needs.db.lock.whenFree(() => removeRemote(needs)))
    return { url: null }
  },
})

export const push = operation({
  method: 'POST',
  summary: 'Send what changed on this machine to the remote, encrypted',
  input: Caller.extend({ fresh: z.boolean().default(false).describe("Replace this machine's branch.") }),
  run: (needs: SyncNeeds & PresentNeeds & { capture: Capture }, request) =>
    inTurn(needs, async () => {
      // Without a remote, the refusal does not wait for the saving.
      configuredRemote(needs)
      await needs.capture.sync()
      await needs.recorder.settled()
      const unread = await recordEveryTree(needs)
      const report = await needs.jobs.run('push', { fresh: request.fresh }, envOf(request))
      return { ...report, warnings: [...unread, ...report.warnings] }
    }),
})

export const pull = operation({
  method: 'POST',
  summary: 'Bring in what the other machines pushed',
  input: Caller,
  run: (needs: SyncNeeds, request) => inTurn(needs, () => needs.jobs.run('pull', null, envOf(request))),
})
