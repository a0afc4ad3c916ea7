import { render } from 'preact'
import { keepKey } from './data/key.ts'
import { App } from './shell/app.tsx'

keepKey()
render(<App />, document.body)
