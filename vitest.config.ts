import { readdirSync, readFileSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { configDefaults, defineConfig } from 'vitest/config'
import { IS_LONG_RUN } from './tests/support/slice.ts'

/** The test files that have no more to do in a long run than in any other. */
function unslicedFiles(): string[] {
  return readdirSync('tests', { recursive: true, encoding: 'utf8' })
    .map((path) => join('tests', path))
    .filter((path) => path.endsWith('.test.ts') && !readFileSync(path, 'utf8').includes('/support/slice.ts'))
}

const exclude = [...configDefaults.exclude, ...(IS_LONG_RUN ? unslicedFiles() : [])]

const project = (name: string, include: string[], testTimeout: number) => ({
  test: { name, include, exclude, testTimeout, hookTimeout: testTimeout, setupFiles: ['tests/support/isolate.ts'] },
})

export default defineConfig({
  test: {
    // Vitest would leave a core free, but a test spends much of its time waiting for a daemon or an agent.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project('unit', ['packages/*/{src,web}/**/*.test.ts'], 60_000),
      project('system', ['tests/{system,page}/**/*.test.ts'], 120_000),
      project('faults', ['tests/faults/**/*.test.ts'], IS_LONG_RUN ? 1_800_000 : 600_000),
      project('agents', ['tests/agents/**/*.test.ts'], 600_000),
      project('install', ['tests/install/**/*.test.ts'], 120_000),
    ],
  },
})
