import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import * as z from 'zod';
import { InputError } from '../../kernel/errors.ts';
import type { Source } from '../../scenario/locator.ts';
import { real } from '../../scenario/param.ts';
import { hashOfCode, sourceFrom } from '../code/source.ts';
import { BlockingProcess } from './blocking-process.ts';
import { Attachments, decode, encode } from './encoding.ts';
import { environment, interpreterOf } from './interpreters.ts';

const LIMIT = 'PERFORMATIVE_LEARNER_SECONDS';
const limitParam = real(60, { min: 0.001 });

const replySchema = z.object({
  error: z.string().optional(),
  files: z.array(z.string()).optional(),
  software: z.string().optional(),
  columns: z.boolean().optional(),
  model: z.unknown().optional(),
  estimator: z.string().optional(),
  predictions: z.array(z.unknown()).optional(),
  missing: z.boolean().optional(),
});

type Reply = z.infer<typeof replySchema> & { bytes: Uint8Array };

/** Makes a request. `list` encodes a long list, and `attach` adds raw bytes. */
type Compose = (tools: { list(items: readonly unknown[]): unknown; attach(bytes: Uint8Array): unknown }) => object;

/** By interpreter and file: a thread has one process for each. */
const programs = new Map<string, LearnerProgram>();

const readSource = (files: readonly string[]) =>
  sourceFrom(new Map(files.map((file) => [file, hashOfCode(readFileSync(file, 'utf8'))])));

/** A learner's file, and the process that serves it. After a crash or a hang, the next request starts another. */
export class LearnerProgram {
  readonly name: string;
  readonly source: Source;
  private readonly seconds = limitParam.parse(process.env[LIMIT] || limitParam.default, LIMIT);
  private process: BlockingProcess | undefined;
  private takesColumns = false;

  /** The program of an absolute `file` as it is now, or as it was with `digest` if that one is at hand. */
  static of(file: string, digest?: string): LearnerProgram {
    const key = `${interpreterOf(file)?.program} ${file}`;
    const known = programs.get(key);
    if (known && (digest === undefined ? known.isUnchanged() : known.source.digest === digest)) return known;
    known?.stop();
    const program = new LearnerProgram(file);
    programs.set(key, program);
    program.assertDigest(digest ?? program.source.digest);
    return program;
  }

  private constructor(readonly file: string) {
    this.name = basename(file);
    this.source = this.start();
  }

  /** `activity` completes "while …" in errors. */
  ask(activity: string, compose: Compose): Reply {
    if (!this.process) this.assertDigest(this.start().digest);
    return this.exchange(activity, compose, this.seconds, Error);
  }

  private start(): Source {
    const { program = '', flags = [] } = interpreterOf(this.file) ?? {};
    this.process = new BlockingProcess([program, ...flags, this.file], environment());
    try {
      // Importing a large package is slow, however quick its fits are.
      const seconds = Math.max(this.seconds, limitParam.default);
      const { files = [], software, columns } = this.exchange('loading', () => ({ do: 'load' }), seconds, InputError);
      this.takesColumns = columns === true;
      return { ...readSource(files.length > 0 ? files : [this.file]), software };
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  private exchange(activity: string, compose: Compose, seconds: number, Failure: new (text: string) => Error): Reply {
    const attachments = new Attachments();
    const request = compose({
      list: (items) => (this.takesColumns ? attachments.column(items) : items),
      attach: (bytes) => attachments.add(bytes),
    });
    const line = encode({ ...request, bytes: attachments.length });
    const answer = this.process?.ask({ line, blocks: attachments.blocks }, seconds);
    const broken = (text: string) => {
      this.stop();
      return new Failure(text);
    };
    if (!answer) {
      throw broken(`${this.name} was stopped after ${seconds} s of ${activity}. If it needs longer, set ${LIMIT}.`);
    }
    if ('unstarted' in answer) {
      const { program, variable } = interpreterOf(this.file) ?? {};
      throw broken(`Cannot start "${program}" for ${this.name} (${answer.unstarted}). Set ${variable} to its path.`);
    }
    if ('ended' in answer) throw broken(`The process of ${this.name} ${answer.ended} while ${activity}.`);
    const reply = parseReply(answer.reply.line);
    if (!reply) throw broken(`${this.name} sent no valid reply while ${activity}: ${answer.reply.line.slice(0, 200)}`);
    if (reply.error !== undefined) throw new Failure(`${this.name} failed while ${activity}: ${reply.error}`);
    return { ...reply, bytes: answer.reply.blocks[0] };
  }

  private isUnchanged(): boolean {
    try {
      return readSource(this.source.files).digest === this.source.digest;
    } catch {
      // One of its files is gone.
      return false;
    }
  }

  private assertDigest(digest: string): void {
    if (digest === this.source.digest) return;
    this.stop();
    throw new InputError(`${this.name} has changed since it was loaded. Load it again.`);
  }

  private stop(): void {
    this.process?.close();
    this.process = undefined;
  }
}

function parseReply(line: string) {
  try {
    return replySchema.parse(decode(line));
  } catch {
    return undefined;
  }
}
