import type { Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  skillFolders: ['.pi/skills', '.agents/skills'],
}
