// Bundles the page into dist/web, which the daemon serves.
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build } from 'esbuild'

/** Gives esbuild's metafile, for the licences. */
export async function buildWeb(root) {
  const outdir = join(root, 'dist', 'web')
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [
      { in: 'packages/daemon/web/main.tsx', out: 'app' },
      { in: 'packages/daemon/web/styles/index.css', out: 'app' },
      { in: 'packages/daemon/web/index.html', out: 'index' },
      { in: 'packages/daemon/web/icon.svg', out: 'icon' },
    ],
    loader: { '.html': 'copy', '.svg': 'copy' },
    outdir,
    bundle: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    minify: true,
    legalComments: 'none',
    write: false,
    metafile: true,
    logLevel: 'warning',
  })
  mkdirSync(outdir, { recursive: true })
  for (const { path, contents } of outputFiles) {
    const draft = `${path}.${process.pid}`
    writeFileSync(draft, contents)
    renameSync(draft, path)
  }
  return metafile
}
