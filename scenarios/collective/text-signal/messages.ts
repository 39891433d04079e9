import { InputError, normalizeLabel, type Random, type Table } from 'performative';
import { tokensOf } from './naive-bayes.ts';

interface Labelled {
  label: string;
  text: string;
}

const SKILLS = {
  accountant: 'audit ledger payroll tax budget invoices forecasting compliance'.split(' '),
  designer: 'layout typography branding sketching colour prototypes illustration animation'.split(' '),
  engineer: 'compilers databases testing networks algorithms debugging servers security'.split(' '),
  nurse: 'triage wards medication patients hygiene surgery charts midwifery'.split(' '),
};
const SKILLS_LISTED = 16;
/** The chance that a listed skill is picked for the author's job, rather than from anywhere. */
const FOCUS = 0.4;

export function generatedResumes(size: number, random: Random): Labelled[] {
  const [jobs, anySkill] = [Object.entries(SKILLS), Object.values(SKILLS).flat()];
  return Array.from({ length: size }, () => {
    const [label, own] = random.pick(jobs);
    const skills = Array.from({ length: SKILLS_LISTED }, () => random.pick(random.bernoulli(FOCUS) ? own : anySkill));
    return { label, text: skills.join(', ') };
  });
}

export function readMessages(table: Table, columns: Labelled): Labelled[] {
  const rows = table.read({ labels: [columns.label], texts: [columns.text] });
  if (rows.length < 2) throw new InputError(`${table.source} needs two rows or more: the first is kept for testing.`);
  if (!rows.some(({ texts }) => tokensOf(texts[0]).length > 0)) {
    throw new InputError(
      `${table.source}: column "${columns.text}" has no words in Latin letters or digits. Choose with --set text=….`,
    );
  }
  return rows.map(({ labels, texts }) => ({ label: labels[0], text: texts[0] }));
}

/** Numbers the labels in alphabetical order, which settles the classifier's ties. */
export function numberLabels(rows: readonly Labelled[], target: string) {
  const labels = [...new Set(rows.map(({ label }) => label))].sort();
  const numbers = new Map(labels.map((label, index) => [label, index]));
  const wanted = numbers.get(normalizeLabel(target));
  if (wanted === undefined) {
    const some = labels.slice(0, 10).join(', ');
    throw new InputError(`No message has the label "${target}". Choose with --set target=…, from: ${some}.`);
  }
  const messages = rows.map(({ label, text }) => ({ label: numbers.get(label) ?? 0, text }));
  return { messages, labels: labels.length, wanted };
}
