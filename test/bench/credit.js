import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { command, wallSeconds } from './command.js';
import { median, report } from './measure.js';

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

const cpuSeconds = median(
  Array.from({ length: 9 }, () => JSON.parse(execFileSync(process.execPath, args)).stats.cpuSeconds),
);
report(`credit: 25 rounds of 30,000 applicants take ${cpuSeconds.toFixed(2)} s of CPU (at most 2)`, cpuSeconds <= 2);

const seconds = wallSeconds(...args);
const timesBare = (seconds / wallSeconds('--eval', '')).toFixed(0);
console.log(`        with loading and reading the table, ${seconds.toFixed(2)} s, ${timesBare} times bare Node`);
