// A form whose errors, the page's and the server's alike, show at the field that they name.
import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, createContext, type ReactElement, type ReactNode, use, useEffect, useId } from "react";
import * as z from "zod";
import { SHOWS_OWN_ERROR } from "../data/api.ts";
import { FormDialog } from "../ui/dialog.tsx";
import fieldStyles from "../ui/field.module.css";
import styles from "./form.module.css";

interface Problem {
  /** Such as `variants.1.name`. */
  path: string;
  message: string;
}

const Problems = createContext<Problem[]>([]);

function wordsFor(issue: z.core.$ZodIssue): string {
  const isNumber = "origin" in issue && issue.origin !== "string" && issue.origin !== "array";
  if (issue.code === "invalid_type") return issue.expected === "int" ? "must be a whole number" : "must be a number";
  if (issue.code === "too_small")
    return isNumber ? `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}` : "must not be empty";
  if (issue.code !== "too_big") return issue.message;
  return `must be at most ${issue.maximum.toLocaleString("en")}${issue.origin === "string" ? " characters" : ""}`;
}

function problemsIn(error: Error | null): Problem[] {
  if (error instanceof z.ZodError)
    return error.issues.map((issue) => ({ path: issue.path.join("."), message: wordsFor(issue) }));
  const [, path, message] = /^([\w.]+): (.*)$/s.exec(error?.message ?? "") ?? [];
  return path && message ? [{ path, message }] : [];
}

function isWithin(path: string, field: string): boolean {
  return path === field || path.startsWith(`${field}.`);
}

function sentenceOf(message: string): string {
  const whole = /^(must|is) /.test(message) ? `This ${message}` : message;
  return whole.charAt(0).toUpperCase() + whole.slice(1) + (/[.?]$/.test(whole) ? "" : ".");
}

/** What a control needs to point at its problem, and the line that says it. */
export function useProblem(
  field: string,
  describe?: (problem: Problem) => string | undefined,
  /** Parts of the field that show their own. */
  except: string[] = [],
): [control: { "aria-invalid": boolean; "aria-errormessage": string }, line: ReactNode] {
  const id = useId();
  const problem = use(Problems).find(
    ({ path }) => isWithin(path, field) && !except.some((part) => isWithin(path, `${field}.${part}`)),
  );
  const line = problem && (
    <p id={id} className={styles.problem} role="alert">
      {describe?.(problem) ?? sentenceOf(problem.message)}
    </p>
  );
  return [{ "aria-invalid": Boolean(problem), "aria-errormessage": id }, line];
}

interface InputProps extends Omit<ComponentProps<"input">, "onChange" | "className"> {
  field: string;
  label: string;
  onChange(value: string): void;
}

export function Input({ field, label, onChange, ...rest }: InputProps): ReactElement {
  const id = useId();
  const [control, problem] = useProblem(field);
  return (
    <div className={`${fieldStyles.field} ${styles.input}`}>
      <label htmlFor={id}>{label}</label>
      <input id={id} autoComplete="off" onChange={({ target }) => onChange(target.value)} {...control} {...rest} />
      {problem}
    </div>
  );
}

interface CheckedDialogProps {
  title: string;
  action: string;
  /** The request's fields that show their own problems. Any other is shown above the buttons. */
  fields: string[];
  /** Throws a schema's error, or the server's. */
  onSubmit(): Promise<void>;
  onClose(): void;
  children: ReactNode;
}

export function CheckedDialog({ fields, onSubmit, children, ...rest }: CheckedDialogProps): ReactElement {
  const { mutate, isPending, error } = useMutation({ meta: SHOWS_OWN_ERROR, mutationFn: onSubmit });
  const problems = problemsIn(error);
  const isPlaced = problems.some(({ path }) => fields.some((field) => isWithin(path, field)));
  useEffect(() => {
    if (error) document.querySelector<HTMLElement>("dialog [aria-invalid=true]")?.focus();
  }, [error]);
  return (
    <FormDialog isWide state={{ isPending, error: isPlaced ? null : error }} onSubmit={mutate} {...rest}>
      <Problems value={problems}>{children}</Problems>
    </FormDialog>
  );
}
