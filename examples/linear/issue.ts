/** A route reads single braces as a reference, so GraphQL's own are doubled. */
export const ISSUE_FIELDS = "{{ identifier title url state {{ name }} }}";

class State {
  name!: string;
}

export class Issue {
  identifier!: string;
  title!: string;
  url!: string;
  state!: State;
}
