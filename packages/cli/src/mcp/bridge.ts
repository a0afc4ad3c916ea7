import type { Environment } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import { stdout } from '../terminal/stdout.ts'
import type { Relay } from './daemon-relay.ts'
import { fixedAnswers } from './fixed-answers.ts'

/** Serves MCP on stdio. An agent waits for the tool list as it starts, so that waits neither for the daemon nor for the SDK. */
export async function bridge(home: Home, env: Environment, agent: string | undefined, cwd: string): Promise<void> {
  const answerTo = fixedAnswers()
  let loading: Promise<Relay> | undefined
  const relay = (): Promise<Relay> => {
    loading ??= import('./daemon-relay.ts').then(({ startRelay }) => startRelay(home, env, agent, cwd))
    return loading
  }

  for await (const line of linesOf(process.stdin.setEncoding('utf8'))) {
    const fixed = answerTo(line)
    if (!fixed) (await relay()).take(line)
    else if (fixed.answer) await new Promise((resolve) => stdout().write(`${fixed.answer}\n`, resolve))
    // Loaded now, because an upgrade may have replaced its file by the time of the first call.
    if (fixed?.method === 'tools/list') (await relay()).wakeDaemon()
  }
  if (loading) (await loading).close()
}

/** Not node:readline, which in later releases also splits at U+2028. */
async function* linesOf(input: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = ''
  for await (const piece of input) {
    const lines = piece.split('\n')
    lines[0] = rest + lines[0]
    rest = lines.pop() ?? ''
    yield* lines
  }
}
