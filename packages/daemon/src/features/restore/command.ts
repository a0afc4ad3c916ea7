import { basename } from 'node:path'
import { CONTINUE_PROMPT } from '../../model/marks.ts'
import type { Version, Work } from '../../system/agents/runner.ts'
import { standaloneArguments, standaloneVariables, withVariables } from '../launch/standalone.ts'
import type { Move } from './move.ts'

/** The command that opens a session in the agent, or starts one on a prompt, in the way that the request asks. */
export async function commandOf(
  { request, agent, host }: Move,
  session: Pick<Work, 'nativeId' | 'prompt' | 'file'>,
): Promise<string[]> {
  const { env, executable } = host
  const version: Version = () => host.version().catch(() => undefined)

  const { headless, options } = request
  const prompt = request.continue || headless ? CONTINUE_PROMPT : undefined
  const wanted = { prompt, ...session, headless, options, env }
  const { work, variables } = (await agent.runner.adapt?.(wanted, version)) ?? { work: wanted }
  const args = agent.runner.workArguments(work)
  return withVariables({ ...(request.standalone && standaloneVariables(agent, args)), ...variables }, [
    basename(executable),
    ...(request.standalone ? await standaloneArguments(agent, args, env, version) : args),
  ])
}
