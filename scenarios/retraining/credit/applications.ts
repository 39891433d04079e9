import {
  dot,
  type Example,
  InputError,
  logistic,
  normalizeLabel,
  type Table,
  type Vector,
  type World,
  zeros,
} from 'performative';

interface Columns {
  label: string;
  positive: string;
  features: readonly string[];
  strategic: readonly string[];
}

interface Applications {
  applications: Example[];
  /** The positions of the strategic features. */
  movable: number[];
}

/** What each generated feature adds to the log-odds of default. */
const GENERATED = { utilization: 0.9, loans: 0.5, savings: -0.6, arrears: 0.8, age: -0.3 };

export function readApplications(table: Table, columns: Columns): Applications {
  const label = table.column(columns.label);
  const numeric = () => table.numericColumns().filter((name) => name !== label && !isIdentifier(table, name));
  const { features, strategic } = choose(columns, numeric, (name) => table.column(name));
  if (features.includes(label))
    throw new InputError(`"${label}" is the label, so it cannot be among the features too.`);

  const rows = table.read({ numbers: features, labels: [label] });
  const positive = normalizeLabel(columns.positive);
  const applications = rows.map(({ numbers, labels }) => ({
    features: numbers,
    label: Number(labels[0] === positive),
  }));
  const defaults = applications.filter((application) => application.label === 1).length;
  if (defaults === 0 || defaults === rows.length) {
    const values = [...new Set(rows.map(({ labels }) => labels[0]))].slice(0, 10).join(', ');
    throw new InputError(
      `${table.source}: ${defaults === 0 ? 'no' : 'every'} row has "${columns.positive}" in column "${label}", but the ` +
        `bank needs both outcomes. The column holds: ${values}. Choose with --set positive=… and --set label=….`,
    );
  }
  return { applications, movable: strategic ?? finestFeatures(applications) };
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
  const applications = Array.from({ length: size }, () => {
    const traits = random.normals(names.length);
    const defaults = random.bernoulli(logistic(dot(traits, Object.values(GENERATED)) - 1.2));
    return { features: features.map((name) => traits[names.indexOf(name)]), label: Number(defaults) };
  });
  return { applications, movable: strategic ?? finestFeatures(applications) };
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

/** A column named like "ID" or "customer_id", or one that numbers the rows. In a sorted file it gives the label away. */
function isIdentifier(table: Table, name: string): boolean {
  if (/(^|[\s_.-])id$/i.test(name) || /[a-z]I[dD]$/.test(name)) return true;
  const cells = table.read({ texts: [name] }).map(({ texts }) => Number(texts[0]));
  return cells[0] <= 1 && cells.every((cell, row) => cell === cells[0] + row);
}

/** The three features that take the most different values: an amount can be nudged, but a coded category cannot. */
function finestFeatures(applications: readonly Example[]): number[] {
  const counts = applications[0].features.map(
    (_, index) => new Set(applications.map(({ features }) => features[index])).size,
  );
  return [...counts.keys()].sort((first, second) => counts[second] - counts[first]).slice(0, 3);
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
