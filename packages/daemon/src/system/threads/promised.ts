// A promise cannot be sent to another thread, so a port on which its value will come goes in its place.
import { once } from 'node:events'
import { MessageChannel, MessagePort } from 'node:worker_threads'
import { isObject } from '@handshake/core/files'

/** For a value with promises among its own fields. One that rejects arrives as undefined. Transfer the `ports`. */
export function sendingPromises(value: unknown): { value: unknown; ports: MessagePort[] } {
  const ports: MessagePort[] = []
  function portFor(field: unknown): unknown {
    if (!(field instanceof Promise)) return field
    const { port1, port2 } = new MessageChannel()
    const send = (result?: unknown): void => port1.postMessage(result)
    field.then(send).catch(() => send())
    ports.push(port2)
    return port2
  }
  return { value: mapFields(value, portFor), ports }
}

export function receivingPromises(value: unknown): unknown {
  async function resultOn(port: MessagePort): Promise<unknown> {
    const [result] = await once(port, 'message')
    port.close()
    return result
  }
  return mapFields(value, (field) => (field instanceof MessagePort ? resultOn(field) : field))
}

function mapFields(value: unknown, change: (field: unknown) => unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([key, field]) => [key, change(field)])) : value
}
