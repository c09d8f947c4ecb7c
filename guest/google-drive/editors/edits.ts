// Find and replace, for Docs and Slides. Google does the replacing, so that a route can tie it to the approved edits.
// The same edits are first made on a copy here, to count the matches and to see which styles Google would lose.
import { Response, stringify } from "toolcell/guest/sdk";
import { gapsBetween } from "./align";
import { checkCharacters, findText, Match } from "./find";
import { Batch, Members, members } from "./members";
import { mendStyles, Passage, Run, Segment } from "./passage";
import { failed } from "./replies";

export class Edit {
  /** Exact plain text in one paragraph. @minLength 1 */
  find!: string;
  replace!: string;
  /** Every match. Otherwise there must be just one. */
  all: bool = false;
}

export class Edited {
  /** How many matches were replaced. */
  replaced!: i32;
}

class Count {
  occurrencesChanged: i32 = 0;
}

class Replacement {
  replaceAllText: Count | null = null;
}

class Replies {
  replies!: Replacement[];
}

/** A passage that has been edited. Google gives a whole replacement the style of the first character that it replaces. */
class Draft {
  readonly oldLength: i32;
  wanted: Run[];
  given: Run[];

  constructor(passage: Passage) {
    this.oldLength = passage.text.length;
    this.wanted = passage.runByCharacter();
    this.given = passage.runByCharacter();
  }
}

export class Editing {
  readonly batch: Batch = new Batch();
  private drafts: Map<Passage, Draft> = new Map<Passage, Draft>();
  replaced: i32 = 0;

  constructor(private passages: Passage[]) {}

  /** Each edit meets the text that the ones before it left. Gives its request, and the pages or tabs that it changes. */
  add(edit: Edit, containers: string[]): Members {
    checkCharacters(edit.replace);
    const matches = findText(this.passages, edit.find, edit.all, 'Give more of the text, or set "all".');
    for (let index = matches.length - 1; index >= 0; index--) {
      const container = matches[index].passage.segment.container;
      if (!containers.includes(container)) containers.push(container);
      this.replace(matches[index], edit);
    }
    this.replaced += matches.length;
    const text = members().text("text", edit.find).flag("matchCase", true);
    return members().object("containsText", text).text("replaceText", edit.replace);
  }

  /** Adds the requests that keep the style of all that the edits left as it was. */
  finish(): Batch {
    let segment: Segment | null = null;
    let shift = 0;
    for (let index = 0; index < this.passages.length; index++) {
      const passage = this.passages[index];
      if (!this.drafts.has(passage)) continue;
      const draft = this.drafts.get(passage);
      if (passage.segment !== segment) shift = 0;
      segment = passage.segment;
      refuseLinkChange(draft);
      mendStyles(
        this.batch,
        passage.segment,
        passage.start + shift,
        draft.wanted,
        changetype<(Run | null)[]>(draft.given),
      );
      shift += passage.text.length - draft.oldLength;
    }
    return this.batch;
  }

  /** Holds Google's count to ours. */
  resultOf(response: Response): Edited {
    const replies = response.json<Replies>().replies;
    let replaced = 0;
    for (let index = 0; index < replies.length; index++) {
      const count = replies[index].replaceAllText;
      if (count) replaced += count.occurrencesChanged;
    }
    if (replaced === this.replaced) return { replaced };
    const counts = `${stringify(replaced)} matches, not ${stringify(this.replaced)}`;
    throw failed("outcome_unknown", `Google replaced ${counts}. Read the file to see what changed.`);
  }

  private replace(match: Match, edit: Edit): void {
    const passage = match.passage;
    if (!this.drafts.has(passage)) this.drafts.set(passage, new Draft(passage));
    const draft = this.drafts.get(passage);
    const end = match.at + edit.find.length;
    const old = draft.wanted.slice(match.at, end);
    refuseSuggested(old);
    const wanted = stylesAfter(edit, old);
    const given = wanted.slice(0).fill(draft.given[match.at]);
    draft.wanted = draft.wanted.slice(0, match.at).concat(wanted).concat(draft.wanted.slice(end));
    draft.given = draft.given.slice(0, match.at).concat(given).concat(draft.given.slice(end));
    passage.text = passage.text.substring(0, match.at) + edit.replace + passage.text.substring(end);
  }
}

/** What stays keeps its style. New text takes that of what it replaces, word for word if it can, or else of the text before. */
function stylesAfter(edit: Edit, old: Run[]): Run[] {
  const gaps = gapsBetween(edit.find, edit.replace);
  let styles: Run[] = [];
  let done = 0;
  for (let index = 0; index < gaps.length; index++) {
    const gap = gaps[index];
    styles = styles.concat(old.slice(done, gap.from));
    const oldWords = edit.find.substring(gap.from, gap.to).split(" ");
    const newWords = edit.replace.substring(gap.start, gap.end).split(" ");
    let from = gap.from;
    for (let word = 0; word < newWords.length; word++) {
      const isPaired = oldWords.length === newWords.length;
      const replaced = isPaired ? oldWords[word].length : gap.to - gap.from;
      const style = old[replaced > 0 ? from : max(0, from - 1)];
      for (let left = newWords[word].length; left > 0; left--) styles.push(style);
      if (word + 1 < newWords.length) styles.push(isPaired ? old[from + replaced] : style);
      if (isPaired) from += replaced + 1;
    }
    done = gap.to;
  }
  return styles.concat(old.slice(done));
}

function refuseSuggested(runs: Run[]): void {
  if (!runs.some((run: Run): bool => run.isSuggested)) return;
  throw failed("text_is_suggested", "That text has a suggestion that nobody has accepted or rejected yet.");
}

function refuseLinkChange(draft: Draft): void {
  for (let index = 0; index < draft.wanted.length; index++) {
    const wanted = draft.wanted[index];
    const given = draft.given[index];
    if (wanted === given || !(wanted.isLink || given.isLink) || wanted.looksLike(given)) continue;
    throw failed("content_would_be_lost", "The edit would lose or spread a link. Find text inside it, or beside it.");
  }
}
