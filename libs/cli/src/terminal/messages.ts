/** Tells the user something on standard error. A message may quote a file, so its control characters are dropped. */
export function tell(message: string): void {
  process.stderr.write(`${message.replace(/[^\P{Cc}\n]/gu, '\ufffd')}\n`);
}
