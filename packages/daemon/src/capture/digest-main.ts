import { parentPort, workerData } from 'node:worker_threads'
import { build } from '@handshake/core/build'
import { requireAgent } from '../agents/index.ts'
import { digest } from './digest.ts'
import type { DigestRequest } from './digest-thread.ts'

// An upgrade replaces this bundle under a running daemon.
if (workerData !== build.builtAt) throw new Error('The digest thread is of another build than the daemon.')

parentPort?.on('message', ({ agent, readerState, lines }: DigestRequest) => {
  parentPort?.postMessage(digest(requireAgent(agent), readerState, Buffer.from(lines)))
})
