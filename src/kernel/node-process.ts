/** Node's `process`, or undefined in a browser. Many pages define a stand-in, such as `{ env: {} }`. */
export const nodeProcess: NodeJS.Process | undefined =
  typeof globalThis.process?.getBuiltinModule === 'function' ? globalThis.process : undefined;
