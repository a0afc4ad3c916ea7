import { defineConfig } from 'vitest/config'

const project = (name: string, include: string[], testTimeout: number) => ({
  test: { name, include, testTimeout, hookTimeout: testTimeout, setupFiles: ['tests/support/isolate.ts'] },
})

export default defineConfig({
  test: {
    projects: [
      project('unit', ['packages/*/{src,web}/**/*.test.ts'], 60_000),
      project('system', ['tests/{system,page}/**/*.test.ts'], 120_000),
      project('agents', ['tests/agents/**/*.test.ts'], 600_000),
      project('install', ['tests/install/**/*.test.ts'], 120_000),
    ],
  },
})
