import { isAbsolute } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { gitIn } from '../../system/git/run.ts'
import { PROTOCOLS, withoutCredentials } from './url.ts'

export const BRANCHES = 'refs/heads/handshake'

const TIMEOUT_MS = 30 * 60_000
const SSH_OPTIONS = '-o BatchMode=yes -o ConnectTimeout=20 -o ServerAliveInterval=20'

/** What ssh, credential helpers and proxies need. */
const PASSED_ON =
  /^(SSH_AUTH_SOCK|USER|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|GNUPGHOME|GH_TOKEN|GIT_SSL_CAINFO|(https?|all|no)_proxy)$/i

const SETTINGS = [
  'http.lowSpeedLimit=1',
  'http.lowSpeedTime=60',
  'gc.autoDetach=false',
  'maintenance.autoDetach=false',
  // Ciphertext neither compresses nor resembles other ciphertext.
  'pack.window=0',
  'pack.compression=0',
  'core.looseCompression=0',
]

/** The git that serves a folder inherits no settings, and would spend seconds in search of deltas. */
const FROM_FOLDER = ['--upload-pack=git -c pack.window=0 upload-pack']

/** The only git commands that use the network. None of them can prompt. */
export interface Transport {
  /** Mirrors the branches that match these globs, including their absence. */
  fetch(...globs: string[]): Promise<void>
  push(commit: string, branch: string, options?: { replace: boolean }): Promise<void>
}

const mirrorOf = (glob: string): string => `+${BRANCHES}/${glob}:${BRANCHES}/${glob}`

export async function transportTo(url: string, clone: string, env: Environment): Promise<Transport> {
  const git = gitIn(clone, { env, config: SETTINGS, timeoutMs: TIMEOUT_MS })
  const { stdout } = await git(['config', '--get', 'core.sshCommand'], { alsoAccept: 1 })
  const variables = {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_ON.test(name))),
    GIT_DIR: clone,
    GIT_ALLOW_PROTOCOL: PROTOCOLS.join(':'),
    GIT_SSH_COMMAND: `${env.GIT_SSH_COMMAND || stdout.toString().trim() || 'ssh'} ${SSH_OPTIONS}`,
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    GCM_INTERACTIVE: 'never',
  }

  async function run(args: string[], problem: string, remedy: string): Promise<void> {
    try {
      await git(args, { variables })
    } catch (error) {
      throw new HandshakeError('REMOTE_FAILED', withoutCredentials(`${url} ${problem}: ${messageOf(error)}`), remedy)
    }
  }

  return {
    fetch: (...globs) =>
      run(
        ['fetch', '--prune', '--no-tags', ...(isAbsolute(url) ? FROM_FOLDER : []), '--', url, ...globs.map(mirrorOf)],
        'could not be reached',
        'Nothing is lost. Check the network, and that `git ls-remote URL` works without asking anything, then try again.',
      ),
    push: (commit, branch, options) =>
      run(
        ['push', '--no-signed', '--', url, `${options?.replace ? '+' : ''}${commit}:${BRANCHES}/${branch}`],
        'did not take the push',
        'Nothing is lost. Check that you may write to its handshake/ branches and that it has room, then try again.',
      ),
  }
}
