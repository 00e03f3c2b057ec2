import { scope } from '../mixer/extension.js'
import { speakerLayout } from '../mixer/speaker-layout.js'
import { extrasFor } from '../mixer/voice-extras.js'

export function installExtension(): void {
  scope.earshotExtension = { extrasFor, speakerLayout }
}
