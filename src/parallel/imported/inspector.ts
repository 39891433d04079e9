// What V8 knows about running code and JavaScript cannot ask: where a function was written, and what it has captured.
// A session within the thread opens no port, and answers before `post` returns.
import { type Debugger, type Runtime, Session } from 'node:inspector';
import { scriptPath } from '../../scenario/defining-file.ts';

type Post = <Answer>(method: string, params?: object) => Answer;
type Variables = Record<string, unknown>;

/** The protocol passes objects by id, so real ones go through a global. */
const SLOT = '__performativeInspected';

function inSession<Outcome>(work: (post: Post, session: Session) => Outcome): Outcome {
  const session = new Session();
  const post: Post = <Answer>(method: string, params = {}) => {
    const reply: { error?: Error | null; answer?: object } = {};
    session.post(method, params, (error, answer) => Object.assign(reply, { error, answer }));
    if (reply.error) throw reply.error;
    return reply.answer as Answer;
  };
  session.connect();
  try {
    return work(post, session);
  } finally {
    session.disconnect();
    Reflect.deleteProperty(globalThis, SLOT);
  }
}

function internalProperty(post: Post, target: object, name: string): Runtime.RemoteObject | undefined {
  Reflect.set(globalThis, SLOT, target);
  const { objectId } = post<Runtime.EvaluateReturnType>('Runtime.evaluate', { expression: SLOT }).result;
  const found = post<Runtime.GetPropertiesReturnType>('Runtime.getProperties', { objectId, ownProperties: true });
  return found.internalProperties?.find((property) => property.name === name)?.value;
}

/** The variables of the closures and the module around a function, as they are now. Globals are left out. */
export const variablesAround = (fn: object): Variables =>
  inSession((post) => {
    const objectId = internalProperty(post, fn, '[[Scopes]]')?.objectId;
    if (!objectId) return {};
    post('Runtime.callFunctionOn', { objectId, functionDeclaration: `function () { globalThis.${SLOT} = this; }` });
    const scopes: { description: string; object: Variables }[] = Array.from(Reflect.get(globalThis, SLOT));
    const local = scopes.filter(({ description }) => description !== 'Global').map(({ object }) => object);
    return Object.assign(Object.create(null), ...local.reverse());
  });

/** Paths by script id. Listing them takes a while, and an id never changes its meaning. */
const scripts = new Map<string, string>();

function listScripts(post: Post, session: Session): void {
  session.on('Debugger.scriptParsed', ({ params }) => scripts.set(params.scriptId, scriptPath(params.url)));
  post('Debugger.enable');
}

/** The file in which a function was written. A bound or native function has none. */
export const fileOfFunction = (fn: object): string | undefined =>
  inSession((post, session) => {
    const location: Debugger.Location | undefined = internalProperty(post, fn, '[[FunctionLocation]]')?.value;
    if (location && !scripts.has(location.scriptId)) listScripts(post, session);
    return location && scripts.get(location.scriptId);
  });

/** The text that V8 was given for a file, each time that it was loaded. */
export const loadedTexts = (file: string): string[] =>
  inSession((post, session) => {
    scripts.clear();
    listScripts(post, session);
    const ids = [...scripts].flatMap(([scriptId, path]) => (path === file ? [{ scriptId }] : []));
    return ids.map((id) => post<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', id).scriptSource);
  });
