import { dot, type Example, InputError, logistic, type Table, type Vector, type World, zeros } from 'performative';
import { outcomesOf } from './outcomes.ts';

interface Columns {
  label: string;
  positive: string;
  negative: readonly string[];
  features: readonly string[];
  strategic: readonly string[];
}

interface Applications {
  applications: Example[];
  /** The names of their features. */
  features: readonly string[];
  /** The positions of the strategic features. */
  movable: number[];
}

/** What each generated feature adds to the log-odds of default. */
const GENERATED = { utilization: 0.9, loans: 0.5, savings: -0.6, arrears: 0.8, age: -0.3 };
/** How many features are strategic, unless some are named. */
const MOVABLE = 3;

export function readApplications(table: Table, columns: Columns): Applications {
  const label = table.column(columns.label);
  const numeric = () => defaultFeatures(table, label);
  const { features, strategic } = choose(columns, numeric, (name) => table.column(name));
  if (features.includes(label))
    throw new InputError(`"${label}" is the label, so it cannot be among the features too.`);

  const rows = table.read({ numbers: features, labels: [label] });
  const outcomes = outcomesOf(rows, { ...columns, label }, table.source);
  const applications = rows.map(({ numbers }, row) => ({ features: numbers, label: outcomes[row] }));
  return { applications, features, movable: strategic ?? finestFeatures(applications) };
}

export function generatedApplications(size: number, columns: Columns, world: World): Applications {
  const names = Object.keys(GENERATED);
  const { features, strategic } = choose(
    columns,
    () => names,
    (name) => {
      if (names.includes(name)) return name;
      throw new InputError(
        `Generated applicants have no "${name}", only: ${names.join(', ')}. For yours, --set data=FILE.`,
      );
    },
  );
  const random = world.random('applications');
  const [weights, chosen] = [Object.values(GENERATED), features.map((name) => names.indexOf(name))];
  const applications = Array.from({ length: size }, () => {
    const traits = random.normals(names.length);
    const defaults = random.bernoulli(logistic(dot(traits, weights) - 1.2));
    return { features: chosen.map((index) => traits[index]), label: Number(defaults) };
  });
  // Generated traits are all equally fine.
  return { applications, features, movable: strategic ?? [...features.keys()].slice(0, MOVABLE) };
}

function choose(columns: Columns, available: () => string[], spelling: (name: string) => string) {
  const features = columns.features.length > 0 ? columns.features.map(spelling) : available();
  if (features.length === 0)
    throw new InputError('The table has no numeric column to score, apart from the label and ids.');
  const strategic = columns.strategic.map(spelling);
  const stray = strategic.find((name) => !features.includes(name));
  if (stray) throw new InputError(`"${stray}" is strategic, so it must be among the features: ${features.join(', ')}.`);
  return { features, strategic: strategic.length > 0 ? strategic.map((name) => features.indexOf(name)) : undefined };
}

/** The numeric columns, but for ids and row numbers: in a sorted file those give the label away. */
function defaultFeatures(table: Table, label: string): string[] {
  const numeric = table.numericColumns();
  const spare = table.spareColumns();
  const whyLeft = (name: string) => {
    if (name === label) return 'the label';
    if (/(^|[\s_.-])id$/i.test(name) || /[a-z]I[dD]$/.test(name)) return 'an id';
    return spare.get(name) ?? (numeric.includes(name) ? '' : 'not numbers');
  };
  const features = table.columns.filter((name) => !whyLeft(name));
  table.reportColumns(features, whyLeft);
  return features;
}

/** The features that take the most different values: an amount can be nudged, but a coded category cannot. */
function finestFeatures(applications: readonly Example[]): number[] {
  const counts = applications[0].features.map(
    (_, index) => new Set(applications.map(({ features }) => features[index])).size,
  );
  return [...counts.keys()].sort((first, second) => counts[second] - counts[first]).slice(0, MOVABLE);
}

/** Scales each feature to mean 0 and population standard deviation 1. A constant feature becomes 0. */
export function standardizer(applications: readonly Example[]): (features: Vector) => number[] {
  const average = (measure: (features: Vector) => number) =>
    applications.reduce((sum, { features }) => sum + measure(features), 0) / applications.length;
  const scales = applications[0].features.map((first, index) => {
    const mean = first + average((features) => features[index] - first);
    return { mean, sd: Math.sqrt(average((features) => (features[index] - mean) ** 2)) || 1 };
  });
  return (features) => {
    const standard = zeros(scales.length);
    scales.forEach(({ mean, sd }, index) => {
      standard[index] = (features[index] - mean) / sd;
    });
    return standard;
  };
}
