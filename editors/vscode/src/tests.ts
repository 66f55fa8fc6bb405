/** Runs the tests that the uncommitted change reaches, as a task for each runner. */

import * as vscode from "vscode";
import { ask, Listing, settings, unlinked } from "./cli";
import { Overview } from "./server";

interface Impact extends Listing {
  doubts: string[];
  arguments: string[] | null;
}

const SCRIPTS = /\.[cm]?[jt]sx?$/;
const RUNNERS = [
  { name: "pytest", files: /\.py$/, command: ["pytest"] },
  { name: "go", files: /\.go$/, command: ["go", "test"] },
  { name: "cargo", files: /\.rs$/, command: ["cargo", "test"] },
  { name: "jest", files: SCRIPTS, command: ["npx", "--no", "--", "jest"] },
  { name: "vitest", files: SCRIPTS, command: ["npx", "--no", "--", "vitest", "run"] },
];

export async function runTests({ root }: Overview): Promise<void> {
  await vscode.workspace.saveAll();
  const reach = (...words: string[]) => ask<Impact>(root, "impact", "--diff=HEAD", "--all", ...words);
  const { items, doubts } = await reach("--tests");
  const commands = settings().get<Record<string, string[]>>("testCommands", {});
  const runners = RUNNERS.filter(({ name }) => name !== (commands.vitest ? "jest" : "vitest"));
  for (const { name, files, command } of runners) {
    const words = items.some((test) => files.test(test.path)) && (await reach(`--runner=${name}`)).arguments;
    if (words && words.length) {
      await start(root, name, [...(commands[name] ?? command), ...words]);
    }
  }
  const others = items.filter((test) => !runners.some(({ files }) => files.test(test.path)));
  const remarks = [
    ...(items.length ? [] : ["The change since HEAD reaches no test."]),
    ...(others.length ? [`No runner is known for ${others.length} of the tests, such as ${others[0]?.id}.`] : []),
    ...(doubts.length ? [`There may be more tests: ${doubts.join("; ")}`] : []),
  ];
  if (remarks.length) {
    void vscode.window.showInformationMessage(unlinked(remarks.join(" ")));
  }
}

async function start(root: string, name: string, [program = name, ...words]: string[]): Promise<void> {
  const execution = new vscode.ProcessExecution(program, words, { cwd: root });
  await vscode.tasks.executeTask(new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, name, "Kenning", execution));
}
