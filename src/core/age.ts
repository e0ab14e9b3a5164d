const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["m", 60],
] as const;

/** As "40s", "5m", "3h" or "2d". */
export function ageText(askedAt: string, now = Date.now()): string {
  const seconds = Math.max(0, Math.floor((now - Date.parse(askedAt)) / 1000) || 0);
  const [unit, size] = UNITS.find(([, each]) => seconds >= each) ?? ["s", 1];
  return `${Math.floor(seconds / size)}${unit}`;
}
