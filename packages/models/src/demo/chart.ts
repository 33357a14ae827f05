import { CHART_LIBRARY_PATH } from "@coppice/protocol";

/** JSON that cannot end its script element. */
function scriptData(value: unknown): string {
  return JSON.stringify(value).replaceAll("<", "\\u003c");
}

/** A report with one bar for each row of a label and a number. */
export function barChart(title: string, rows: string[][]): string {
  const option = {
    title: { text: title },
    tooltip: { renderMode: "richText" },
    xAxis: { type: "category", data: rows.map(([label]) => label) },
    yAxis: { type: "value" },
    series: [{ type: "bar", data: rows.map(([, value]) => Number(value)), label: { show: true, position: "top" } }],
    aria: { enabled: true },
  };
  return `<!doctype html>
<meta charset="utf-8">
<title>Report</title>
<body style="margin: 0; background: white">
<div id="chart" style="height: 100vh"></div>
<script src="${CHART_LIBRARY_PATH}"></script>
<script>
  const option = ${scriptData(option)};
  document.title = option.title.text;
  const chart = echarts.init(document.getElementById("chart"));
  chart.setOption(option);
  addEventListener("resize", () => chart.resize());
</script>
`;
}
