const INDEX = /\[\d+\]/;
const CAMEL_CASE = /\b[a-z]+\d*[A-Z]\w*/;
const DOTTED = /\b[a-z]{2,}\d*\.(?!ts\b)[a-z]{2,}/;
const OPTION = /(?<![\w-])--[a-z]+|\b[a-z]{2,}=\S+|`/;

const CODE = new RegExp([INDEX, CAMEL_CASE, DOTTED, OPTION].map(({ source }) => source).join('|'), 'g');

/** Whatever in a text for readers is an index, a name in code, or a command's option. */
export const codeIn = (text: string): string[] => text.match(CODE) ?? [];
