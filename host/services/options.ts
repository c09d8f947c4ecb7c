export interface NodeServiceOptions {
  /** The folders that file transfers may use. */
  readonly files: readonly string[];
  /** The state folder, which they never may. */
  readonly home: string | undefined;
}
