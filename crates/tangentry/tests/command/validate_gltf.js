// Prints the errors that Khronos's validator finds, as one JSON list for each file on the command line.
const { readFileSync } = require("fs");
const { dirname, resolve } = require("path");
const { validateBytes } = require("gltf-validator");

// The validator ignores the offset of a small buffer in Node's pool, so it gets a copy.
const read = (path) => new Uint8Array(readFileSync(path));

async function main() {
  for (const file of process.argv.slice(2)) {
    const externalResourceFunction = async (uri) => read(resolve(dirname(file), decodeURIComponent(uri)));
    const report = await validateBytes(read(file), { externalResourceFunction, maxIssues: 0 });
    const errors = report.issues.messages.filter((message) => message.severity === 0);
    console.log(JSON.stringify([...new Set(errors.map((error) => error.code))]));
  }
}

main();
