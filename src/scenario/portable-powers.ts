// From Node 24, `**` and `Math.pow` call the host's maths library, whose last bit differs between processors. V8's own
// routine does not, and is the one that earlier versions use. The flag holds for every thread of the process.
import { nodeProcess } from '../kernel/node-process.ts';

// Earlier versions lack the flag, and would print an error.
if (nodeProcess && Number.parseInt(nodeProcess.versions.node, 10) >= 24) {
  nodeProcess.getBuiltinModule('node:v8').setFlagsFromString('--no-use-std-math-pow');
}
