import { z } from 'zod'
import type { App } from '../app.ts'
import { pull as pullNews } from '../remote/pull.ts'
import { push as pushNews } from '../remote/push.ts'
import { inTurn } from '../remote/scheduled.ts'
import { removeRemote, setRemote } from '../remote/set.ts'
import { withoutCredentials } from '../remote/url.ts'
import { savedRemote } from '../store/remote.ts'
import { AbsolutePath, operation } from './operation.ts'

const Caller = z.object({
  sshAgent: z.string().optional().describe("The caller's SSH_AUTH_SOCK, as the daemon's may be missing or stale."),
})

function asCaller(app: App, { sshAgent }: z.infer<typeof Caller>): App {
  return sshAgent ? { ...app, env: { ...app.env, SSH_AUTH_SOCK: sshAgent } } : app
}

export const remote = operation({
  method: 'GET',
  summary: "The remote that sessions are synced through, and this machine's branch there",
  input: z.object({}),
  run({ db, config }) {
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
  async run(app, request) {
    const { url, isNewKey } = await inTurn(app, () => setRemote(asCaller(app, request), request))
    return { url: withoutCredentials(url), isNewKey }
  },
})

export const remoteRemove = operation({
  method: 'POST',
  summary: 'Stop syncing. The key and the sessions stay',
  input: z.object({}),
  async run(app) {
    await inTurn(app, () => removeRemote(app))
    return { url: null }
  },
})

export const push = operation({
  method: 'POST',
  summary: 'Send what changed on this machine to the remote, encrypted',
  input: Caller.extend({ fresh: z.boolean().default(false).describe("Replace this machine's branch.") }),
  run: (app, request) => inTurn(app, () => pushNews(asCaller(app, request), request)),
})

export const pull = operation({
  method: 'POST',
  summary: 'Bring in what the other machines pushed',
  input: Caller,
  run: (app, request) => inTurn(app, () => pullNews(asCaller(app, request))),
})
