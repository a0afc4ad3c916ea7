// What the bundles leave out, or load later than an import says.
import { readFileSync } from 'node:fs'

const exactly = (text) => new RegExp(`^${text.replaceAll('.', '\\.')}$`)

/** esbuild keeps all of Zod for an import of `z` by name, and only what is used for one of the namespace. */
export const leanZod = {
  name: 'lean-zod',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\/packages\/\w+\/src\/.*\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("import { z } from 'zod'", "import * as z from 'zod'"),
      loader: 'ts',
    })),
}

/** Commander loads node:child_process for subcommands that are programs, and Handshake has none. */
export const leanCommander = {
  name: 'lean-commander',
  setup: (bundler) =>
    bundler.onLoad({ filter: /\/commander\/lib\/command\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace("require('node:child_process')", 'undefined'),
    })),
}

/** Fastify brings JSON Schema, TLS and a test client. Handshake checks requests with Zod, and speaks plain HTTP. */
export const leanFastify = {
  name: 'lean-fastify',
  setup(bundler) {
    const filter = /^(@fastify\/(ajv|fast-json-stringify)-compiler|light-my-request|node:https|node:http2)$/
    bundler.onResolve({ filter }, ({ path, importer }) =>
      importer.includes('/node_modules/fastify/') ? { path, namespace: 'unused' } : undefined,
    )
    bundler.onLoad({ filter, namespace: 'unused' }, ({ path }) => ({
      contents: `module.exports = () => () => { throw new Error('The build leaves out ${path}.') }`,
    }))
  },
}

/**
 * Has each import in `bundles`, which maps a bundle's name to what imports it, load that bundle when one of its
 * exports is first read. Imports by name only: a default import would get the stand-in.
 */
export const separate = (bundles) => ({
  name: 'separate',
  setup(bundler) {
    for (const [name, specifier] of Object.entries(bundles))
      bundler.onResolve({ filter: exactly(specifier) }, () => ({
        path: name,
        namespace: 'separate',
        sideEffects: false,
      }))
    // The path also holds from bin/, where a bundle that has a code cache is run from.
    bundler.onResolve({ filter: /./, namespace: 'separate' }, ({ path }) => ({ path, external: true }))
    // esbuild copies a module's own properties as it imports it, and keeps its prototype.
    bundler.onLoad({ filter: /./, namespace: 'separate' }, ({ path }) => ({
      contents: `let loaded
        const get = (_, name) => name === '__esModule' || (loaded ??= require('../dist/${path}.cjs'))[name]
        module.exports = Object.create(new Proxy({}, { get }))`,
    }))
  },
})
