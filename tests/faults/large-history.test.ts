import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { handlesOf } from '../support/handles.ts'
import { eventually, sandbox } from '../support/sandbox.ts'

const FOLDERS = 1000
const FILES_EACH = 3

test.runIf(process.platform === 'linux')(
  'thousands of old transcripts and folders cost few descriptors and watches, and are still followed',
  async () => {
    const box = sandbox()
    const transcripts = Array.from({ length: FOLDERS * FILES_EACH }, (_, index) => {
      const transcript = claudeTranscript(box.home, join(box.home, `project${index % FOLDERS}`), { at: () => 1.7e12 })
      transcript.turn('ask', 'answer')
      return transcript
    })
    await box.json(['sync'])
    await eventually(() => expect(handlesOf(box.daemon().pid).watches).toBeGreaterThan(16))
    const { descriptors, watches } = await eventually(() => handlesOf(box.daemon().pid))
    expect(descriptors).toBeLessThan(100)
    expect(watches).toBeLessThan(100)

    transcripts[0].turn('again', 'answer')
    await box.json(['sync'])
    const sessions = await box.json(['list', '--limit', '5000'])
    expect(sessions.reduce((sum, { messageCount }) => sum + messageCount, 0)).toBe(2 * transcripts.length + 2)
  },
)
