import type { Admitted } from "../../core/egress/admission.ts";
import { FormulaCheck } from "../../core/egress/formulas.ts";
import type { Call } from "../../core/model/call.ts";
import type { LocalFile } from "./local-file.ts";

/** The first bytes of a ZIP file, such as XLSX or ODS, and of an XLS file. */
const WORKBOOK_SIGNATURES = ["504b0304", "d0cf11e0"];

/** Refuses a text file that a spreadsheet would import as formulas. A workbook's formulas are its own, and pass. */
export async function refuseFormulasIn(file: LocalFile, opening: Admitted, { deadline }: Call): Promise<void> {
  const type = opening.attempt.headers["x-upload-content-type"] ?? "";
  let check: FormulaCheck | undefined;
  for await (const chunk of file.preview()) {
    if (!check && isWorkbook(type, chunk)) return;
    deadline.throwIfEnded();
    deadline.noteProgress();
    check ??= new FormulaCheck(type);
    check.add(chunk);
  }
}

function isWorkbook(type: string, start: Uint8Array): boolean {
  return (
    type.startsWith("application/vnd.") &&
    WORKBOOK_SIGNATURES.includes(Buffer.from(start.subarray(0, 4)).toString("hex"))
  );
}
