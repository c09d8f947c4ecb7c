import { action, Empty, Failure, FailureKind, route } from "toolcell/guest/sdk";

class Move {
  path!: string;
  /** The whole new path, with the name. */
  new_path!: string;
}

class Input {
  /** @minItems 1 @maxItems 100 */
  moves!: Move[];
}

// Sent once for each approved move. Without `overwrite: "F"` a server replaces what has the new name.
const move = route<Empty>("MOVE /{+moves.path}", {
  forEach: "{moves}",
  headers: { destination: "/{+moves.new_path}", overwrite: "F" },
});

action({ preview: [{ text: "Move or rename files" }] });

/** Move or rename files and folders, in order. It stops at the first that fails, and replaces nothing. */
export function run(input: Input): Empty {
  for (let index = 0; index < input.moves.length; index++) {
    const reply = move.at(index).fetch();
    // 207 reports that a part of a folder could not be moved.
    if (reply.ok && reply.status !== 207) continue;
    const message = `The server answered ${reply.status} for ${input.moves[index].path}. Moves made before it: ${index}.`;
    throw new Failure(FailureKind.Client, "not_moved", message);
  }
  return new Empty();
}
