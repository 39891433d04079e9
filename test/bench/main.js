// `npm run bench` runs the kernel's benchmark; `npm run bench -- NAME…` runs the files of those names.
const names = process.argv.slice(2);

for (const name of names.length > 0 ? names : ['kernel']) await import(`./${name}.js`);
