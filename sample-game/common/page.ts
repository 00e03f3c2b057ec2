// Small tools for the page. Whatever comes from a file or a fault goes in as text, never as markup.
const MOST_MESSAGES = 3

export const byId = <Kind extends HTMLElement = HTMLElement>(id: string): Kind => document.getElementById(id) as Kind

export function closeButton(label: string, onclick: () => void): HTMLButtonElement {
  return Object.assign(document.createElement('button'), { textContent: '×', ariaLabel: label, onclick })
}

/** Writing the same text again would still cost a layout, and would undo a selection. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text
}

export function showMessage(problem: unknown): void {
  const text = problem instanceof Error ? problem.message : String(problem)
  const list = byId('messages')
  for (const old of [...list.children]) if (old.firstChild?.textContent === text) old.remove()
  if (list.children.length === MOST_MESSAGES) list.firstElementChild!.remove()
  const message = Object.assign(document.createElement('p'), { className: 'card' })
  message.append(text, closeButton('Dismiss', () => message.remove()))
  list.append(message)
}

export const clearMessages = (): void => byId('messages').replaceChildren()
