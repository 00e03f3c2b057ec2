import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { expect, it } from 'vitest'

it('runs the headless example in the docs, whose own assertions hold', async () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync('docs/headless.md', 'utf8'))
  expect(example).toContain('assert(')
  await mkdir('test/.generated', { recursive: true })
  await writeFile('test/.generated/headless.js', example)
  await import(resolve('test/.generated/headless.js'))
})

it('links only to pages and headings that exist', () => {
  const pages = ['README.md', ...readdirSync('docs').filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)]
  const anchorsOf = (path) => [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)]
    .map(([, heading]) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-'))
  const broken = pages.flatMap((page) => [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
    .filter(([, file, anchor]) => {
      const path = file ? resolve(dirname(page), file) : page
      return !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor))
    })
    .map(([link]) => `${page} ${link}`))
  expect(broken).toEqual([])
})
