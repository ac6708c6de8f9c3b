import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';

const SPECIFIER = /(?<=from |import\()(['"])(.*?)\1/g;

/** Copies the API's declarations into dist/, with those of the private libraries that they import. */
export function copyDeclarations() {
  const copied = new Set();

  function copy(library, name) {
    if (copied.has(`${library}/${name}`)) return;
    copied.add(`${library}/${name}`);
    const text = readFileSync(`libs/${library}/dist/${name}.d.ts`, 'utf8').replace(SPECIFIER, (_, __, specifier) => {
      const [, other = library, file = 'index'] =
        /^(?:@hallumetry\/([\w-]+)|\.)(?:\/([\w-]+)(?:\.js)?)?$/.exec(specifier) ?? fail(specifier);
      copy(other, file);
      return `'../${other}/${file}.js'`;
    });
    mkdirSync(`dist/types/${library}`, { recursive: true });
    writeFileSync(`dist/types/${library}/${name}.d.ts`, text);
  }

  copy('api', 'index');
  writeFileSync('dist/index.d.ts', "export * from './types/api/index.js';\n");
}

function fail(specifier) {
  throw new Error(
    `The public types import ${specifier}, which the package does not ship. Declare the type in a types.ts.`,
  );
}
