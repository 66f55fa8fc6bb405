// Evaluates an expression among a module's definitions, through the hook that has been added to its end.
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";

const [path, source] = process.argv.splice(1);
await import(pathToFileURL(path));
const value = await globalThis[Symbol.for("kenning")](source);
writeFileSync(process.env.KENNING_ANSWER, "=" + inspect(value, { depth: 8, breakLength: Infinity }));

// A timer or a server that the module has started must not keep the run alive.
process.stdout.write("", () => process.stderr.write("", () => process.exit(0)));
