import { LevelInput, ScopeInput } from '../context/input.ts'
import { loadContext, viewContext } from '../context/load.ts'
import { renderLoaded } from '../context/render.ts'
import { checkoutContext, requireVersion } from '../context/save.ts'
import { resolveScope } from '../context/scope.ts'
import { versionsOf } from '../store/contexts.ts'
import { AbsolutePath, Count, operation } from './operation.ts'

const Request = ScopeInput.extend({ cwd: AbsolutePath.optional().describe('A directory of the project.') })

export const context = operation({
  method: 'GET',
  summary: "A project's context, with recent ledger entries",
  input: Request.extend({
    version: Count.optional().describe('Default: the live one.'),
    level: LevelInput,
    offset: Count.default(0).describe('Ledger entries to skip.'),
  }),
  run(app, { version, level, offset, ...request }) {
    const scope = resolveScope(app, request)
    const old = version === undefined ? undefined : viewContext(scope, requireVersion(app.db, scope, version))
    const loaded = { ...loadContext(app.db, scope, level, offset), ...old }
    return { context: loaded, text: renderLoaded(loaded) }
  },
})

export const contextHistory = operation({
  method: 'GET',
  summary: "The versions of a project's context, newest first",
  input: Request.extend({ limit: Count.max(1000).default(20), offset: Count.default(0) }),
  run(app, { limit, offset, ...request }) {
    const scope = resolveScope(app, request)
    return versionsOf(app.db, scope, { limit, offset }).map((version) => ({
      ...viewContext(scope, version),
      kind: version.kind,
      base_version: version.base,
    }))
  },
})

export const contextCheckout = operation({
  method: 'POST',
  summary: "Bring an old version of a project's context back as a new one",
  input: Request.extend({ version: Count }),
  run: (app, { version, ...request }) => checkoutContext(app.db, resolveScope(app, request), version),
})
