import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { copyFileSync, linkSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { type Client, createClient } from '../packages/cli/src/client.ts'
import { readToken, recordedDaemon } from '../packages/core/src/daemon-process.ts'
import { type Home, locateHome } from '../packages/core/src/home.ts'
import { cleanEnvironment } from '../tests/support/scratch.ts'
import type { History, SessionFile } from './history/generate.ts'

const HANDSHAKE = fileURLToPath(new URL('../bin/handshake.js', import.meta.url))

/** A scratch home that holds the history, and the built `handshake` to run there. */
export interface Stage {
  history: History
  home: Home
  /** First on PATH, for stand-in programs. */
  bin: string
  /** Only `history.small` and `history.large` may be written to: the rest are links to the cache. */
  pathOf(file: SessionFile): string
  start(program: string, args: string[]): ChildProcessWithoutNullStreams
  /** These give stdout, and fail unless the program succeeds. */
  run(program: string, args: string[], input?: string): Promise<string>
  node(args: string[], input?: string): Promise<string>
  handshake(args: string[], input?: string): Promise<string>
  daemon(): { pid: number; api: Client }
  /** Stops the daemon and removes everything that it saved. */
  reset(): Promise<void>
  close(): Promise<void>
}

export function createStage(history: History): Stage {
  const root = realpathSync(mkdtempSync(`${history.folder}-home-`))
  const env = cleanEnvironment(root)
  const bin = join(root, 'bin')
  env.PATH = `${bin}:${env.PATH}`
  const home = locateHome(env)
  const pathOf = ({ path }: SessionFile): string => join(root, path)

  for (const file of history.files) {
    const [cached, path] = [join(history.folder, file.path), pathOf(file)]
    mkdirSync(dirname(path), { recursive: true })
    if (file === history.small || file === history.large) {
      const { atime, mtime } = statSync(cached)
      copyFileSync(cached, path)
      utimesSync(path, atime, mtime)
    } else linkSync(cached, path)
  }

  const start: Stage['start'] = (program, args) => spawn(program, args, { cwd: root, env })

  function run(program: string, args: string[], input = ''): Promise<string> {
    return new Promise((resolve, reject) => {
      const child = start(program, args)
      const output = { stdout: '', stderr: '' }
      for (const name of ['stdout', 'stderr'] as const) {
        child[name].setEncoding('utf8').on('data', (text) => {
          output[name] += text
        })
      }
      child.on('error', reject).on('close', (code) => {
        if (code === 0) resolve(output.stdout)
        else reject(new Error(`${program} ${args.join(' ')} failed:\n${output.stderr}`))
      })
      child.stdin.on('error', reject).end(input || undefined)
    })
  }
  const node = (args: string[], input?: string): Promise<string> => run(process.execPath, args, input)
  const handshake = (args: string[], input?: string): Promise<string> => node([HANDSHAKE, ...args], input)

  async function reset(): Promise<void> {
    if (recordedDaemon(home)) await handshake(['daemon', 'stop'])
    rmSync(home.root, { recursive: true, force: true })
  }

  return {
    history,
    home,
    bin,
    pathOf,
    start,
    run,
    node,
    handshake,
    reset,
    daemon() {
      const record = recordedDaemon(home)
      if (!record) throw new Error('The daemon is not running.')
      return { pid: record.pid, api: createClient(record.url, readToken(home)) }
    },
    async close() {
      await reset()
      rmSync(root, { recursive: true })
    },
  }
}
