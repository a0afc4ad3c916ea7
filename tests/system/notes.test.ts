import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { PATIENT_HOOK } from '../support/hook-timing.ts'
import { overHttp, overStdio } from '../support/mcp-client.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const Saved = z.object({ path: z.string() })

/** Oldest first. */
const PLANTED = [
  'Keep sessions in cookies',
  'Which issuer signs the tokens?',
  'Tokens last an hour',
  'Use JWT in place of cookies',
  'The issuer is Auth0',
  'Rotate the signing keys',
  'Logout still flakes',
  'Refresh tokens live in Redis',
  'Ask Ann about the audience',
  'Login is ready for review',
] as const

test('ten notes from two sessions and every door reach every reader, once each and newest first', async () => {
  const box = sandbox()
  for (const name of ['claude', 'codex']) box.program(name)
  const [first, second] = [claudeTranscript(box.home, box.project), claudeTranscript(box.home, box.project)]
  first.turn('fix login', 'Half done.')
  second.turn('look at the tokens', 'Looked.')
  const [{ client, call }, http] = [await overStdio(box), await overHttp(box)]
  await box.json(['sync'])

  const topic = { session_id: first.id, topic: 'auth', decisions: PLANTED[0], blockers: PLANTED[1] }
  const { path } = Saved.parse((await call('checkpoint_session', topic)).data)
  await box.json(['checkpoint', first.id, '--decision', PLANTED[2]])
  await call('session_save_handoff', { key_context: PLANTED[3] })
  await call('append_journal', { session: second.id, entry: PLANTED[4] })
  await http.call('session_save_handoff', { project: box.project, open_todos: [PLANTED[5]] })
  await call('session_save_handoff', { role: 'qa', last_summary: PLANTED[6] })
  await call('session_save_ledger', { summary: PLANTED[7], decisions: [PLANTED[7]] })
  put(path, readFileSync(path, 'utf8').replace(`- ${PLANTED[1]}`, `$&\n- ${PLANTED[8]}`))
  await call('mark_complete', { session: second.id, summary: PLANTED[9] })

  const start = claudeTranscript(box.home, box.project).hook('SessionStart', { source: 'startup' })
  const hint = await box.run(['hook', 'claude'], { input: start, env: PATIENT_HOOK })
  const { nativeId } = await box.json(['restore', first.id, '--agent', 'codex'])
  await box.json(['restore', first.id, '--agent', 'codex', '--brief'])
  const [saved] = await box.json(['handoff-ls'])
  const readers = {
    hint: JSON.parse(hint.stdout).hookSpecificOutput.additionalContext,
    handoff: (await box.run(['handoff', first.id])).stdout,
    context: (await box.run(['context'])).stdout,
    closingNote: wordsOf((await box.json(['show', nativeId])).messages).join(),
    brief: readFileSync(saved.path, 'utf8'),
    copy: (await box.run(['handoff', nativeId])).stdout,
    resume_handoff: (await call('resume_handoff')).text,
    generate_brief: (await call('generate_brief', { title: first.id })).text,
    restore_session: (await call('restore_session', { title: first.id })).text,
    session_load_context: (await call('session_load_context')).text,
    resume_session: JSON.stringify(await client.getPrompt({ name: 'resume_session' })),
    resource: JSON.stringify(await client.readResource({ uri: 'memory://app/handoff' })),
  }
  for (const [reader, text] of Object.entries(readers)) {
    const seen = PLANTED.filter((note) => text.includes(note)).sort((a, b) => text.indexOf(b) - text.indexOf(a))
    // The first two were saved together.
    expect([...seen.slice(0, 2).sort(), ...seen.slice(2)], reader).toEqual(PLANTED)
    for (const note of [PLANTED[0], PLANTED[9]]) expect(text.split(note), reader).toHaveLength(2)
    expect(text, reader).toMatch(/\(journal, by mcp, .*(just now|ago)\)\W+The issuer is Auth0/)
  }

  await box.json(['journal', nativeId, '--append', 'Written in the copy'])
  expect(await box.json(['journal', first.id])).toMatchObject([{ text: 'Written in the copy' }])
})
