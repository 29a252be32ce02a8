// Prints, for random exports of a project, the other files in which the compiler finds a reference.
//
//     node typescript_references.cjs TYPESCRIPT_PACKAGE REPOSITORY COUNT SEED [members]
//
// With `members`, the sample is of the methods and fields of exported classes and types. Under
// `untyped` are the files that take such a name from a value whose type the compiler does not know,
// often because the dependencies are not installed.
const path = require("path");
const ts = require(process.argv[2]);

const root = path.resolve(process.argv[3]);
const count = Number(process.argv[4]);
let seed = Number(process.argv[5]);
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const relative = (file) => path.relative(root, file);

const { config } = ts.readConfigFile(path.join(root, "tsconfig.json"), ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getScriptFileNames: () => fileNames,
  getScriptVersion: () => "1",
  getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(ts.sys.readFile(file) ?? ""),
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
});
const program = service.getProgram();
const checker = program.getTypeChecker();

const exported = [];
for (const file of fileNames) {
  const source = program.getSourceFile(file);
  const module = checker.getSymbolAtLocation(source);
  for (const symbol of module ? checker.getExportsOfModule(module) : []) {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
    const name = target.declarations?.[0]?.name;
    if (!name || name.getSourceFile() !== source) continue;
    if (process.argv[6] !== "members") {
      exported.push({ file, name, order: random() });
      continue;
    }
    for (const member of name.parent.members ?? name.parent.type?.members ?? []) {
      if (member.name && ts.isIdentifier(member.name)) {
        exported.push({ file, name: member.name, owner: `${name.text}.`, order: random() });
      }
    }
  }
}
const sample = exported.sort((a, b) => a.order - b.order).slice(0, count);
const symbols = sample.map(({ file, name, owner = "" }) => {
  const found = service.findReferences(file, name.getStart()) ?? [];
  const users = found.flatMap((each) => each.references.map((use) => relative(use.fileName)));
  return { path: relative(file), name: owner + name.text, users: [...new Set(users)] };
});

// The type that this name is sought in, if it is taken as a member.
function holderOf(name) {
  const { parent } = name;
  if (ts.isPropertyAccessExpression(parent) && parent.name === name) {
    return checker.getTypeAtLocation(parent.expression);
  }
  if (ts.isBindingElement(parent)) return checker.getTypeAtLocation(parent.parent);
  const isKey = ts.isObjectLiteralElement(parent) || ts.isJsxAttribute(parent);
  return isKey && parent.name === name ? checker.getContextualType(parent.parent) : undefined;
}

const untyped = new Map(sample.filter((it) => it.owner).map((it) => [it.name.text, new Set()]));
for (const file of untyped.size ? fileNames : []) {
  const visit = (node) => {
    if (ts.isIdentifier(node) && untyped.has(node.text)) {
      if (holderOf(node)?.flags & ts.TypeFlags.Any) untyped.get(node.text).add(relative(file));
    }
    ts.forEachChild(node, visit);
  };
  visit(program.getSourceFile(file));
}
const lists = Object.fromEntries([...untyped].map(([name, files]) => [name, [...files]]));
console.log(JSON.stringify({ files: fileNames.map(relative), symbols, untyped: lists }));
