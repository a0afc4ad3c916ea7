import { text as readAll } from 'node:stream/consumers'
import { HandshakeError } from '@handshake/core/errors'
import { InvalidArgumentError } from 'commander'
import { LANE_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { quoted } from '../lanes/screen.ts'
import { KEYS, LINES_SHOWN, reach, sendKeys, sendText } from '../lanes/send.ts'
import { STANDARD_STREAM } from '../standard-streams.ts'
import { clean } from '../terminal/clean.ts'

type Key = (typeof KEYS)[number]

export const send: Register = (program, { connect, env, terminal }) => {
  program
    .command('send')
    .description("answer a lane's agent")
    .argument('<session>', LANE_HELP)
    .argument('[text...]', 'a message, one letter or digit for a dialog, or - to read stdin')
    .option('--key <key>', `press a key instead; may be repeated: ${KEYS.join(', ')}`, keyList)
    .option('--json', 'print JSON')
    // A message may start with a dash.
    .allowUnknownOption()
    .action(async (session, words, { key: keys, json }) => {
      const typed = words.join(' ')
      const text = (typed === STANDARD_STREAM ? await readAll(process.stdin) : typed).trimEnd()
      if (Boolean(text) === Boolean(keys)) {
        const message = keys ? 'Text and --key cannot be sent together.' : 'There is nothing to send.'
        throw new HandshakeError('INVALID_REQUEST', message, 'Give either some text or --key.')
      }
      const target = await reach(await (await connect()).get('lane', { session }), env)
      const { submitted, screen } = await (keys ? sendKeys(target, keys) : sendText(target, text))

      const { name } = target
      if (json) return terminal.json({ name, submitted, screen: submitted ? null : screen.lines.join('\n') })
      const lane = `the lane ${terminal.paint('bold', name)}`
      if (submitted) return terminal.print(`Sent to ${lane}.`)
      const shown = clean(quoted(screen.lines, LINES_SHOWN))
      terminal.print(`Pressed ${keys?.join(', ') ?? text} in ${lane}.${shown && ` It now shows:${shown}`}`)
    })
}

function keyList(text: string, earlier: Key[] = []): Key[] {
  const key = KEYS.find((each) => each.toLowerCase() === text.toLowerCase())
  if (key) return [...earlier, key]
  throw new InvalidArgumentError(`Give one of ${KEYS.join(', ')}.`)
}
