import * as z from "zod";
import { nodesOf } from "./references.ts";
import { identifier } from "./sql.ts";

/** A column that stayed text though it seems to hold numbers or dates. */
export interface Doubt {
  file: string;
  column: string;
  cause: string;
}

const ORDERING = /^(min|max|least|greatest|median|quantile(_disc)?)$/i;
const ORDERING_BY_SECOND = /^(arg_?(min|max)(_null)?|(min|max)_by)$/i;
const COMPARING = /^COMPARE_(LESSTHAN|GREATERTHAN|BETWEEN|NOT_BETWEEN)/;
/** Functions that return their argument's text more or less unchanged. */
const PASSING = /^(trim|nullif|ifnull|any_value|first|last)$/i;

const Node = z.object({
  class: z.string().optional(),
  type: z.string().optional().catch(undefined),
  alias: z.string().optional(),
  function_name: z.string().default(""),
  column_names: z.array(z.string()).optional(),
  exclude_list: z.array(z.string()).catch([]),
  replace_list: z.array(z.object({ key: z.string() })).catch([]),
  literal: z.object({ text: z.string() }).optional().catch(undefined),
  index: z.number().optional(),
  show_type: z.string().optional(),
  arguments: z.array(z.object({ expression: z.unknown() })).catch([]),
  orders: z.array(z.object({ expression: z.unknown() })).catch([]),
  modifiers: z.array(z.unknown()).catch([]),
  select_list: z.array(z.unknown()).catch([]),
  children: z.array(z.unknown()).catch([]),
  query: z.unknown().optional(),
  left: z.unknown().optional(),
  right: z.unknown().optional(),
  input: z.unknown().optional(),
});
const read = (node: unknown): z.infer<typeof Node> => Node.parse(node ?? {});

/** The expressions of a SELECT, or of each side of a UNION. */
function selectListsOf(query: unknown): unknown[][] {
  const { select_list, children } = read(query);
  return select_list.length > 0 ? [select_list] : children.flatMap(selectListsOf);
}

/** What a node of a query's syntax tree puts in order. */
function orderedBy(raw: unknown): unknown[] {
  const node = read(raw);
  const values = node.arguments.map(({ expression }) => expression);
  if (ORDERING.test(node.function_name)) return values;
  if (ORDERING_BY_SECOND.test(node.function_name)) return values.slice(1, 2);
  if (COMPARING.test(node.type ?? "")) return [node.left, node.right, node.input];
  if (node.show_type === "SUMMARY") return selectListsOf(node.query).flat();
  // ORDER BY 2 and ORDER BY ALL stand for what is selected.
  const selected = node.modifiers
    .flatMap((modifier) => read(modifier).orders)
    .flatMap(({ expression }) => {
      const { class: kind, literal, index = Number(literal?.text) } = read(expression);
      if (kind !== "STAR" && !index) return [];
      return selectListsOf(raw).flatMap((list) => {
        const stars = list.slice(0, index).filter((each) => read(each).class === "STAR");
        return kind === "STAR" ? list : [...stars, list[index - 1]];
      });
    });
  return [
    ...selected,
    ...node.orders.map(({ expression }) => expression).filter((each) => read(each).class !== "STAR"),
  ];
}

/**
 * Refuses to order by a numeric-looking text column: "9" sorts after "10", so DuckDB would silently give a wrong
 * answer.
 */
export function refuseTextOrder(tree: unknown, doubts: Doubt[]): void {
  if (doubts.length === 0) return;
  const nodes = [...nodesOf(tree)];
  for (const { file, column, cause } of doubts) {
    const names = new Set([column.toLowerCase()]);
    const isColumn = (raw: unknown): boolean => {
      const node = read(raw);
      const leftOut = [...node.exclude_list, ...node.replace_list.map(({ key }) => key)];
      if (node.class === "STAR") return !leftOut.some((name) => names.has(name.toLowerCase()));
      if (node.type === "OPERATOR_COALESCE") return node.children.some(isColumn);
      if (PASSING.test(node.function_name)) return isColumn(node.arguments[0]?.expression);
      return names.has(node.column_names?.at(-1)?.toLowerCase() ?? "");
    };
    // Inner queries come later in the list, and name their columns first.
    for (const node of nodes.toReversed()) {
      const alias = read(node).alias?.toLowerCase();
      if (alias && isColumn(node)) names.add(alias);
      else if (alias) names.delete(alias);
    }
    if (!nodes.flatMap(orderedBy).some(isColumn)) continue;
    const name = identifier(column);
    throw new Error(
      `${name} of ${file} cannot be sorted, compared or summarized, since it ${cause}. Convert it in the query, leave it out, or write ${name}::varchar for the order of text.`,
    );
  }
}
