import { expect, onTestFinished } from 'vitest'
import { z } from 'zod'
import { recordedDaemon } from '../../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../../packages/core/src/home.ts'
import { endProcess, eventually, HANDSHAKE, runProgram } from '../../support/sandbox.ts'
import { agentOf, type Driver } from '../drivers/driver.ts'
import type { Entry, Prompt } from '../model/dialect.ts'
import { openWorkbench, type Workbench } from './workbench.ts'

const listed = z.looseObject({ id: z.string(), agent: z.string(), nativeId: z.string(), status: z.string() })
const restored = z.looseObject({ nativeId: z.string(), cwd: z.string(), command: z.array(z.string()) })
const diagnosis = z.object({ agents: z.array(z.looseObject({ name: z.string() })) })

/** What a model was sent, as one text for each kind of entry, and as a whole. */
export type Received = Record<Entry['kind'] | 'all', string>

export type Desk = Awaited<ReturnType<typeof openDesk>>

/** A workbench with the built Handshake on it, and the steps that a user takes there. */
export async function openDesk(projectName?: string) {
  const bench = await openWorkbench(projectName)

  async function handshake(...args: string[]): Promise<string> {
    const result = await runProgram(process.execPath, [HANDSHAKE, ...args], { cwd: bench.project, env: bench.env })
    expect(result.code, result.stdout + result.stderr).toBe(0)
    return result.stdout
  }
  const json = async <T>(shape: z.ZodType<T>, ...args: string[]) =>
    shape.parse(JSON.parse(await handshake(...args, '--json')))
  function restore<T>(shape: z.ZodType<T>, id: string, target: Driver, ...flags: string[]): Promise<T> {
    bench.use(target)
    return json(shape, 'restore', id, '--agent', agentOf(target), ...flags)
  }
  const list = () => json(z.array(listed), 'list')

  return {
    ...bench,
    handshake,
    list,
    setUp: () => handshake('setup', '--yes', '--no-service'),
    restore: (id: string, target: Driver) => restore(restored, id, target),
    briefCommand: async (id: string, target: Driver) =>
      (await restore(restored.pick({ command: true }), id, target, '--brief')).command,
    doctor: async (driver: Driver) =>
      (await json(diagnosis, 'doctor')).agents.find(({ name }) => name === agentOf(driver)),
    /** Waits until Handshake has, unasked, saved a session as far as these words. */
    saved: (nativeId: string, words: string) =>
      eventually(async () => {
        expect(await handshake('show', nativeId, '--json')).toContain(words)
        return listed.parse((await list()).find((session) => session.nativeId === nativeId))
      }),
    carryOn: (driver: Driver, nativeId: string, prompt = 'Please carry on') => carryOn(bench, driver, nativeId, prompt),
    async close() {
      bench.model.close()
      await endProcess(recordedDaemon(locateHome(bench.env))?.pid)
    },
  }
}

/** A desk that closes with the test. */
export async function deskForTest(projectName?: string): Promise<Desk> {
  const desk = await openDesk(projectName)
  onTestFinished(desk.close)
  return desk
}

/** Resumes a session headless, checks that the user's own model accepted it and answered, and gives what it was sent. */
async function carryOn({ model, run }: Workbench, driver: Driver, nativeId: string, prompt: string): Promise<Received> {
  const reply = `Answer ${model.prompts.length}.`
  const since = model.prompts.length
  model.script.on(prompt, { say: reply })
  const { code, output } = await run(driver, driver.resume(nativeId, prompt))
  expect(model.refusals.splice(0)).toEqual([])
  expect({ code, output }).toEqual({ code: 0, output: expect.stringContaining(reply) })

  const sent = model.prompts.slice(since).findLast(({ offersTools }) => offersTools)
  expect(sent?.model).toBe(driver.model)
  return receivedIn(sent)
}

export function receivedIn(sent?: Prompt): Received {
  const textOf = (wanted?: Entry['kind']) =>
    (sent?.entries ?? []).flatMap(({ kind, text }) => (!wanted || kind === wanted ? text : [])).join('\n')
  return {
    all: textOf(),
    system: textOf('system'),
    user: textOf('user'),
    assistant: textOf('assistant'),
    reasoning: textOf('reasoning'),
    call: textOf('call'),
    result: textOf('result'),
    image: textOf('image'),
  }
}
