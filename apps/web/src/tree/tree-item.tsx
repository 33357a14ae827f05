import type { DiskStatus } from "@coppice/protocol";
import { ChevronDown, ChevronRight, Ellipsis, HardDrive } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, type ReactElement, useRef, useState } from "react";
import { ChangeButton, laterChangeOf } from "../changes/changed-files.tsx";
import { describeNearest } from "../changes/files-text.ts";
import { Menu } from "../ui/menu.tsx";
import { Lanes, ROW_HEIGHT } from "./lanes.tsx";
import { NodeMenuItems } from "./node-menu.tsx";
import type { RowText } from "./row-text.ts";
import styles from "./tree-item.module.css";
import { isOnPath, type PathSpans, type TreeRow } from "./tree-rows.ts";

/** A row's state that comes from outside the tree. */
export interface RowState {
  isLeaf: boolean;
  /** The chat shows the path to it. */
  isShown: boolean;
  isSelected: boolean;
  /** Its letter in a comparison. */
  side?: string;
  /** Set on the node whose files are on disk, or come nearest. */
  onDisk?: DiskStatus["nearest"];
  later?: DiskStatus["later"][number];
}

interface TreeItemProps extends RowState {
  row: TreeRow;
  text: RowText;
  path: PathSpans;
  setSize: number;
  /** It is the tree's stop for the Tab key. */
  isActive: boolean;
  onFocus(): void;
  onKeyDown(event: KeyboardEvent): void;
  onPick(): void;
  onToggle(): void;
  onLabel(): void;
}

export function TreeItem(props: TreeItemProps): ReactElement {
  const { row, text, path, isLeaf, isShown, side, onDisk, isActive } = props;
  const [isMenuOpen, setIsMenuOpen] = useState(false);
  const item = useRef<HTMLDivElement>(null);
  const Chevron = row.isOpen ? ChevronDown : ChevronRight;
  const place = isLeaf ? "now" : isShown && "viewing";
  const ways = row.isOpen !== undefined && !row.steps && text.ways;
  const later = props.later && laterChangeOf(props.later);
  const isPartly = onDisk && onDisk.count > onDisk.byHand;
  const diskMark = onDisk && (isPartly ? "partly on disk" : "on disk");
  const tabIndex = isActive ? 0 : -1;

  function onClick({ target, currentTarget }: MouseEvent): void {
    // React also bubbles clicks up from the menu's portal, so ignore those.
    if (target instanceof Element && currentTarget.contains(target) && !target.closest("button")) props.onPick();
  }

  function onContextMenu(event: MouseEvent): void {
    event.preventDefault();
    setIsMenuOpen(true);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === "F10" && event.shiftKey) {
      event.preventDefault();
      setIsMenuOpen(true);
    } else if (!event.defaultPrevented && !isMenuOpen) {
      const pressesButton = event.target !== event.currentTarget && (event.key === "Enter" || event.key === " ");
      if (!pressesButton) props.onKeyDown(event);
    }
  }

  return (
    <div
      ref={item}
      role="treeitem"
      className={styles.item}
      style={{ top: row.index * ROW_HEIGHT, height: ROW_HEIGHT }}
      tabIndex={tabIndex}
      aria-label={[
        text.kind,
        text.preview,
        ...text.labels,
        ...text.marks.map((mark) => mark.text),
        text.change?.text,
        later?.text,
        ways,
        side,
        place,
        diskMark,
      ]
        .filter(Boolean)
        .join(" ")}
      aria-level={row.level}
      aria-posinset={row.position}
      aria-setsize={props.setSize}
      aria-expanded={row.isOpen}
      aria-selected={isShown}
      aria-current={isLeaf || undefined}
      data-kind={row.steps ? "steps" : row.node.kind}
      data-is-step={Boolean(row.holder?.steps)}
      data-on-path={isOnPath(row, path)}
      data-selected={props.isSelected}
      data-tone={text.marks.at(-1)?.tone}
      onClick={onClick}
      onContextMenu={onContextMenu}
      onFocus={props.onFocus}
      onKeyDown={onKeyDown}
    >
      <Lanes row={row} path={path} isLeaf={isLeaf} />
      <span className={styles.kind}>
        {text.kind} {row.steps && <Chevron />}
      </span>
      <span className={`${styles.preview} truncate`} title={text.preview}>
        {text.preview}{" "}
      </span>
      {text.labels.length > 0 && <span className={`${styles.label} truncate`}>{text.labels.join(", ")} </span>}
      {text.marks.map((mark) => (
        <span key={mark.text} className={styles.mark} data-tone={mark.tone} title={mark.detail}>
          {mark.text}{" "}
        </span>
      ))}
      {text.change && <ChangeButton change={text.change} tabIndex={tabIndex} />}
      {later && <ChangeButton change={later} tabIndex={tabIndex} />}
      {ways && (
        <button
          type="button"
          className={styles.fork}
          tabIndex={-1}
          aria-label={`${ways}: ${row.isOpen ? "hide" : "show"} the other branches`}
          onClick={props.onToggle}
        >
          {ways} <Chevron />
        </button>
      )}
      {side && <span className={styles.side}>{side} </span>}
      {place && <span className={styles.place}>{place} </span>}
      {onDisk && (
        <span className={styles.disk} title={describeNearest(onDisk)}>
          <HardDrive /> {isPartly ? "partly" : !isLeaf && diskMark}
        </span>
      )}
      <Menu
        state={[isMenuOpen, setIsMenuOpen]}
        returnsTo={item}
        trigger={
          <button type="button" className={styles.more} tabIndex={tabIndex} aria-label="Node actions">
            <Ellipsis />
          </button>
        }
      >
        <NodeMenuItems node={row.node} onLabel={props.onLabel} />
      </Menu>
    </div>
  );
}
