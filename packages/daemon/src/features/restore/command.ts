import { CONTINUE_PROMPT } from '../../model/marks.ts'
import type { Work } from '../../system/agents/runner.ts'
import { standaloneArguments } from '../launch/standalone.ts'
import type { Move } from './move.ts'

/** The command that opens a session in the agent, or starts one on a prompt, in the way that the request asks. */
export async function commandOf(
  { request, agent, host: { env } }: Move,
  session: Pick<Work, 'nativeId' | 'prompt' | 'file'>,
): Promise<string[]> {
  const { headless, options } = request
  const prompt = request.continue || headless ? CONTINUE_PROMPT : undefined
  const args = agent.runner.workArguments({ prompt, ...session, headless, options, env })
  return [agent.executable, ...(request.standalone ? await standaloneArguments(agent, args, env) : args)]
}
