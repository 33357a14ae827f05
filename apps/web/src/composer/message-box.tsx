import { type KeyboardEvent, type ReactElement, useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { queryClient } from "../data/api.ts";
import { mentionOf, setDraftText, useFocusRequests } from "../data/drafts.ts";
import { useSessionStore } from "../data/session-context.ts";
import { isComposing } from "../ui/keyboard.ts";
import { lazyModule } from "../ui/lazy-module.ts";
import { isTouchScreen } from "../ui/media-query.ts";

const useChoices = lazyModule(() => import("./path-choices.tsx"));
const useCommands = lazyModule(() => import("./markdown-commands.tsx"));

/** An `@`, or the `/` of a command, that the caret is completing. */
interface Mention {
  start: number;
  end: number;
  query: string;
  isCommand?: boolean;
}

/**
 * Skips the `@` of an email address. Chinese and Japanese put no space before a mention, and may use a full-width `@`.
 */
const OPEN_MENTION = /(?<![\w.+-])[@＠](?:"([^"\n]*)|([^\s"@＠]*))$/;
const LONGEST_MENTION = 500;

function mentionAt(text: string, caret: number): Mention | undefined {
  if (/^\/[^\s/]*$/.test(text.slice(0, caret)))
    return { start: 0, end: caret, query: text.slice(1, caret), isCommand: true };
  const match = text.slice(Math.max(0, caret - LONGEST_MENTION), caret).match(OPEN_MENTION);
  return match ? { start: caret - match[0].length, end: caret, query: match[1] ?? match[2] ?? "" } : undefined;
}

interface MessageBoxProps {
  text: string;
  placeholder: string;
  onEnter(event: KeyboardEvent): void;
  onFiles(files: File[]): void;
}

/** Nothing has the focus, or only a button that can no longer take keys. */
function isFocusLost(): boolean {
  return document.activeElement?.matches("body, :disabled") ?? true;
}

export function MessageBox({ text, placeholder, onEnter, onFiles }: MessageBoxProps): ReactElement {
  const { sessionId } = useSessionStore();
  const box = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number>();
  const [closedAt, setClosedAt] = useState<number>();
  const mention = caret === undefined ? undefined : mentionAt(text, caret);
  const paths = useChoices(mention !== undefined);
  const commands = useCommands(Boolean(mention?.isCommand));
  const Choices = mention?.isCommand ? commands?.CommandChoices : paths?.PathChoices;

  function trackCaret({ currentTarget: { value, selectionEnd } }: { currentTarget: HTMLTextAreaElement }): void {
    setCaret(selectionEnd);
    if (!mentionAt(value, selectionEnd)) setClosedAt(undefined);
  }

  function complete({ start, end, isCommand }: Mention, name: string): void {
    const head = text.slice(0, start) + (isCommand ? `/${name} ` : mentionOf(name));
    flushSync(() => {
      setDraftText(sessionId, head + text.slice(end).replace(/^ /, ""));
      setCaret(head.length);
    });
    box.current?.setSelectionRange(head.length, head.length);
  }

  useEffect(() => {
    function focus(): void {
      box.current?.focus();
      box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
      setCaret(box.current?.value.length);
    }
    // On a touch screen, focus would raise the keyboard over the chat.
    const mayTakeFocus = !isTouchScreen();
    if (mayTakeFocus) focus();
    // By the next frame the box has its text, and its pane is shown.
    const stopRequests = useFocusRequests.subscribe(() => requestAnimationFrame(focus));
    // An action such as Regenerate, Stop or Save takes away its own button, and the focus with it.
    const stopActions = queryClient.getMutationCache().subscribe((event) => {
      const hasEnded = event.type === "updated" && (event.action.type === "success" || event.action.type === "error");
      if (hasEnded && mayTakeFocus) requestAnimationFrame(() => isFocusLost() && focus());
    });
    return () => {
      stopRequests();
      stopActions();
    };
  }, []);

  useLayoutEffect(() => {
    if (!box.current || CSS.supports("field-sizing", "content")) return;
    box.current.style.height = "";
    if (text) box.current.style.height = `${box.current.scrollHeight}px`;
  }, [text]);

  return (
    <>
      {Choices && mention && mention.start !== closedAt && (
        <Choices
          box={box}
          query={mention.query}
          onPick={(name) => complete(mention, name)}
          onClose={() => setClosedAt(mention.start)}
        />
      )}
      <textarea
        ref={box}
        aria-label="Message"
        aria-autocomplete="list"
        placeholder={placeholder}
        rows={1}
        dir="auto"
        value={text}
        onChange={(event) => {
          setDraftText(sessionId, event.target.value);
          trackCaret(event);
        }}
        onSelect={trackCaret}
        onBlur={() => setCaret(undefined)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
          event.preventDefault();
          onEnter(event);
        }}
        onPaste={(event) => {
          const { files, types } = event.clipboardData;
          // Cells copied from a spreadsheet come with a picture of themselves, and the text is what was meant.
          if (!files.length || (types.includes("text/plain") && types.includes("text/html"))) return;
          event.preventDefault();
          onFiles([...files]);
        }}
      />
    </>
  );
}
