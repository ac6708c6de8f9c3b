import { readdirSync, readFileSync } from 'node:fs';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const COPYRIGHT_HEADER = /^\/\/ Copyright.*\n(?:\/\/.*\n)*/;

const read = (file) => readFileSync(file, 'utf8');

/** The licences of the packages that these bundled files come from. */
export function thirdPartyNotices(files) {
  const folders = new Set(files.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(read(`${folder}/package.json`));
    const texts = readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)/i.test(file))
      .map((file) => read(`${folder}/${file}`));
    // Some packages give their terms only at the top of each file.
    const headers = files
      .filter((file) => file.startsWith(`${folder}/`))
      .flatMap((file) => read(file).match(COPYRIGHT_HEADER) ?? []);
    const title = [`${name} ${version}`, author?.name ?? author, license].filter(Boolean).join(', ');
    return [title, ...new Set([...texts, ...headers])].join('\n\n');
  });
  return notices.join(`\n\n${'='.repeat(80)}\n\n`);
}
