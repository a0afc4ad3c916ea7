import { readFileSync, rmSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { codex } from '../../packages/daemon/src/system/agents/codex/index.ts'
import { cappedSandbox, checksumOf, MB } from '../support/capped.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sliced } from '../support/slice.ts'

const onLinux = test.runIf(process.platform === 'linux')

/** Either is more than the daemon may hold. */
const TRANSCRIPT_MB = sliced({ slice: 320, full: 1024 })
const LOG = Array.from({ length: 1000 }, (_, n) => `src/module${n}.ts:${n * 7}: "step ${n ** 3}" passed\n`).join('')
const logOf = (bytes, ending) => LOG.repeat(Math.ceil(bytes / LOG.length)) + ending

async function restoredIntoCodex(box, id) {
  const { nativeId } = await box.json(['restore', id, '--agent', 'codex'])
  return readFileSync(codex.transcripts.find(box.env, nativeId).path, 'utf8')
}

onLinux(
  `a transcript of ${TRANSCRIPT_MB} MB is saved, listed, shown, restored and put back in bounded memory`,
  async () => {
    const box = cappedSandbox()
    const transcript = claudeTranscript(box.home, box.project)
    let turns = 0
    transcript.raw('')
    for (; statSync(transcript.path).size < TRANSCRIPT_MB * MB; turns++) {
      transcript.prompt(`ask ${turns}.`)
      transcript.tool('Bash', { command: `make ${turns}` }, logOf(100_000, `made ${turns}`))
      transcript.reply(`answer ${turns}.`)
    }
    await box.start()
    await box.json(['sync'])
    expect(await box.json(['list'])).toMatchObject([{ messageCount: 4 * turns }])
    const { stdout } = await box.run(['show', transcript.id])
    expect(stdout.match(/answer \d+\./g)).toHaveLength(turns)
    expect(await restoredIntoCodex(box, transcript.id)).toContain(`answer ${turns - 1}.`)

    const checksum = await checksumOf(transcript.path)
    rmSync(transcript.path)
    await box.json(['restore', transcript.id, '--agent', 'claude'])
    expect(await checksumOf(transcript.path)).toBe(checksum)
    rmSync(transcript.path)
    expect(box.peakMb()).toBeLessThan(300)
  },
)

onLinux.for([
  ['a tool output', (transcript, text) => transcript.tool('Bash', { command: 'make' }, text)],
  ['a prompt', (transcript, text) => transcript.prompt(text)],
])('a line of 50 MB with %s is saved, shown whole and restored in bounded memory', async ([, write]) => {
  const box = cappedSandbox()
  const transcript = claudeTranscript(box.home, box.project)
  const text = logOf(50 * MB, 'the very end')
  transcript.turn('before', 'yes')
  write(transcript, text)
  transcript.turn('after', 'done')
  await box.start()
  await box.json(['sync'])
  expect(await box.json(['list'])).toMatchObject([{ title: 'before' }])
  const { messages } = await box.json(['show', transcript.id])
  expect(messages.some(({ parts: [part] }) => (part.text ?? part.output) === text)).toBe(true)
  const copy = await restoredIntoCodex(box, transcript.id)
  expect(copy).toContain('the very end')
  expect(copy.length).toBeLessThan(2 * MB)
  expect(box.peakMb()).toBeLessThan(650)
})
