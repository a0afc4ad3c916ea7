// Bundles the workspace into dist/. Start-up is most of what a command costs, so each entry holds only what it needs.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { cacheOf, makeCache } from '../bin/code-cache.js'
import { buildWeb } from './build-web.mjs'
import { leanCommander, leanFastify, leanZod, separate } from './bundle-plugins.mjs'
import { bundledLicences } from './licences.mjs'
import { mcpAnswers } from './mcp-answers.mjs'

const root = fileURLToPath(new URL('..', import.meta.url))
const dist = join(root, 'dist')
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const QUICK = 'packages/cli/src/quick'
const BUILT_AT = '"__BUILT_AT__"'

/** What few runs need, by the name of its own bundle and by what imports it. */
const FOR_COMMANDS = { chrono: 'chrono-node/en', relay: './daemon-relay.ts' }
const FOR_TERMINALS = { prompts: '@clack/prompts', width: './width.ts' }
/** Nothing that saving needs, since an upgrade may remove these files under a running daemon. */
const FOR_DAEMON = {
  age: 'age-encryption',
  diff: 'diff',
  marked: 'marked',
  'mcp-server': '@modelcontextprotocol/server',
  yaml: 'yaml',
}

/** esbuild leaves regular expressions as they are, and one wide character doubles the memory that V8 keeps a source in. */
const asAscii = (code) =>
  code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

const common = {
  absWorkingDir: root,
  outdir: dist,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  mainFields: ['module', 'main'],
  external: ['better-sqlite3'],
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  legalComments: 'external',
  banner: { js: '"use strict";' },
  define: { HANDSHAKE_VERSION: JSON.stringify(version), HANDSHAKE_BUILT_AT: BUILT_AT },
  plugins: [leanZod, leanCommander, leanFastify],
  // A bundle that runs from its code cache has no `import()`.
  supported: { 'dynamic-import': false },
  write: false,
  metafile: true,
  logLevel: 'warning',
}

const bundle = (entryPoints, apart, options) =>
  build({ ...common, entryPoints, plugins: [...common.plugins, separate(apart)], ...options })
const inDaemon = (file) => `packages/daemon/src/process/${file}`
const quick = Object.fromEntries(
  readdirSync(join(root, QUICK)).map((file) => [`quick-${basename(file, '.ts')}`, join(QUICK, file)]),
)

const builds = await Promise.all([
  bundle({ hook: 'packages/hooks/src/client/main.ts', full: 'packages/cli/src/main.ts' }, FOR_COMMANDS),
  bundle(quick, { ...FOR_COMMANDS, ...FOR_TERMINALS }),
  // Three commands load most of the CLI's code, and bin/handshake.js gives those the full bundle.
  bundle({ cli: 'packages/cli/src/main.ts' }, FOR_COMMANDS, {
    external: ['*/set-up.ts', '*/take-out.ts', '*/checkup.ts'],
  }),
  bundle({ daemon: inDaemon('main.ts'), relink: inDaemon('relink-main.ts') }, { serve: './serve.ts' }),
  bundle({ serve: inDaemon('serve.ts'), parse: inDaemon('parse-main.ts'), job: inDaemon('job-main.ts') }, FOR_DAEMON),
  bundle(
    {
      ...FOR_COMMANDS,
      ...FOR_TERMINALS,
      ...FOR_DAEMON,
      relay: 'packages/cli/src/mcp/daemon-relay.ts',
      width: 'packages/cli/src/terminal/width.ts',
    },
    {},
    { nodePaths: ['cli', 'daemon'].map((name) => join(root, 'packages', name, 'node_modules')) },
  ),
])
const outputFiles = builds.flatMap((each) => each.outputFiles)

// A new build time restarts the running daemon, so an unchanged build keeps the old one.
const hash = outputFiles.reduce((sum, file) => sum.update(file.contents), createHash('sha256')).digest('hex')
const answersFile = join(dist, 'mcp-answers.json')
const hashFile = join(dist, '.hash')
const current =
  [hashFile, ...outputFiles.map(({ path }) => path)].every(existsSync) && readFileSync(hashFile, 'utf8') === hash

function replace(path, content) {
  const draft = `${path}.${process.pid}`
  writeFileSync(draft, content)
  renameSync(draft, path)
}

if (!current) {
  mkdirSync(dist, { recursive: true })
  const builtAt = String(Date.now())
  for (const { path, text } of outputFiles)
    replace(path, path.endsWith('.cjs') ? asAscii(text.replaceAll(BUILT_AT, builtAt)) : text)
}
if (!current || !existsSync(answersFile)) replace(answersFile, await mcpAnswers(common))
for (const name of [...Object.keys(quick), 'cli', 'job'])
  if (!current || !existsSync(cacheOf(name))) replace(cacheOf(name), makeCache(name))
writeFileSync(hashFile, hash)

// What an earlier build left of a bundle that is no more would go into the package.
const bundleOf = (file) => basename(file).split('.')[0]
const bundles = new Set(outputFiles.map(({ path }) => bundleOf(path)))
for (const file of readdirSync(dist))
  if (/\.(cjs|cache|LEGAL\.txt)$/.test(file) && !bundles.has(bundleOf(file))) rmSync(join(dist, file), { force: true })

const page = await buildWeb(root)
const outputs = Object.assign({}, ...builds.map(({ metafile }) => metafile.outputs), page.outputs)
writeFileSync(join(dist, 'THIRD-PARTY-LICENSES.txt'), bundledLicences(root, { outputs }))
