/** Opens a writer's draft, as a workspace root or as a diff. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { ask, Listing } from "./cli";
import { Draft, Overview } from "./server";

export async function openDraft(overview: Overview, given?: Draft): Promise<void> {
  const writer = await writerOf(overview, given);
  if (writer !== undefined) {
    const root = { uri: vscode.Uri.file(await folderOf(overview, writer)), name: `Draft of ${writer}` };
    vscode.workspace.updateWorkspaceFolders(vscode.workspace.workspaceFolders?.length ?? 0, 0, root);
  }
}

export async function diffDraft(overview: Overview, given?: Draft): Promise<void> {
  const writer = await writerOf(overview, given);
  if (writer !== undefined) {
    const folder = await folderOf(overview, writer);
    const changes = await ask<Listing>(overview.root, "draft", "list", "--all", `--writer=${writer}`);
    const files = [...new Set(changes.items.map((change) => change.path))].map((path) => [
      vscode.Uri.file(join(overview.root, path)),
      ifThere(join(overview.root, path)),
      ifThere(join(folder, path)),
    ]);
    await vscode.commands.executeCommand("vscode.changes", `Draft of ${writer}`, files);
  }
}

async function writerOf({ drafts }: Overview, given?: Draft): Promise<string | undefined> {
  if (!given && !drafts.length) {
    throw new Error("No writer has a draft. `kenning draft write` starts one.");
  }
  const writers = drafts.map((draft) => draft.writer);
  return given?.writer ?? vscode.window.showQuickPick(writers, { title: "Whose draft?" });
}

async function folderOf({ root }: Overview, writer: string): Promise<string> {
  return (await ask<{ path: string }>(root, "draft", "path", `--writer=${writer}`)).path;
}

function ifThere(file: string): vscode.Uri | undefined {
  return existsSync(file) ? vscode.Uri.file(file) : undefined;
}
