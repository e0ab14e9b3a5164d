/** Rows that follow a question's options. An option's row is its position. */
export const OWN_ROW = -1;
export const SKIP_ROW = -2;
