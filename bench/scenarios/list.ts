import { againstNode } from '../floors.ts'
import type { Scenario } from './scenario.ts'

/** The least that any client in Node does: it sends the same request over a bare socket, and prints the answer. */
const BARE_REQUEST = `
  const [url, tokenFile] = process.argv.slice(1)
  const { host, hostname, port } = new URL(url)
  const token = require('node:fs').readFileSync(tokenFile, 'utf8').trim()
  const head = ['GET /api/v1/sessions?threads=true&limit=21 HTTP/1.0', 'host: ' + host, 'authorization: Bearer ' + token]
  require('node:net').connect(port, hostname)
    .once('data', (answer) => process.stdout.write(answer, () => process.exit(answer.includes(' 200 OK') ? 0 : 1)))
    .write(head.join('\\r\\n') + '\\r\\n\\r\\n')`

export const list: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  const bare = ['-e', BARE_REQUEST, stage.daemon().api.url, stage.home.token]
  return [
    { name: 'list', ...(await againstNode(stage, () => stage.handshake(['list']))), target: { times: 1.5 } },
    { name: 'list, its request alone', ...(await againstNode(stage, () => stage.node(bare))) },
  ]
}
