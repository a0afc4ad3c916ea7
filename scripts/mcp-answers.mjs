// The answers that `handshake mcp` gives without the daemon, recorded from the daemon's own server.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { compileFunction } from 'node:vm'
import { build } from 'esbuild'

export async function mcpAnswers(options) {
  const { outputFiles } = await build({
    ...options,
    entryPoints: ['packages/daemon/src/api/mcp/record-answers.ts'],
    legalComments: 'none',
  })
  const [module, file] = [{}, join(options.outdir, 'record-answers.cjs')]
  compileFunction(outputFiles[0].text, ['module', 'require', '__filename'])(module, createRequire(file), file)
  return JSON.stringify(await module.exports.recordAnswers())
}
