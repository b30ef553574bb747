// Checks the syntax of a program and of the modules that it imports. `node --check` reads one file,
// and passes any `.js` file that has an `import` in it.
"use strict";

const fs = require("fs");
const path = require("path");
const vm = require("vm");

const COMMENT_OR_IMPORT = /\/\/.*|\/\*[^]*?\*\/|\b(?:from|import|require)\s*\(?\s*["'](\.\.?\/[^"'\n]*)["']|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`/g;

function packageType(folder) {
  const file = path.join(folder, "package.json");
  if (fs.existsSync(file)) return require(file).type;
  return folder.length > process.cwd().length ? packageType(path.dirname(folder)) : undefined;
}

function parse(file, text) {
  const name = path.relative(".", file);
  const type = { ".mjs": "module", ".cjs": "commonjs" }[path.extname(file)] || packageType(path.dirname(file));
  if (type !== "module") {
    try {
      return vm.compileFunction(text, ["exports", "require", "module", "__filename", "__dirname"], { filename: name });
    } catch (error) {
      const detectsModules = process.allowedNodeEnvironmentFlags.has("--experimental-detect-module");
      const mayBeModule = /\b(import|export|await)\b/.test(text) || /already been declared/.test(error.message);
      if (type || !detectsModules || !mayBeModule) throw error;
    }
  }
  return new vm.SourceTextModule(text, { identifier: name });
}

/** A missing module is left to the run, since the program may do without it. */
function resolve(file, specifier) {
  try {
    return require.resolve(path.resolve(path.dirname(file), specifier));
  } catch {
    return "";
  }
}

Error.stackTraceLimit = 0;
const files = new Set([path.resolve(process.argv[2])]);
for (const file of files) {
  const text = fs.readFileSync(file, "utf8");
  parse(file, text);
  for (const [, specifier] of text.matchAll(COMMENT_OR_IMPORT)) {
    const imported = specifier ? resolve(file, specifier) : "";
    if (/\.[cm]?js$/.test(imported)) files.add(imported);
  }
}
