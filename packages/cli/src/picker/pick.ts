import { HandshakeError } from '@handshake/core/errors'
import { continuesByDefault } from '@handshake/daemon/features/restore/choice'
import type { SessionView } from '@handshake/daemon/history/sessions/view'
import { ALL_ARCHIVED, hasArchived, SEE_ARCHIVED } from '../archived.ts'
import type { Cli } from '../cli.ts'
import type { Client } from '../client.ts'
import { syncWithProgress } from '../terminal/progress.ts'
import { stallLine } from '../terminal/stalls.ts'
import { agentMenu, usableAgents } from './agent-menu.ts'
import { type Catalogue, openCatalogue } from './catalogue.ts'
import { type Preview, previews } from './previews.ts'
import { type Screen, withScreen } from './screen.ts'
import { sessionMenu } from './session-menu.ts'
import { textSearch } from './text-search.ts'

/** What to restore, and where. */
export interface Target {
  session?: string
  agent?: string
  at?: string
  /** A limit cut the session off, so the agent should go on with it at once. */
  continue?: boolean
}

/** Asks for whatever a restore leaves open. Gives nothing if the user cancels. */
export async function pick({ cwd, env, terminal }: Cli, client: Client, given: Target): Promise<Target | undefined> {
  const named = given.session ? await sessionNamed(client, given.session, cwd) : undefined
  // Without a session, a checkpoint names its own, and an agent alone means this project's latest.
  const open = given.session ? !named : !given.at && !given.agent
  if (!open && given.agent) return given

  const catalogue = open ? await savedSessions(client, cwd) : undefined
  const agents = given.agent ? [] : usableAgents(await client.get('agent-choices', { path: env.PATH }))

  return withScreen({ paint: terminal.paint, warning: stallLine(client) }, async (screen) => {
    const preview = previews(client, screen.refresh)
    const source = catalogue ? await chooseSession(screen, client, catalogue, preview, given.session) : named
    if (catalogue && !source) return undefined
    const agent = given.agent ?? (await screen.choose(agentMenu(agents, source, preview)))?.name
    if (agent === undefined) return undefined
    return { session: source?.id, agent, continue: continuesByDefault(source, given.at) }
  })
}

/** Nothing if the words fit several. */
async function sessionNamed(client: Client, session: string, cwd: string): Promise<SessionView | undefined> {
  try {
    return (await client.get('session', { session, cwd })).session
  } catch (error) {
    if (error instanceof HandshakeError && error.code === 'SESSION_AMBIGUOUS') return undefined
    throw error
  }
}

async function savedSessions(client: Client, cwd: string): Promise<Catalogue> {
  let catalogue = await openCatalogue(client, cwd)
  // On first use, the session that is wanted may not have been saved yet.
  if (client.importing()) {
    await syncWithProgress(client)
    catalogue = await openCatalogue(client, cwd)
  }
  if (catalogue.size() > 0) return catalogue
  if (await hasArchived(client)) throw new HandshakeError('SESSION_NOT_FOUND', ALL_ARCHIVED, SEE_ARCHIVED)
  throw new HandshakeError(
    'SESSION_NOT_FOUND',
    'No sessions have been saved yet.',
    'Work in an agent as usual, or try `handshake demo`. `handshake --help` lists the commands.',
  )
}

/** Opens on the first page, and reads the others while the user looks. */
async function chooseSession(
  screen: Screen,
  client: Client,
  catalogue: Catalogue,
  preview: Preview,
  query?: string,
): Promise<SessionView | undefined> {
  const chosen = new AbortController()
  const search = textSearch(client, screen.refresh, chosen.signal)
  const choice = screen.choose(sessionMenu(catalogue, search, preview), query).finally(() => chosen.abort())
  while (!chosen.signal.aborted && !catalogue.complete()) {
    await catalogue.loadMore()
    screen.refresh()
  }
  return (await choice)?.thread
}
