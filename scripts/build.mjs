// Bundles the workspace into dist/. Start-up is most of what a command costs, so each entry holds only what it needs.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { cacheOf, makeCache } from '../bin/code-cache.js'
import { buildWeb } from './build-web.mjs'
import { bundledLicences } from './licences.mjs'
import { mcpAnswers } from './mcp-answers.mjs'

const root = fileURLToPath(new URL('..', import.meta.url))
const dist = join(root, 'dist')
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
const BUILT_AT = '"__BUILT_AT__"'

/** Zod's translations are most of its size, and Handshake's messages are English. */
const englishZod = {
  name: 'english-zod',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\/zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js"',
    })),
}

const fromCli = createRequire(join(root, 'packages/cli/'))

/** What few runs need, by the name that imports it. A command loads these from bundles of their own. */
const SEPARATE = {
  chrono: 'chrono-node/en',
  relay: './daemon-relay.ts',
  prompts: '@clack/prompts',
  width: './width.ts',
}
const separate = (...names) => ({
  name: 'separate',
  setup(bundler) {
    // The path also holds from bin/, where a bundle that has a code cache is run from.
    for (const name of names)
      bundler.onResolve({ filter: new RegExp(`^${SEPARATE[name]}$`) }, () => ({
        path: `../dist/${name}.cjs`,
        external: true,
      }))
  },
})

/** Commander loads node:child_process for subcommands that are programs, and Handshake has none. */
const leanCommander = {
  name: 'lean-commander',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\/commander\/lib\/command\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("require('node:child_process')", 'undefined'),
    })),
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
  define: { HANDSHAKE_BUILD: `{"version":"${version}","builtAt":${BUILT_AT}}` },
  plugins: [englishZod, leanCommander, separate('chrono', 'relay')],
  // A bundle that runs from its code cache has no `import()`.
  supported: { 'dynamic-import': false },
  write: false,
  metafile: true,
  logLevel: 'warning',
}

const builds = await Promise.all([
  build({
    ...common,
    entryPoints: {
      hook: 'packages/hooks/src/client/main.ts',
      full: 'packages/cli/src/main.ts',
      chrono: fromCli.resolve(SEPARATE.chrono),
      relay: 'packages/cli/src/mcp/daemon-relay.ts',
      prompts: fromCli.resolve(SEPARATE.prompts),
      width: 'packages/cli/src/terminal/width.ts',
      daemon: 'packages/daemon/src/process/main.ts',
      relink: 'packages/daemon/src/process/relink-main.ts',
      parse: 'packages/daemon/src/process/parse-main.ts',
      job: 'packages/daemon/src/process/job-main.ts',
    },
  }),
  build({
    ...common,
    entryPoints: { quick: 'packages/cli/src/quick-main.ts' },
    plugins: [...common.plugins, separate('prompts', 'width')],
  }),
  // Three commands load most of the CLI's code, and bin/handshake.js gives those the full bundle.
  build({
    ...common,
    entryPoints: { cli: 'packages/cli/src/main.ts' },
    external: ['*/set-up.ts', '*/take-out.ts', '*/checkup.ts'],
  }),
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
for (const bundle of ['quick', 'cli', 'job'])
  if (!current || !existsSync(cacheOf(bundle))) replace(cacheOf(bundle), makeCache(bundle))
writeFileSync(hashFile, hash)

const page = await buildWeb(root)
const outputs = Object.assign({}, ...builds.map(({ metafile }) => metafile.outputs), page.outputs)
writeFileSync(join(dist, 'THIRD-PARTY-LICENSES.txt'), bundledLicences(root, { outputs }))
