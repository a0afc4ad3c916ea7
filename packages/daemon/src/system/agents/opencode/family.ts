import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { equipmentOf } from './equipment.ts'
import { type Flavour, variable } from './flavour.ts'
import { callerId, hint } from './hint.ts'
import { installerOf } from './install.ts'
import { instructionsOf } from './instructions.ts'
import { at, createList, find, folders } from './locate.ts'
import { pull } from './pull.ts'
import { reader } from './read.ts'
import { runnerOf } from './runner.ts'
import { withServers } from './servers.ts'
import { strays } from './strays.ts'
import { tokens } from './tokens.ts'
import { writerOf } from './write.ts'

/** All that OpenCode and its forks have in common. */
export function familyMember(
  flavour: Flavour,
): Omit<Agent, 'aliases' | 'colour' | 'testedVersions' | 'models'> & Required<Pick<Agent, 'writer'>> {
  return {
    name: flavour.name,
    label: flavour.label,
    executable: flavour.name,
    variables: [
      ...['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'],
      ...['DB', 'DISABLE_CHANNEL_DB', 'CONFIG', 'CONFIG_DIR'].map((suffix) => variable(flavour, suffix)),
    ],
    transcripts: {
      list: createList(flavour),
      find: (env, nativeId) => find(flavour, env, nativeId),
      at: (env, path) => at(flavour, env, path),
      folders: (env, recent) => folders(flavour, env, recent),
      pull,
      strays: (env, search) => strays(flavour, env, search),
    },
    readerVersion: 4,
    reader: withTokens(reader, tokens),
    hint,
    awaitedHooks: ['session.started', 'session.resumed'],
    callerId,
    writer: writerOf(flavour),
    runner: runnerOf(flavour),
    installer: installerOf(flavour),
    instructions: instructionsOf(flavour),
    equipment: equipmentOf(flavour),
    withServers: (servers, { env }) => withServers(flavour, servers, env),
  }
}
