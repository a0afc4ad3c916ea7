import type { Client } from './client.ts'

export const ALL_ARCHIVED = 'Every conversation is archived.'
export const SEE_ARCHIVED = '`handshake list --archived` shows them.'

export async function hasArchived(client: Client): Promise<boolean> {
  return (await client.get('sessions', { archived: true, threads: true, limit: 1 })).length > 0
}
