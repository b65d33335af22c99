/** The card that a key leads to. Rows are measured, since their length depends on the window. */
export function cardFor(
  key: string,
  cards: HTMLElement[],
  from: HTMLElement,
): HTMLElement | undefined {
  const index = cards.indexOf(from);
  switch (key) {
    case 'ArrowLeft':
      return cards[index - 1];
    case 'ArrowRight':
      return cards[index + 1];
    case 'ArrowUp':
      return inNextRow(cards.slice(0, index).reverse(), from);
    case 'ArrowDown':
      return inNextRow(cards.slice(index + 1), from);
    case 'Home':
      return cards[0];
    case 'End':
      return cards.at(-1);
  }
  return undefined;
}

function inNextRow(onward: HTMLElement[], from: HTMLElement): HTMLElement | undefined {
  const top = onward.find((card) => card.offsetTop !== from.offsetTop)?.offsetTop;
  const aside = (card: HTMLElement): number => Math.abs(card.offsetLeft - from.offsetLeft);
  return onward.filter((card) => card.offsetTop === top).sort((a, b) => aside(a) - aside(b))[0];
}
