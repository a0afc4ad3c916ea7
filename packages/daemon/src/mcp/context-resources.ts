import { type McpServer, ResourceTemplate } from '@modelcontextprotocol/server'
import type { App } from '../app.ts'
import { LevelInput, ScopeInput } from '../context/input.ts'
import type { Level } from '../context/load.ts'
import type { ScopeRequest } from '../context/scope.ts'
import { toFailure } from '../http/failure.ts'
import { contextProjects } from '../store/contexts.ts'
import { present, presentFailure } from './reply.ts'
import type { Caller } from './tool.ts'
import { contextReply } from './tools/context.ts'

const RESOURCES_LISTED = 100
const MIME_TYPE = 'text/markdown'
const RESUME = "Tell me briefly where this project's work stands and what is open, then ask what to go on with."

/** The project's context as a prompt and as a resource. */
export function registerContext(server: McpServer, app: App, { cwd }: Pick<Caller, 'cwd'>): void {
  function read(request: ScopeRequest, level: Level): string {
    try {
      return present(contextReply(app, { ...request, cwd }, level))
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
    ({ level = 'standard', ...request }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `${read(request, level)}\n\n${RESUME}` } }],
    }),
  )

  const template = new ResourceTemplate('memory://{project}/handoff', {
    list: () => ({
      resources: contextProjects(app.db)
        .slice(0, RESOURCES_LISTED)
        .map((project) => ({ uri: `memory://${encodeURIComponent(project)}/handoff`, name: `Context of ${project}` })),
    }),
  })
  server.registerResource(
    'project-context',
    template,
    { description: "A project's shared context, by its name or percent-encoded path", mimeType: MIME_TYPE },
    ({ href }, { project }) => {
      const text = read(ScopeInput.parse({ project: decodeURIComponent(String(project)) }), 'standard')
      return { contents: [{ uri: href, mimeType: MIME_TYPE, text }] }
    },
  )
}
