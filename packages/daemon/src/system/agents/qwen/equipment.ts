import { addServerLikeGemini, type Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  serverFiles: ['.qwen/settings.json', '.mcp.json'],
  skillFolders: ['.qwen/skills', '.agents/skills'],
  addServer: addServerLikeGemini,
}
