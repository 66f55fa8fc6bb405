// Prints what the TypeScript compiler says each name in a project means, one JSON array a line:
//   [role, path, line, declaration's path, declaration's line, declaration's name]
// Usage: node answers.cjs FOLDER_THAT_HAS_NODE_MODULES ROOT < the files' paths, as a JSON array

const fs = require("node:fs");
const path = require("node:path");

const [tools, root] = process.argv.slice(2).map((each) => fs.realpathSync(each));
const ts = require(require.resolve("typescript", { paths: [tools] }));
const files = JSON.parse(fs.readFileSync(0, "utf8")).map((file) => path.join(root, file));
const wanted = new Set(files);

function options() {
  const defaults = { allowJs: true, jsx: ts.JsxEmit.Preserve, strict: true, target: ts.ScriptTarget.ESNext };
  const resolution = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };
  const file = path.join(root, "tsconfig.json");
  const { config } = fs.existsSync(file) ? ts.readConfigFile(file, ts.sys.readFile) : {};
  return { ...defaults, ...resolution, ...ts.parseJsonConfigFileContent(config ?? {}, ts.sys, root).options };
}

const program = ts.createProgram(files, options());
const checker = program.getTypeChecker();
const answers = new Set();

function place(node) {
  const file = node.getSourceFile();
  return [path.relative(root, file.fileName), file.getLineAndCharacterOfPosition(node.getStart()).line + 1];
}

/** The node that names a declaration. A function or its type goes by the variable or property that it is written for. */
function nameOf(declaration) {
  const isAnonymous =
    ts.isArrowFunction(declaration) || ts.isFunctionExpression(declaration) || ts.isFunctionTypeNode(declaration);
  return (isAnonymous && declaration.parent.name) || ts.getNameOfDeclaration(declaration);
}

/** A declaration's name as Kenning spells it. */
function spelling(declaration, name) {
  if (ts.isSourceFile(declaration)) return "";
  if (ts.isConstructorDeclaration(declaration)) return "constructor";
  if (name && ts.isComputedPropertyName(name)) return name.expression.getText().replace("Symbol.", "@@");
  return name?.text ?? "default";
}

function answer(role, node, declarations) {
  for (const declaration of declarations ?? []) {
    if (!wanted.has(declaration.getSourceFile()?.fileName)) continue;
    const name = nameOf(declaration);
    answers.add(JSON.stringify([role, ...place(node), ...place(name ?? declaration), spelling(declaration, name)]));
  }
}

function declarationsOf(node) {
  const isShorthand = ts.isShorthandPropertyAssignment(node.parent);
  let symbol = isShorthand ? checker.getShorthandAssignmentValueSymbol(node.parent) : checker.getSymbolAtLocation(node);
  const { parent } = node;
  if (
    ts.isBindingElement(parent) &&
    ts.isObjectBindingPattern(parent.parent) &&
    node === (parent.propertyName ?? parent.name)
  ) {
    symbol = checker.getNonNullableType(checker.getTypeAtLocation(parent.parent)).getProperty(node.text);
  }
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  return symbol?.declarations ?? [];
}

/** What a call runs: the callee's declarations, and the function or constructor whose signature is chosen. */
function readCall(node) {
  const callee = node.expression ?? node.tag ?? node.tagName;
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  answer("calls", name, declarationsOf(name));
  const chosen = checker.getResolvedSignature(node)?.declaration;
  if (chosen) answer("calls", name, chosen.symbol?.declarations ?? [chosen]);
  if (ts.isPropertyAccessExpression(callee) && ["call", "apply"].includes(name.text)) {
    answer("calls", name, declarationsOf(callee.expression.name ?? callee.expression));
  }
}

function readBases(node) {
  for (const base of (node.heritageClauses ?? []).flatMap((clause) => clause.types)) {
    answer("inherits", base, declarationsOf(base.expression.name ?? base.expression));
    const instance = checker.getTypeAtLocation(base);
    for (const member of node.members.filter((each) => each.symbol)) {
      const isStatic = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static;
      const type = isStatic ? checker.getTypeAtLocation(base.expression) : instance;
      const inherited = ts.isConstructorDeclaration(member)
        ? checker
            .getTypeAtLocation(base.expression)
            .getConstructSignatures()
            .flatMap((each) => each.declaration?.symbol.declarations ?? [])
        : type.getProperties().find((each) => each.escapedName === member.symbol.escapedName)?.declarations;
      answer("overrides", member.name ?? member, inherited);
    }
  }
}

function read(node) {
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node) || ts.isStringLiteralLike(node)) {
    const declarations = declarationsOf(node);
    answer("names", node, declarations);
    if (node.parent.name !== node || ts.isPropertyAccessExpression(node.parent) || ts.isBindingElement(node.parent)) {
      answer("calls", node, declarations.filter(ts.isAccessor));
    }
  }
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node);
  if (isCall || ts.isJsxOpeningLikeElement(node)) readCall(node);
  if (ts.isClassLike(node) || ts.isInterfaceDeclaration(node)) readBases(node);
  ts.forEachChild(node, read);
}

for (const file of program.getSourceFiles().filter((each) => wanted.has(each.fileName))) read(file);
console.log([...answers].join("\n"));
