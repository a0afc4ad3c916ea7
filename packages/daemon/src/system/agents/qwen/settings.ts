import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { z } from 'zod'
import { lenient, optionalFlag, optionalSize, optionalText } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'
import { qwenFolder } from './folders.ts'

const Generation = lenient(
  z.object({
    contextWindowSize: optionalSize,
    samplingParams: lenient(z.object({ max_tokens: optionalSize })),
    modalities: lenient(z.object({ image: optionalFlag })),
  }),
)
const Listed = z.array(z.object({ id: optionalText, generationConfig: Generation })).catch([])

const Settings = z.object({
  model: lenient(z.object({ name: optionalText, generationConfig: Generation })),
  modelProviders: lenient(z.record(z.string(), Listed)),
  context: lenient(z.object({ fileName: z.union([z.string(), z.array(z.string())]) })),
  security: lenient(
    z.object({
      auth: lenient(z.object({ selectedType: optionalText })),
      folderTrust: lenient(z.object({ enabled: optionalFlag })),
    }),
  ),
  advanced: lenient(z.object({ runtimeOutputDir: optionalText })),
})

/** The user's settings, then the project's. */
export function settingsAt({ env, cwd }: { env: Environment; cwd: string }): z.infer<typeof Settings>[] {
  return [qwenFolder(env), join(cwd, '.qwen')].map((folder) => settingsIn(join(folder, 'settings.json'), Settings))
}
