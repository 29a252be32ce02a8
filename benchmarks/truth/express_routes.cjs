// Prints the routes that an Express 4 application has.
//
//     node express_routes.cjs src/app.js
//
// It loads the application, so run it only on code that you trust.
const { resolve } = require("node:path");

function* routes(stack, prefix) {
  for (const layer of stack) {
    if (layer.route) {
      const path = prefix + (prefix && layer.route.path === "/" ? "" : layer.route.path);
      for (const method of Object.keys(layer.route.methods)) yield [method.toUpperCase(), path];
    } else if (layer.handle.stack) {
      // Express keeps only the regular expression of a prefix.
      const own = layer.regexp.source.slice(1).split("\\/?(?=")[0].replaceAll("\\", "");
      yield* routes(layer.handle.stack, prefix + own);
    }
  }
}

console.log(JSON.stringify([...routes(require(resolve(process.argv[2]))._router.stack, "")]));
process.exit();
