/**
 * Resolves when the process is told to stop: by Ctrl-C, by SIGTERM, or by SIGHUP when its terminal closes.
 * A second Ctrl-C or SIGTERM ends it at once. A second SIGHUP does not, since a closing terminal sends two.
 */
export function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => process.once("SIGTERM", resolve).once("SIGINT", resolve).on("SIGHUP", resolve));
}
