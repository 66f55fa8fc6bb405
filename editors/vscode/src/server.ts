/** Starts `kenning lsp`, and shows a lens's list as a quick pick. */

import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, Location } from "vscode-languageclient/node";
import { program } from "./cli";

export interface StaleNote {
  id: string;
  title: string;
  why: string;
  uri: string;
}

export interface Draft {
  writer: string;
  changes: number;
  stale: boolean;
}

export interface Overview {
  root: string;
  stale: StaleNote[];
  drafts: Draft[];
}

export class Server {
  private client?: LanguageClient;
  private started?: Promise<LanguageClient>;
  private readonly output = vscode.window.createOutputChannel("Kenning");

  /** `changed` is called whenever the overview may have changed. */
  constructor(private readonly changed: () => void) {}

  async restart(): Promise<void> {
    await this.stop();
    await this.running();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = this.started = undefined;
    await vscode.commands.executeCommand("setContext", "kenning.running", false);
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  overview(): Promise<Overview> {
    return this.execute("kenning.overview");
  }

  /** A start that has failed is not tried again until `restart`. */
  private running(): Promise<LanguageClient> {
    return (this.started ??= this.start());
  }

  private async start(): Promise<LanguageClient> {
    const folder = vscode.workspace.workspaceFolders?.[0];
    if (!folder) {
      throw new Error("Kenning needs an open folder.");
    }
    const client = (this.client = new LanguageClient(
      "kenning",
      "Kenning",
      { command: program(), args: ["lsp"], options: { cwd: folder.uri.fsPath } },
      {
        documentSelector: [{ scheme: "file" }],
        workspaceFolder: folder,
        outputChannel: this.output,
        middleware: {
          executeCommand: (command, words, next) => (command === "kenning.open" ? this.pick(words) : next(command, words)),
        },
      },
    ));
    client.onNotification("$/kenning/changed", this.changed);
    await client.start().catch((cause: unknown) => {
      throw new Error(`Cannot start "${program()} lsp". Install Kenning, or set kenning.path. ${cause}`);
    });
    await vscode.commands.executeCommand("setContext", "kenning.running", true);
    return client;
  }

  private async execute<T>(command: string, ...words: unknown[]): Promise<T> {
    return (await this.running()).sendRequest(ExecuteCommandRequest.type, { command, arguments: words });
  }

  private async pick([id, part]: string[]): Promise<void> {
    const entries = await this.execute<{ label: string; location: Location }[]>("kenning.list", id, part);
    const isPlain = entries.length === 1 && part !== "history";
    const chosen = isPlain ? entries[0] : await vscode.window.showQuickPick(entries, { title: `${id}: ${part}` });
    if (chosen) {
      const { uri, range } = (await this.running()).protocol2CodeConverter.asLocation(chosen.location);
      await vscode.window.showTextDocument(uri, { selection: range });
    }
  }
}
