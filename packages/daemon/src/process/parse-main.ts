import { parentPort, workerData } from 'node:worker_threads'
import { build } from '@handshake/core/build'
import { parseBatch } from '../history/capture/parse-batch.ts'
import type { ParseRequest } from '../history/capture/parse-thread.ts'
import { requireAgent } from '../system/agents/index.ts'

// An upgrade replaces this bundle under a running daemon.
if (workerData !== build.builtAt) throw new Error('The parsing thread is of another build than the daemon.')

parentPort?.on('message', ({ agent, readerState, lines }: ParseRequest) => {
  parentPort?.postMessage(parseBatch(requireAgent(agent), readerState, Buffer.from(lines)))
})
