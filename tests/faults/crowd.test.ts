import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { eventually, sandbox } from '../support/sandbox.ts'

const TURNS = 5
const upTo = (length) => Array.from({ length }, (_, index) => index)

test('twenty agents that write at once are each saved whole, and once', async () => {
  const box = sandbox()
  await box.json(['sync'])
  const transcripts = upTo(20).map(() => claudeTranscript(box.home, box.project))
  await Promise.all(
    transcripts.map(async (transcript, agent) => {
      for (const turn of upTo(TURNS)) {
        transcript.turn(`ask ${agent}.${turn}`, `answer ${agent}.${turn}`)
        await box.run(['hook', 'claude'], { input: transcript.hook('Stop') })
      }
    }),
  )

  await eventually(async () => {
    const sessions = await box.json(['list', '--limit', '100'])
    expect(sessions.map(({ messageCount }) => messageCount)).toEqual(transcripts.map(() => 2 * TURNS))
  })
  for (const [agent, { id }] of transcripts.entries()) {
    const said = upTo(TURNS).flatMap((turn) => [`ask ${agent}.${turn}`, `answer ${agent}.${turn}`])
    expect(wordsOf((await box.json(['show', id])).messages)).toEqual(said)
  }
})
