import { readFile } from "node:fs/promises";
import { CHART_LIBRARY_PATH } from "@coppice/protocol";

/** A larger report is downloaded as it is. */
export const MAX_REPORT_BYTES = 32 * 2 ** 20;

const LIBRARY_SOURCE = new RegExp(`(\\ssrc\\s*=\\s*["']?)${CHART_LIBRARY_PATH.replaceAll(".", "\\.")}`, "i");

/** The report with the chart library inside it, so that it draws with no server. */
export async function withChartLibrary(report: Buffer, pageFolder: string): Promise<Buffer> {
  // Latin-1 keeps every other byte as it is, whatever the report's own encoding.
  const html = report.toString("latin1");
  if (!LIBRARY_SOURCE.test(html)) return report;
  const library = await readFile(pageFolder + CHART_LIBRARY_PATH, "base64");
  return Buffer.from(html.replace(LIBRARY_SOURCE, `$1data:text/javascript;charset=utf-8;base64,${library}`), "latin1");
}
