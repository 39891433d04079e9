import { formatNumber } from '../../../../charts/text.ts';
import type { Impact } from '../../../worker/agents/affected.ts';

const MOST_FIELDS_SHOWN = 6;

export function Affected({ impact, population }: { impact: Impact; population: string }) {
  const { affected, unmatched, size, fields } = impact;
  const counted = (count: number) => count.toLocaleString('en');
  const mean = (value: number) => (Number.isNaN(value) ? '' : formatNumber(value));
  return (
    <section class="card affected" aria-label="Who was affected">
      <p>
        <strong>{counted(affected)}</strong> of {counted(size)} {population} differ from who they would have been.
        {unmatched > 0 && ` ${counted(unmatched)} of them are present in only one future.`}
      </p>
      {fields.length > 0 && (
        <table>
          <thead>
            <tr>
              <th>field</th>
              <th>differs in</th>
              <th>mean as it was</th>
              <th>what if</th>
            </tr>
          </thead>
          <tbody>
            {fields.slice(0, MOST_FIELDS_SHOWN).map((field) => (
              <tr key={field.name}>
                <th scope="row">{field.label}</th>
                <td>{counted(field.affected)}</td>
                <td>{mean(field.baseline)}</td>
                <td>{mean(field.changed)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
