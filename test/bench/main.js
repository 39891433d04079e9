// `npm run bench` runs the kernel's benchmark; `npm run bench -- NAME…` runs the files of those names.
// A file that exports `cases` is run on those that follow its name, or else on all of them.
const names = process.argv.length > 2 ? process.argv.slice(2) : ['kernel'];

while (names.length > 0) {
  const { cases, default: benchmark } = await import(`./${names.shift()}.js`);
  if (!cases) continue;
  const chosen = [];
  while (cases.includes(names[0])) chosen.push(names.shift());
  await benchmark(chosen.length > 0 ? chosen : cases);
}
