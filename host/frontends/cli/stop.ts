/** Resolves at Ctrl-C or SIGTERM. Only the first of each kind is caught, so a second one ends the process at once. */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve));
}
