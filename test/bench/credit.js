import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { command, wallSeconds } from './command.js';
import { report } from './measure.js';

const folder = process.env.PERFORMATIVE_SHARED;
if (!folder) throw new Error('Set PERFORMATIVE_SHARED to the folder that holds data/.');

const settings = {
  data: join(folder, 'data/credit-taiwan.csv'),
  label: 'default.payment.next.month',
  features: 'LIMIT_BAL,AGE,PAY_0,PAY_2,PAY_3,BILL_AMT1,BILL_AMT2,PAY_AMT1,PAY_AMT2,PAY_AMT3',
  strategic: 'LIMIT_BAL,BILL_AMT1,PAY_AMT1',
  strength: 10,
  spread: 0,
  ridge: 0.05,
  penalizeIntercept: true,
};
const sets = Object.entries(settings).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
const args = [command, 'run', 'credit', ...sets, '--until', '25', '--json'];

const bare = wallSeconds('--eval', '');
const seconds = wallSeconds(...args);
const { cpuSeconds } = JSON.parse(execFileSync(process.execPath, args)).stats;
report(
  `credit, 25 rounds of 30,000 applicants: ${seconds.toFixed(2)} s for the whole command (at most 2), ` +
    `${(seconds / bare).toFixed(0)} times bare Node; the simulation takes ${cpuSeconds.toFixed(2)} s of CPU`,
  seconds <= 2,
);
