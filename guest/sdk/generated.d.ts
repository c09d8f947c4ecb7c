// The build writes this module for each package (host/authoring/build/emit/guest-code.ts).
import type { Span } from "./bytes";
import type { Draft } from "./http/draft";
import type { Response } from "./http/response";
import type { Encoder } from "./json/encoder";

export declare function shapeTable(): usize;
export declare function tableHasFloats(): bool;
export declare function textTable(): usize;
export declare function computeMember(getter: u32, object: usize, slot: usize): void;
/** The action's output, or null if the package has no such action. */
export declare function runAction(name: Span, params: Span): Span | null;
/** The members that the package adds to every output. */
export declare function writeExtraFields(encoder: Encoder): void;
export declare function fillRoute(route: i32, draft: Draft): void;
export declare function isError(response: Response): bool;
export declare function explainError(response: Response): string | null;
export declare function unauthorizedCode(): string;
