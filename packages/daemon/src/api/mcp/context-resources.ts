import { type McpServer, ResourceTemplate } from '@modelcontextprotocol/server'
import { LevelInput, ScopeInput } from '../../handoff/context/input.ts'
import type { Level } from '../../handoff/context/load.ts'
import type { ScopeRequest } from '../../handoff/context/scope.ts'
import type { Call } from '../operations/call.ts'
import { toFailure } from '../operations/failure.ts'
import { present, presentFailure } from './reply.ts'
import type { Caller } from './tool.ts'
import { contextReply } from './tools/context.ts'

const RESOURCES_LISTED = 100
const MIME_TYPE = 'text/markdown'
const RESUME = "Tell me briefly where this project's work stands and what is open, then ask what to go on with."

/** The project's context as a prompt and as a resource. */
export function registerContext(server: McpServer, call: Call, { cwd }: Pick<Caller, 'cwd'>): void {
  async function read(request: ScopeRequest, level: Level): Promise<string> {
    try {
      return present(await contextReply(call, { ...request, cwd, level }))
    } catch (error) {
      throw new Error(presentFailure(toFailure(error)), { cause: error })
    }
  }

  server.registerPrompt(
    'resume_session',
    {
      description: "Go on from the project's shared context",
      argsSchema: ScopeInput.extend({ level: LevelInput.optional() }),
    },
    async ({ level = 'standard', ...request }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `${await read(request, level)}\n\n${RESUME}` } }],
    }),
  )

  const template = new ResourceTemplate('memory://{project}/handoff', {
    list: async () => ({
      resources: (await call('context-projects', {}))
        .slice(0, RESOURCES_LISTED)
        .map((project) => ({ uri: `memory://${encodeURIComponent(project)}/handoff`, name: `Context of ${project}` })),
    }),
  })
  server.registerResource(
    'project-context',
    template,
    { description: "A project's shared context, by its name or percent-encoded path", mimeType: MIME_TYPE },
    async ({ href }, { project }) => {
      const text = await read(ScopeInput.parse({ project: decodeURIComponent(String(project)) }), 'standard')
      return { contents: [{ uri: href, mimeType: MIME_TYPE, text }] }
    },
  )
}
