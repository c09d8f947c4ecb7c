// The build reads calls to these from the source, and replaces them. They exist only as types, for editors.
import type { Route } from "./http/route";
import type { ActionOptions, PackageOptions, RouteOptions, Rule } from "./options";
import type { Service } from "./service";

declare global {
  // The compiler's own declarations give numbers no methods.
  interface Object {
    toString(radix?: number): string;
  }
  function __alloc(size: usize): usize;
  function __realloc(block: usize, size: usize): usize;
  function __new(size: usize, classId: u32): usize;
  function __renew(object: usize, size: usize): usize;
}

/** Declares what holds for the whole package. Call it once, in package.ts. */
export declare function definePackage(options: PackageOptions): void;

/** Declares what `run` in the same file does not show. `routes` are those that its code does not name. */
export declare function action(options: ActionOptions & { routes?: object[] }): void;

/** A request that an action may make, such as `route<File>("GET /files/{file_id}")`. */
export declare function route<Reply>(methodAndPath: string, options?: RouteOptions): Route<Reply>;

/** A host service that an action may call. */
export declare function service<Params, Result>(
  alias: string,
  settings?: { [name: string]: Rule },
): Service<Params, Result>;
