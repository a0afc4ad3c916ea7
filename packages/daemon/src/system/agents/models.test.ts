import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { agents, requireAgent } from './index.ts'

function modelOf(agent, { files = {}, env = {}, options = '' } = {}) {
  const home = scratchFolder()
  for (const [path, content] of Object.entries(files))
    put(join(home, path), typeof content === 'string' ? content : JSON.stringify(content))
  const host = { env: { HOME: home, ...env }, cwd: join(home, 'app'), executable: join(home, 'bin', agent) }
  return requireAgent(agent).models.configured(host, options.split(' ').filter(Boolean))
}

function cases(agent, rows) {
  describe(agent, () => {
    test.for(rows)('%s', ([, given, window]) => expect(modelOf(agent, given).window).toBe(window))
  })
}

const claude = (settings, more) => ({ files: { '.claude/settings.json': settings }, ...more })
cases('claude-code', [
  ['the default model', {}, 1_000_000],
  ['a model in the settings', claude({ model: 'claude-sonnet-4-6' }), 200_000],
  ['its long variant', claude({ model: 'claude-sonnet-4-6[1m]' }), 1_000_000],
  ["the project's model", { files: { 'app/.claude/settings.local.json': { model: 'claude-opus-4-6' } } }, 200_000],
  ['a variable over the settings', claude({ model: 'opus' }, { env: { ANTHROPIC_MODEL: 'claude-opus-4-6' } }), 200_000],
  ['--model over a variable', { env: { ANTHROPIC_MODEL: 'claude-opus-4-6' }, options: '--model=opus' }, 1_000_000],
  ['the million turned off', { env: { CLAUDE_CODE_DISABLE_1M_CONTEXT: '1' } }, 200_000],
  ['a local model', claude({ model: 'qwen', env: { CLAUDE_CODE_MAX_CONTEXT_TOKENS: '65536' } }), 65_536],
  ['early compaction', claude({ autoCompactWindow: 150_000 }), 150_000],
  ['an alias for a model of unknown size', { env: { ANTHROPIC_DEFAULT_OPUS_MODEL: 'qwen' } }, undefined],
])

const codex = (toml, options, files) => ({ files: { '.codex/config.toml': toml, ...files }, options })
const catalogue = {
  models: [
    { slug: 'big', context_window: 500_000 },
    { slug: 'small', context_window: 20_000 },
  ],
}
cases('codex', [
  ['no settings', {}, undefined],
  ['a window in the settings', codex('model_context_window = 32768'), 31_129],
  ['-c over the settings', codex('model_context_window = 32768', '-c model_context_window=100_000'), 95_000],
  ['a profile in the file', codex('[profiles.local]\nmodel_context_window = 20000', '-p local'), 19_000],
  ['a profile of its own', codex('', '-p x', { '.codex/x.config.toml': 'model_context_window = 20000' }), 19_000],
  ['the cached catalogue', codex('model = "big"', '', { '.codex/models_cache.json': catalogue }), 475_000],
  ['-m in a catalogue', codex('model_catalog_json = "~/m.json"', '-m small', { 'm.json': catalogue }), 19_000],
  ['early compaction', codex('model_auto_compact_token_limit = 60000'), 60_000],
])

const limit = (context) => ({ limit: { context, output: 4000 } })
const acme = { acme: { models: { small: limit(32_768), big: limit(400_000), unsized: limit(0) } } }
const opencode = (config, options, files) => ({
  files: { '.config/opencode/opencode.json': { provider: acme, ...config }, ...files },
  options,
})
cases('opencode', [
  ['the configured model', opencode({ model: 'acme/small' }), 32_768],
  ['-m', opencode({ model: 'acme/small' }, '-m acme/big'), 400_000],
  ["the agent's model", opencode({ model: 'acme/big', agent: { build: { model: 'acme/small' } } }), 32_768],
  [
    "the project's model, among comments",
    opencode({ model: 'acme/big' }, '', { 'app/opencode.jsonc': '// ours\n{ "model": "acme/small", }' }),
    32_768,
  ],
  [
    'the model last used',
    opencode({}, '', { '.local/state/opencode/model.json': { recent: [{ providerID: 'acme', modelID: 'big' }] } }),
    400_000,
  ],
  ['the smallest, where none is chosen', opencode({}), 32_768],
  ['a window of 0', opencode({ model: 'acme/unsized' }), undefined],
  [
    'the catalogue',
    opencode({ model: 'acme/big', provider: {} }, '', { '.cache/opencode/models.json': acme }),
    400_000,
  ],
  ['the keys of 2.x', opencode({ model: 'acme/small#high', provider: undefined, providers: acme }), 32_768],
])

