/** The Explorer's lists of stale notes and of drafts. */

import * as vscode from "vscode";
import { Draft, StaleNote } from "./server";

export class List<T> implements vscode.TreeDataProvider<T> {
  private rows: T[] = [];
  private readonly change = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.change.event;

  constructor(readonly getTreeItem: (row: T) => vscode.TreeItem) {}

  show(rows: T[]): void {
    this.rows = rows;
    this.change.fire();
  }

  getChildren(parent?: T): T[] {
    return parent ? [] : this.rows;
  }
}

export function noteItem(note: StaleNote): vscode.TreeItem {
  return {
    id: note.id,
    label: note.title,
    description: note.why,
    tooltip: `${note.id}: ${note.why}`,
    iconPath: new vscode.ThemeIcon("warning"),
    command: { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(note.uri)] },
  };
}

export function draftItem(draft: Draft): vscode.TreeItem {
  const changes = `${draft.changes} ${draft.changes === 1 ? "change" : "changes"}`;
  return {
    id: draft.writer,
    label: draft.writer,
    description: draft.stale ? `${changes}, on a base that has moved` : changes,
    iconPath: new vscode.ThemeIcon(draft.stale ? "warning" : "edit"),
    command: { title: "Diff", command: "kenning.diffDraft", arguments: [draft] },
  };
}
