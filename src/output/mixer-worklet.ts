// Both of the mixer's scripts as one file, for a page that serves the worklet itself.
import { installExtension } from './worklet/install-extension.js'
import { registerMixer } from './worklet/processor.js'

installExtension()
registerMixer()
