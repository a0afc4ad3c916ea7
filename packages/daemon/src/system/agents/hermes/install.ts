import { join } from 'node:path'
import { shellCommand } from '@handshake/core/shell'
import { glance } from '@handshake/core/user-file'
import type { Installer } from '@handshake/hooks/install/installation'
import { commandAndArgs } from '@handshake/hooks/install/server-entry'
import { valueAt } from '@handshake/hooks/install/yaml-text'
import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import { hermesHome } from './locate.ts'

// Hermes asks the user about each event, so there are as few as will do.
const EVENTS = ['pre_llm_call', 'pre_approval_request', 'api_request_error', 'on_session_end', 'on_session_finalize']

const Allowlist = z.object({ approvals: z.array(z.object({ event: z.string(), command: z.string() })) })

export const installer: Installer = ({ env, hook, server }) => {
  const folder = hermesHome(env)
  const path = join(folder, 'config.yaml')
  return {
    folder,
    additions: [
      { kind: 'yaml-hooks', path, argv: hook, events: EVENTS, timeout: 5 },
      { kind: 'server-entry', path, format: 'yaml', under: ['mcp_servers'], fields: commandAndArgs(server) },
    ],
    skills: { folder: join(folder, 'skills'), alsoReads: [], builtIn: ['handoff'] },
    approval: {
      step: 'Start hermes in a terminal and allow each Handshake hook when it asks.',
      isGranted: async () =>
        valueAt(glance(path), ['hooks_auto_accept']) === true || isAllowed(folder, shellCommand(hook)),
    },
  }
}

function isAllowed(folder: string, command: string): boolean {
  const { approvals = [] } = Allowlist.safeParse(jsonIn(glance(join(folder, 'shell-hooks-allowlist.json')))).data ?? {}
  return EVENTS.every((event) => approvals.some((each) => each.event === event && each.command === command))
}
