import { Span } from "../bytes";

/** The JSON of one of a call's arguments, in a list of them all. `name` is the number of a text. */
export class Argument extends Span {
  constructor(
    start: usize,
    end: usize,
    public name: u32,
    readonly earlier: Argument | null,
  ) {
    super(start, end);
  }
}
