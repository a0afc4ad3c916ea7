import { addServerLikeGemini, type Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  serverFiles: ['.gemini/settings.json'],
  skillFolders: ['.gemini/skills', '.agents/skills'],
  addServer: addServerLikeGemini,
}
