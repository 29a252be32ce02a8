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

const isKey = ({ parent }) => ts.isObjectLiteralElement(parent) || ts.isJsxAttribute(parent);

// The type that this name is sought in, if it is taken as a member.
function holderOf(name) {
  const { parent } = name;
  if (ts.isBindingElement(parent)) return checker.getTypeAtLocation(parent.parent);
  if (parent.name !== name) return undefined;
  if (ts.isPropertyAccessExpression(parent)) return checker.getTypeAtLocation(parent.expression);
  if (!isKey(name)) return undefined;
  // As an editor asks when it offers keys. For `T extends Action`, the answer is then `Action`.
  const expected = checker.getContextualType(parent.parent, ts.ContextFlags.IgnoreNodeInferences);
  const element = ts.findAncestor(name, ts.isJsxAttributes)?.parent;
  const component = element && checker.getTypeAtLocation(element.tagName);
  return component?.flags & ts.TypeFlags.Any ? component : expected;
}

// A search for references leaves out the keys of a literal that is held to a type parameter.
function addKey(key, holder, file) {
  const members = (holder.isUnion() ? holder.types : [holder]).map((it) => it.getProperty(key.text));
  const names = members.flatMap((member) => member?.declarations ?? []).map((it) => it.name);
  sample.forEach(({ name }, at) => names.includes(name) && symbols[at].users.push(relative(file)));
}

const untyped = new Map(sample.filter((it) => it.owner).map((it) => [it.name.text, new Set()]));
for (const file of untyped.size ? fileNames : []) {
  const visit = (node) => {
    const holder = ts.isIdentifier(node) && untyped.has(node.text) && holderOf(node);
    if (holder?.flags & ts.TypeFlags.Any) untyped.get(node.text).add(relative(file));
    else if (holder && isKey(node)) addKey(node, holder, file);
    ts.forEachChild(node, visit);
  };
  visit(program.getSourceFile(file));
}
const lists = Object.fromEntries([...untyped].map(([name, files]) => [name, [...files]]));
console.log(JSON.stringify({ files: fileNames.map(relative), symbols, untyped: lists }));
