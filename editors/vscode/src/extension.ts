/** Wires the server, the lists and the commands together. All the judgement is Kenning's own. */

import * as vscode from "vscode";
import { unlinked } from "./cli";
import { diffDraft, openDraft } from "./drafts";
import { copyPacket } from "./packet";
import { Draft, Overview, Server } from "./server";
import { runTests } from "./tests";
import { draftItem, List, noteItem } from "./views";

const stale = new List(noteItem);
const drafts = new List(draftItem);
const server = new Server(() => void reporting(refresh));

const COMMANDS: Record<string, (overview: Overview, draft?: Draft) => Promise<void>> = {
  "kenning.copyPacket": copyPacket,
  "kenning.runTests": runTests,
  "kenning.openDraft": openDraft,
  "kenning.diffDraft": diffDraft,
};

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const restart = () => reporting(() => server.restart());
  context.subscriptions.push(
    vscode.window.registerTreeDataProvider("kenning.stale", stale),
    vscode.window.registerTreeDataProvider("kenning.drafts", drafts),
    vscode.commands.registerCommand("kenning.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("kenning.path") && restart()),
    ...Object.entries(COMMANDS).map(([name, run]) =>
      vscode.commands.registerCommand(name, (draft?: Draft) => reporting(async () => run(await server.overview(), draft))),
    ),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return server.stop();
}

async function refresh(): Promise<void> {
  const overview = await server.overview();
  stale.show(overview.stale);
  drafts.show(overview.drafts);
}

async function reporting(action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    void vscode.window.showErrorMessage(unlinked(`Kenning: ${error instanceof Error ? error.message : error}`));
  }
}
