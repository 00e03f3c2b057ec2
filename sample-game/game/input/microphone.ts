// The microphone, as a sound for Earshot and a level for the rules.
import { loadSound, unloadSound } from 'bitecs-earshot'
import { Howler } from 'howler'
import type { Game } from '../rules/state.js'

/** A shout is about this far under full scale. */
const SHOUT_DB = -14

export interface Microphone {
  /** 0 is a shout. */
  levelDb(): number
  close(): void
}

/** Rejects if the player refuses, or has none. Nothing is recorded, and nothing leaves the page. */
export async function openMicrophone(game: Game): Promise<Microphone> {
  // Automatic gain would make a whisper as loud as a shout. Echo cancellation keeps the game's own sound out.
  const stream = await navigator.mediaDevices.getUserMedia({ audio: { autoGainControl: false, echoCancellation: true } })
  const stop = (): void => stream.getTracks().forEach((track) => track.stop())
  game.microphone = await loadSound(game.audio, stream).catch((error) => {
    stop()
    throw error
  })
  const source = Howler.ctx.createMediaStreamSource(stream), analyser = new AnalyserNode(Howler.ctx)
  const samples = new Float32Array(analyser.fftSize)
  source.connect(analyser)
  return {
    levelDb() {
      analyser.getFloatTimeDomainData(samples)
      return 10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length) - SHOUT_DB
    },
    close() {
      unloadSound(game.audio, game.microphone)
      game.microphone = 0
      source.disconnect()
      stop()
    },
  }
}
