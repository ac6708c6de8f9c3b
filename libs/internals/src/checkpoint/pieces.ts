/**
 * Each token's text. A token is decoded after those before it: alone, it may be only some of a character's bytes,
 * or lose its leading space.
 */
export function piecesOf(ids: readonly number[], decode: (ids: readonly number[]) => string): string[] {
  // Both are ends of whole characters. `shown` counts the characters from `context` on that earlier pieces have.
  let [context, settled, shown] = [0, 0, 0];
  return ids.map((_, index) => {
    const text = decode(ids.slice(context, index + 1));
    const isCut = text.endsWith('\ufffd') && index < ids.length - 1;
    const piece = text.slice(shown, isCut ? -1 : undefined);
    shown += piece.length;
    if (!isCut) {
      [context, settled] = [settled, index + 1];
      shown = decode(ids.slice(context, settled)).length;
    }
    return piece;
  });
}
