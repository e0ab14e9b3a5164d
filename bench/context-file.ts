// What a model spends on showing a plan that it has already saved.
import { encode } from "gpt-tokenizer/encoding/o200k_base";

const TABLES = "orders invoices customers refunds coupons shipments addresses products reviews sessions".split(" ");

/** Twenty lines. */
const section = (table, n) => `## Step ${n + 1}: move \`${table}\`

The \`${table}\` table is read by the storefront and written by the nightly import.
It moves without downtime, and each part can be undone by itself.

1. Create \`${table}_v2\` with the new key and an index on \`updated_at\`.
2. Write to both tables behind the flag \`dual_write_${table}\`.
3. Backfill in batches of 5,000 rows, oldest first.
4. Compare counts and checksums for each day.
5. Switch reads, and watch the error rate for an hour.

\`\`\`sql
INSERT INTO ${table}_v2 SELECT * FROM ${table} WHERE id BETWEEN $1 AND $2;
\`\`\`

- Risk: the import may lock \`${table}\` during the backfill.
- Rollback: turn the flag off and drop the new table.
- Done when no query has touched the old table for a week.

`;

const tokens = (value) => encode(JSON.stringify(value)).length;

export function contextFigures() {
  const plan = TABLES.map(section).join("\n");
  const call = (context) => tokens({ questions: [{ question: "Shall I go ahead with this plan?" }], context });
  return [
    { what: `A call with a plan of ${plan.split("\n").length} lines written out`, value: `${call(plan)} tokens` },
    { what: "The same with `@docs/plan.md`", value: `${call("@docs/plan.md")} tokens` },
  ];
}
