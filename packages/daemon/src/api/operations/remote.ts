import type { Environment } from '@handshake/core/environment'
import { z } from 'zod'
import type { RemoteNeeds } from '../../features/remote/link.ts'
import { pull as pullNews } from '../../features/remote/pull.ts'
import { type PushNeeds, push as pushNews } from '../../features/remote/push.ts'
import { inTurn, type TurnNeeds } from '../../features/remote/scheduled.ts'
import { removeRemote, setRemote } from '../../features/remote/set.ts'
import { withoutCredentials } from '../../features/remote/url.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import type { Config } from '../../model/config/config.ts'
import type { Database } from '../../system/store/database.ts'
import { savedRemote } from '../../system/store/remote.ts'
import { AbsolutePath, operation } from './operation.ts'

const Caller = z.object({
  sshAgent: z.string().optional().describe("The caller's SSH_AUTH_SOCK, as the daemon's may be missing or stale."),
})

function asCaller<Needs extends { env: Environment }>(needs: Needs, { sshAgent }: z.infer<typeof Caller>): Needs {
  return sshAgent ? { ...needs, env: { ...needs.env, SSH_AUTH_SOCK: sshAgent } } : needs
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
  async run(needs: TurnNeeds & RemoteNeeds & FinderNeeds, request) {
    const { url, isNewKey } = await inTurn(needs, () => setRemote(asCaller(needs, request), request))
    return { url: withoutCredentials(url), isNewKey }
  },
})

export const remoteRemove = operation({
  method: 'POST',
  summary: 'Stop syncing. The key and the sessions stay',
  input: z.object({}),
  async run(needs: TurnNeeds & RemoteNeeds) {
    await inTurn(needs, () => removeRemote(needs))
    return { url: null }
  },
})

export const push = operation({
  method: 'POST',
  summary: 'Send what changed on this machine to the remote, encrypted',
  input: Caller.extend({ fresh: z.boolean().default(false).describe("Replace this machine's branch.") }),
  run: (needs: TurnNeeds & PushNeeds, request) => inTurn(needs, () => pushNews(asCaller(needs, request), request)),
})

export const pull = operation({
  method: 'POST',
  summary: 'Bring in what the other machines pushed',
  input: Caller,
  run: (needs: TurnNeeds & RemoteNeeds & FinderNeeds, request) =>
    inTurn(needs, () => pullNews(asCaller(needs, request))),
})
