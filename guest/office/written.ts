export class Written {
  /** What was written into the document. */
  text!: string;
}

export class Changed {
  /** The addresses of the cells that were changed. */
  cells!: string[];
}
