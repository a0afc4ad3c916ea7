// Fills the cache that `npm run test:agents` would otherwise fill first, so that CI can do it beside other work.
import { installAgents } from './harness/install.ts'

installAgents('pinned')
