import { readFileSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { expect, it } from 'vitest'

it('runs the headless example in the docs, whose own assertions hold', async () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync('docs/headless.md', 'utf8'))
  expect(example).toContain('assert(')
  await mkdir('test/.generated', { recursive: true })
  await writeFile('test/.generated/headless.js', example)
  await import(resolve('test/.generated/headless.js'))
})
