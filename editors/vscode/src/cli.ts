/** Runs the `kenning` command. No argument goes through a shell. */

import { execFile } from "node:child_process";
import * as vscode from "vscode";

export interface Item {
  id: string;
  path: string;
  start: number;
  end: number;
}

export interface Listing<T = Item> {
  items: T[];
}

export function settings(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("kenning");
}

export function program(): string {
  return settings().get<string>("path") || "kenning";
}

/** A notification makes a link of `[words](command:...)`, and a repository could name a file so. */
export function unlinked(message: string): string {
  return message.split("](").join("] (");
}

/** A command's answer. A refusal is thrown, in Kenning's own words. */
export function ask<T>(root: string, ...words: string[]): Promise<T> {
  return new Promise((resolve, reject) => {
    execFile(program(), ["--json", ...words], { cwd: root, maxBuffer: Infinity }, (failure, output, complaint) => {
      try {
        const answer = JSON.parse(output);
        answer.error ? reject(new Error(answer.message)) : resolve(answer);
      } catch {
        reject(new Error(complaint || failure?.message || `${program()} did not answer in JSON`));
      }
    });
  });
}
