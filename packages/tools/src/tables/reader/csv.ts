import { isUtf8 } from "node:buffer";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import Papa from "papaparse";
import { filledIn, NO_DELIMITER, type ReadOptions, type Sheet } from "./sheet.ts";

/** In a tie the earlier wins: commas are the likeliest to be part of a value. */
const DELIMITERS = ["\t", ";", "|", ","];

/** The one that splits the most rows alike. Papa's own guess goes wrong on titles and on decimal commas. */
function delimiterOf(head: string): string {
  const fits = DELIMITERS.map((delimiter) => {
    const rows = Papa.parse<string[]>(head, { delimiter, newline: "\n", preview: 200 }).data.filter(filledIn);
    const widths = rows.map(({ length }) => length).filter((width) => width > 1);
    const fit = Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
    // In a file of one column, a few values may hold a delimiter, or all but the header a comma.
    const hasOnlyNumbers = delimiter === "," && rows[0]?.length === 1 && /^.*(\n[^\p{L}\n]*)*$/u.test(head);
    return { delimiter, fit: hasOnlyNumbers || widths.length * 3 < rows.length ? 0 : fit };
  });
  return fits.reduce((a, b) => (b.fit > a.fit ? b : a), { delimiter: NO_DELIMITER, fit: 0 }).delimiter;
}

export function csvSheet(bytes: Buffer, options: ReadOptions): Sheet {
  const encoding = options.encoding ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
  let text = legacyHookDecode(bytes, encoding).replace(/\r\n?/g, "\n").normalize();
  // DOS programs mark the end of a file.
  if (text.endsWith("\x1a")) text = text.slice(0, -1);
  if (text.includes("\0"))
    throw new Error("it holds NUL bytes, as a binary or damaged file does. Save it again as CSV");
  const head = text.slice(0, 2 ** 16);
  const delimiter = options.delim ?? /^sep=(.)\n/.exec(head)?.[1] ?? delimiterOf(head);
  // Papa Parse would treat a quote after a space as part of the value.
  if (head.includes(`${delimiter} "`)) text = text.replace(/(?<=^|[,;|\t\n]) *("[^"]*(?:""[^"]*)*")/g, "$1");

  const isGuessed = !options.encoding && encoding !== "utf-8" && (bytes[0] ?? 0) < 0xfe;
  return {
    delimiter,
    notes: isGuessed
      ? ["read as Windows-1252. If letters look wrong, give read_csv another, as in encoding='gbk'"]
      : [],
    each(visit, limit) {
      let row = 0;
      Papa.parse<string[]>(text, {
        delimiter,
        newline: "\n",
        // Its fast mode would hold every line at once.
        fastMode: false,
        step({ data, errors }, parser) {
          row++;
          if (errors.length > 0) throw new Error(`row ${row} has a quote that is never closed, or text after one`);
          visit(data, row);
          if (row === limit) parser.abort();
        },
      });
    },
  };
}