const kilo = (config, files) => ({ files: { '.config/kilo/kilo.json': { provider: acme, ...config }, ...files } })
cases('kilo', [
  ['the model of its agent `code`', kilo({ model: 'acme/big', agent: { code: { model: 'acme/small' } } }), 32_768],
  ["the project's model", kilo({ model: 'acme/big' }, { 'app/.kilo/kilo.jsonc': { model: 'acme/small' } }), 32_768],
  ["not OpenCode's model", opencode({ model: 'acme/small' }), undefined],
])

const PI_LIST = {
  'node_modules/@mariozechner/pi-ai/dist/models.generated.js':
    'id: "gpt-4",\nprovider: "openai",\ninput: ["text"],\ncost: {\ninput: 30,\n},\ncontextWindow: 8192,\nmaxTokens: 8192,',
}
const own = { models: [{ id: 'coder:7b', contextWindow: 32_768 }, { id: 'big', contextWindow: 400_000 }, { id: 'x' }] }
const pi = (defaultProvider, defaultModel, options, providers = { acme: own }) => ({
  files: {
    '.pi/agent/settings.json': { defaultProvider, defaultModel },
    '.pi/agent/models.json': { providers },
    ...PI_LIST,
  },
  options,
})
cases('pi', [
  ['the default model', pi('acme', 'coder:7b'), 32_768],
  ['a model that gives no window', pi('acme', 'x'), 128_000],
  ['--model with a provider and a thinking level', pi('acme', 'big', '--model acme/coder:7b:high'), 32_768],
  ['--model with part of a name', pi('acme', 'big', '--model coder'), 32_768],
  ['the smallest, where none is chosen', pi(), 32_768],
  ['a built-in model', pi('openai', 'gpt-4'), 8192],
  [
    'an override',
    pi('openai', 'gpt-4', '', { openai: { modelOverrides: { 'gpt-4': { contextWindow: 9000 } } } }),
    9000,
  ],
  ['a model that is listed nowhere', pi('openai', 'gpt-9'), undefined],
])

cases('gemini', [
  ['the default model', {}, 1_048_576],
  ['Gemma', { files: { '.gemini/settings.json': { model: { name: 'gemma-4-31b-it' } } } }, 256_000],
  ['-m over a variable', { env: { GEMINI_MODEL: 'gemma-4-31b-it' }, options: '-m flash' }, 1_048_576],
  ["a gateway's model", { env: { GEMINI_MODEL: 'qwen' } }, undefined],
])

cases('copilot', [
  ["one of GitHub's models", { files: { '.copilot/settings.json': { model: 'gpt-5.4' } } }, undefined],
  [
    'a provider of your own',
    { env: { COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '30000', COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '2000' } },
    32_000,
  ],
])

const hermes = (yaml, options) => ({
  files: {
    '.hermes/config.yaml': yaml,
    '.hermes/context_length_cache.yaml': 'context_lengths:\n  a@http://x/v1: 65536',
  },
  options,
})
cases('hermes', [
  ['a length in the settings', hermes('model:\n  default: a\n  context_length: 70000'), 70_000],
  ['a probed length', hermes('model: a'), 65_536],
  ['-m', hermes('model:\n  default: b\n  context_length: 900000', '-m a'), 65_536],
  ['neither', hermes('model: b'), undefined],
])

const qwen = (settings, more) => ({ files: { '.qwen/settings.json': settings }, ...more })
const small = { generationConfig: { contextWindowSize: 65_536 } }
cases('qwen', [
  ['a known name', qwen({ model: { name: 'qwen3-coder-plus' } }), 1_000_000],
  ['--model over the settings', qwen({ model: { name: 'coder-model' } }, { options: '-m Qwen/Qwen3-32B' }), 262_144],
  [
    'a listed model',
    qwen({ model: { name: 'qwen3' }, modelProviders: { openai: [{ id: 'qwen3', ...small }] } }),
    65_536,
  ],
  ['the general setting', qwen({ model: small }, { env: { OPENAI_MODEL: 'local' } }), 65_536],
  ['an unknown name', qwen({ model: { name: 'local' } }), undefined],
])

test.for(['{ [', '[1]', 'null', '{"model":7,"provider":{"a":3},"providers":{"a":null},"models":1,"env":[]}'])(
  'settings that hold %s count as none',
  (content) => {
    const paths = `.claude/settings.json .codex/config.toml .codex/models_cache.json .config/opencode/opencode.json
      .pi/agent/models.json .pi/agent/settings.json .gemini/settings.json .hermes/config.yaml .qwen/settings.json
      .copilot/settings.json`
    const files = Object.fromEntries(paths.split(/\s+/).map((path) => [path, content]))
    for (const { name } of agents) expect(modelOf(name, { files })).toEqual(modelOf(name))
  },
)
