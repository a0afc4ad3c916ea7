import { defineConfig } from 'vitest/config'

const project = (name: string, include: string[], testTimeout: number, retry = 0) => ({
  test: { name, include, retry, testTimeout, hookTimeout: testTimeout, setupFiles: ['tests/support/isolate.ts'] },
})

export default defineConfig({
  test: {
    projects: [
      project('unit', ['packages/*/{src,web}/**/*.test.ts'], 60_000),
      project('system', ['tests/{system,page}/**/*.test.ts'], 120_000),
      project('faults', ['tests/faults/**/*.test.ts'], 900_000),
      // The agents' own screens take input before they are ready, so a busy machine can lose a key. Vitest marks a retry.
      project('agents', ['tests/agents/**/*.test.ts'], 600_000, 1),
      project('install', ['tests/install/**/*.test.ts'], 120_000),
    ],
  },
})
