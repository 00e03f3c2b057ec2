// Inlined in the Howler entry.
import { registerMixer } from './processor.js'

registerMixer()
