/** Copies a packet for the blocks that are selected. */

import { realpathSync } from "node:fs";
import { relative, sep } from "node:path";
import * as vscode from "vscode";
import { ask, Item, Listing, settings } from "./cli";
import { Overview } from "./server";

export async function copyPacket({ root }: Overview): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.uri.scheme !== "file") {
    throw new Error("Open a file of the workspace, and select what the packet is for.");
  }
  if (editor.document.isDirty) {
    await editor.document.save();
  }
  const path = relative(root, realpathSync(editor.document.uri.fsPath)).split(sep).join("/");
  const { items } = await ask<Listing>(root, "outline", "--all", "--depth=99", "--", path);
  const ids = new Set(editor.selections.flatMap((selection) => selected(items, selection)).map((item) => item.id));
  const targets = (ids.size ? [...ids] : [path]).map((id) => `--for=${id}`);
  const budget = `--budget=${settings().get<number>("budget")}`;
  const packet = await ask<{ text: string; tokens: number }>(root, "context", budget, ...targets);
  await vscode.env.clipboard.writeText(packet.text);
  void vscode.window.showInformationMessage(`Copied a packet of ${packet.tokens} tokens.`);
}

/** The innermost blocks that a selection touches. One that ends at the start of a line does not touch that line. */
function selected(blocks: Item[], { start, end }: vscode.Range): Item[] {
  const last = end.character === 0 && end.line > start.line ? end.line : end.line + 1;
  const touched = blocks.filter((block) => block.start <= last && block.end > start.line);
  // An outline has each block just before those inside it.
  return touched.filter((block, at) => (touched[at + 1]?.end ?? Infinity) > block.end);
}
